// The console commands of the statistics, which both programs have.
#pragma once

#include "shared/stats/stats.h"

bool stats_run_stat(Stats *stats, const char *group, Error *error);
bool stats_run_trace(Stats *stats, const char *argument, Error *error);
bool stats_run_dump(const Stats *stats, const char *folder, Error *error);
