// What the rules and the view share: a player's input, the state of the world, and the events.
// Each member of these structs needs a line in a schema at the top of rules.c.
#pragma once

#include "shared/sim/world.h"

extern const Game starter_game;

enum { ACTION_DASH };

// What one player does in one tick.
typedef struct {
    uint8_t move; // 0 stands still; otherwise see angle_of_move().
    bool dash;
} RunnerInput;

enum { RUNNER_RADIUS_PX = 12, COIN_RADIUS_PX = 8, DASH_REST_TICKS = TICKS_PER_SECOND };

typedef struct {
    Body body;
    uint8_t rest_ticks; // Until the next dash.
} Runner;

typedef struct {
    Runner *runners; // One for each seat. The engine allocates them.
    Body coin;
} State;

enum { EVENT_DASH, EVENT_COIN };

static inline State *state_of(const World *world) { return world_state(world); }
