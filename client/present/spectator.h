// Whom a spectator's camera follows.
#pragma once

#include "client/platform.h"

// All zeros follows nobody yet.
typedef struct {
    bool following;
    uint16_t seat, serial;
} Spectator;

// The leader at first, and again whenever the one who is followed leaves. NO_SEAT if nobody plays.
uint16_t spectator_target(Spectator *spectator, const World *world);
// Fire moves on to the next player and dash goes back, since a spectator has no other use for them.
void spectator_take_input(Spectator *spectator, const World *world, const PlayerInput *input);
