// The part of charts.html that shows a client's timeline: the whole game, and each stall enlarged.
#pragma once

#include <stdio.h>

#include "shared/stats/timeline.h"

extern const char CHART_TIMELINE_STYLE[];

// The time axes count from `started_us`.
void chart_timeline_print(FILE *out, const Timeline *timeline, int64_t started_us);
