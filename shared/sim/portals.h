// Standing on a portal. What comes of it is the server's to decide, and no part of the rules.
#pragma once

#include "shared/sim/world.h"

enum { PORTAL_DWELL_TICKS = 45 }; // Running across one sets nothing off.

// The portal with a URL that a living player stands on, or NO_PORTAL.
uint8_t portal_under(const World *world, uint16_t seat);
uint8_t portal_named(const Level *level, const char *name); // Or NO_PORTAL.
