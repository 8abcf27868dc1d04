// Whom a spectator's camera follows.
#pragma once

#include "client/platform.h"

// All zeros follows nobody yet.
typedef struct {
    bool following;
    uint16_t seat, serial;
} Spectator;

// Returns the followed seat. That is the leader's at first, and again whenever the followed player
// leaves. NO_SEAT if nobody plays.
uint16_t spectator_target(Spectator *spectator, const World *world);
// A `step` of 1 moves on to the next player, and -1 goes back.
void spectator_take_input(Spectator *spectator, const World *world, int step);
