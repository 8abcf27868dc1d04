// The ways to a level's spawns and pickups, each found when a bot first wants it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/rules/state.h"
#include "shared/geometry/fixed.h"

enum { NO_ROUTE = UINT16_MAX, NO_PICKUP = UINT16_MAX };

typedef struct {
    const LevelObject *marker;
    uint16_t pickup; // Its index in a world, or NO_PICKUP.
} Destination;

typedef struct Routes Routes;

Routes *routes_create(const Level *level);
void routes_destroy(Routes *routes);
uint16_t routes_count(const Routes *routes); // At least 1.
Destination routes_destination(const Routes *routes, uint16_t route);
// Whether a route may be followed. Finding one takes milliseconds on the largest maps, so only one
// is found in a tick. All are forgotten when a door opens or shuts.
bool routes_prepare(Routes *routes, uint16_t route, const World *world);
// The place to head for next. False if there is no way from here.
bool routes_follow(const Routes *routes, uint16_t route, const Walls *walls, Vec from,
                   Vec *waypoint);
