// Drop detail: how much to draw, from how long frames have been taking. It is only ever a hint to
// the view, so it cannot change the simulation.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { DETAIL_FULL, DETAIL_DROPPED, DETAIL_AGGRESSIVE_LOD, DETAIL_COUNT } Detail;

extern const char *const DETAIL_NAMES[DETAIL_COUNT];

// All zeros starts at full detail.
typedef struct {
    Detail level;
    uint32_t frame_count;  // Frames are judged together, half a second of them at a time.
    int64_t span_us;       // Of those.
    Detail last_needed;    // By the span before.
    int64_t spare_us;      // How long there has been time to spare for the next level up.
    int64_t probation_us;  // What is left of the time in which a rise may prove a mistake.
    uint8_t mistake_count; // Each doubles the wait for the next rise.
} DetailGovernor;

// `cap_fps` is what the frame limiter allows. True if the level changed.
bool detail_note_frame(DetailGovernor *governor, int64_t frame_us, int32_t min_desired_fps,
                       uint32_t cap_fps);
