// Interpolation: other players are drawn in the past, between two confirmed ticks. The view lag is
// how far that is behind the player's own time. It is the round trip, plus a buffer that follows
// the link's jitter.
//
// If a tick is later than the buffer allows, or the view lag is at its limit, the predicted world's
// guess stands in for the ticks that are missing.
#pragma once

#include "shared/sim/history.h"

enum { INTERPOLATION_WINDOW_TICKS = 3 * TICKS_PER_SECOND };

// A zeroed Interpolation has not started yet.
typedef struct {
    // For each recent tick of the input clock, the least view lag that needed no guess.
    uint8_t needs_ticks[INTERPOLATION_WINDOW_TICKS];
    uint32_t need_count;
    uint32_t clock_tick; // The input clock's tick for the newest of `needs_ticks`.
    uint8_t target_ticks;
    float lag_ticks; // The view lag. It glides to the target, so that nobody is seen to jump.
} Interpolation;

// Call it on each pass. The player's own time is `blend` past `clock_tick`.
void interpolation_update(Interpolation *interpolation, uint32_t clock_tick, float blend,
                          uint32_t confirmed_tick, int64_t elapsed_us);
uint8_t interpolation_input_lag_ticks(const Interpolation *interpolation); // For INPUT_VIEW_LAG.

// Where a player was `age_ticks` before the world's tick.
Vec interpolation_place(const World *world, uint16_t seat, float age_ticks);
