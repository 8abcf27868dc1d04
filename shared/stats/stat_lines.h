// The groups of `stat` as lines on the terminal.
#pragma once

#include "shared/stats/stats.h"

void stat_lines_print(const Stats *stats);
