// The timeline in words and as a text plot, for a client with no window.
#pragma once

#include "shared/log/log.h"
#include "shared/stats/timeline.h"

typedef struct {
    char text[192];
} StallSentence;

// Such as "4.0 s stall, peak 240 ticks (7.2 kB); 320 ticks run, 80 frames drawn, live after 1.3 s".
StallSentence stall_describe(const StallSummary *stall);
void timeline_print_stall(const Timeline *timeline, size_t index, const Log *log);
