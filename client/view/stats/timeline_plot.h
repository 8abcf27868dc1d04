// Draws the timelines of one or several clients, for `stat timeline` and the stall lab.
#pragma once

#include "client/view/ui/ui.h"
#include "shared/stats/timeline.h"

enum { TIMELINE_TRACKS_MAX = 4 };

typedef struct {
    const Timeline *timeline;
    const char *name; // Labels its strip of ticks; about 12 letters fit.
    Colour colour;    // Of its lines.
} TimelineTrack;

// Shows the last `span_us`, up to 20 s. The clients must share a clock and a server. The box should
// be at least 600 points wide, and 170 high plus 14 for each track.
void timeline_plot_draw(const Ui *ui, Box box, const TimelineTrack *tracks, size_t count,
                        int64_t span_us);
