// Lag compensation. A client draws the other players some ticks in the past, and each of its inputs
// says how many (INPUT_VIEW_LAG). The world remembers where the players were, so the rules can test
// a player's shots against the others as that player saw them. The history is part of the state, so
// every machine reaches the same verdict.
//
// A player's history begins again when they spawn, are teleported, come back or change maps.
#pragma once

#include "shared/sim/world.h"

// For world_step(), at the end of each tick.
void history_record(World *world);

static inline Vec history_place(const PositionHistory *history, uint32_t tick) {
    return (Vec){history->x_subpx[tick % HISTORY_TICKS], history->y_subpx[tick % HISTORY_TICKS]};
}

// For a game's step, before it moves the player's body. Gives the move that the body made
// `lag_ticks` (1 or more) before this tick: where it ended, and its velocity. False if the player's
// history does not reach so far back, and then nothing that is aimed at that time may hit them.
bool history_rewind(const World *world, uint16_t seat, uint8_t lag_ticks, Body *past);

// Between steps: where a player was `age_ticks` before the world's tick, or else the oldest place
// in their history.
Vec history_place_before(const World *world, uint16_t seat, uint32_t age_ticks);
