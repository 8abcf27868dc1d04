// What happened to a player during a stall, for the line that follows the catch-up. It compares the
// game's gauges and the player's standing, so it suits any game.
#pragma once

#include "shared/sim/world.h"

enum { MEANWHILE_GAUGES_MAX = 4 };

// A player's figures at one moment. All zeros stands for no player.
typedef struct {
    bool present;
    uint16_t serial;
    uint32_t match_number;
    Standing standing;
    int64_t gauges[MEANWHILE_GAUGES_MAX];
} PlayerSummary;

typedef struct {
    char text[160];
} Meanwhile;

PlayerSummary player_summary(const World *world, uint16_t seat); // The seat may be NO_SEAT.
// Such as ". Meanwhile: health 100 to 64." It is empty unless both are of the same player.
Meanwhile meanwhile_describe(const Game *game, const PlayerSummary *before,
                             const PlayerSummary *after);
