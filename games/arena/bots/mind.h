// What the files of the bots share. Nothing outside this folder includes it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/bots/routes.h"
#include "games/arena/rules/actors.h"
#include "shared/base/random.h"
#include "shared/geometry/grid.h"

// Its timers count thoughts, not the world's ticks, which may jump or repeat.
typedef struct {
    Random random;
    uint16_t aim;
    Weapon weapon;

    uint16_t route; // Or NO_ROUTE.
    int32_t route_ticks;
    Vec checkpoint; // Where it was when it last asked whether it is stuck.
    int32_t checkpoint_ticks;
    uint16_t detour_angle;
    int32_t detour_ticks;

    Actor target;
    int32_t look_ticks, reaction_ticks, strafe_ticks;
    int32_t strafe_side; // -1 or 1.
    int32_t aim_error;

    int32_t sweep, sweep_ticks; // A load bot's turn each tick, and for how long.
} Mind;

// A mind for each seat, and the routes that they share.
typedef struct {
    BotStyle style;
    uint16_t players_max;
    Mind *minds;
    Routes *routes;
    Grid actors; // Who was where at about `actors_tick`.
    uint32_t actors_tick;
} ArenaBots;

// Counts a timer down. When it runs out, winds it up again and returns true.
static inline bool mind_timer(Mind *mind, int32_t *ticks, int32_t least, int32_t most) {
    if (--*ticks > 0) return false;
    *ticks = random_between(&mind->random, least, most);
    return true;
}

static inline bool mind_one_in(Mind *mind, uint32_t odds) {
    return random_below(&mind->random, odds) == 0;
}

// legs.c
// The way to go on a round of the map that favours the pickups that the pawn needs.
uint16_t legs_roam(ArenaBots *bots, Mind *mind, const World *world, const Pawn *pawn);
// The ArenaInput's move for an angle, or for a detour if the pawn has been getting nowhere.
uint8_t legs_move(Mind *mind, const Pawn *pawn, uint16_t angle);

// fighter.c
ArenaInput fighter_think(ArenaBots *bots, Mind *mind, const World *world, uint16_t seat);
