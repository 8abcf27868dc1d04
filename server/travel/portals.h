// Sends on those who stand on a portal. One that leads to another server takes each player alone;
// one that leads to a map takes everyone, once most of the people here stand on it.
#pragma once

#include "server/server.h"

// One player's standing on portals.
typedef struct {
    uint8_t portal;
    uint32_t since_tick;
    uint32_t armed_epoch; // They have been off every portal of this map, so did not just arrive.
} PortalWatch;

void portals_tick(Server *server);
