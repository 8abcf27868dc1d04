// Whom a spectator's camera follows.
#pragma once

#include "client/platform.h"

// All zeros follows nobody yet.
typedef struct {
    bool following;
    uint16_t seat, serial;
} Watch;

// The leader at first, and again whenever the one who is followed leaves. NO_SEAT if nobody plays.
uint16_t watch_seat(Watch *watch, const World *world);
// Fire moves on to the next player and dash goes back, since a spectator has no other use for them.
void watch_take_input(Watch *watch, const World *world, const PlatformInput *input);
