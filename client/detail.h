// Drop detail: chooses how much to draw from how long recent frames took. Only the view reads the
// result, so it cannot change the simulation.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { DETAIL_FULL, DETAIL_DROPPED, DETAIL_AGGRESSIVE_LOD, DETAIL_COUNT } Detail;

extern const char *const DETAIL_NAMES[DETAIL_COUNT];

// All zeros starts at full detail.
typedef struct {
    Detail level;
    uint32_t frame_count;  // Frames are judged in spans of half a second.
    int64_t span_us;       // The length of the present span so far.
    Detail last_needed;    // The level that the previous span needed.
    int64_t spare_us;      // How long frames have been fast enough for more detail.
    int64_t probation_us;  // While this lasts, a fall counts the last rise as a mistake.
    uint8_t mistake_count; // Each mistake doubles the wait for the next rise.
} DetailGovernor;

// `cap_fps` is what the frame limiter allows. True if the level changed.
bool detail_note_frame(DetailGovernor *governor, int64_t frame_us, int32_t min_desired_fps,
                       uint32_t cap_fps);
