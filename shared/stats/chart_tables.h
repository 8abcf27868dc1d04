// The charts as data: charts.json, and a CSV file for each of its tables.
#pragma once

#include "shared/stats/stats.h"

bool chart_tables_save(const Stats *stats, const char *folder, Error *error);
