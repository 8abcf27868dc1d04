#include "games/arena/bots/bots.h"

#include <assert.h>

#include "games/arena/bots/mind.h"
#include "shared/base/memory.h"

enum { CENSUS_REACH = PX(128) };

// A load bot sweeps its aim at 0.02 to 0.1 radians a tick, with a tremor of one step.
enum { SWEEP_MIN = 4, SWEEP_MAX = 16, SWEEP_TICKS_MIN = 20, SWEEP_TICKS_MAX = 60 };

void *arena_bots_create(const World *world, BotStyle style, uint64_t seed) {
    const Level *level = world->level;
    const uint16_t players_max = world->players_max;
    ArenaBots *bots = NEW(ArenaBots, 1);
    bots->style = style;
    bots->players_max = players_max;
    bots->minds = NEW(Mind, players_max);
    bots->routes = routes_create(level);
    bots->actors = grid_create(level, players_max + creatures_in(level), CENSUS_REACH);
    Random seeds = {seed};
    for (uint16_t seat = 0; seat < players_max; seat++) {
        Mind *mind = &bots->minds[seat];
        *mind = (Mind){.random = {random_next(&seeds)}, .route = NO_ROUTE, .target = NO_ACTOR};
        mind->aim = (uint16_t)random_below(&mind->random, AIM_STEPS);
    }
    return bots;
}

void arena_bots_destroy(void *memory) {
    ArenaBots *bots = memory;
    grid_destroy(&bots->actors);
    routes_destroy(bots->routes);
    memory_free(bots->minds);
    memory_free(bots);
}

// As busy when dead as when alive, so that the traffic that it makes is steady.
static ArenaInput load_think(ArenaBots *bots, Mind *mind, const World *world, const Pawn *pawn) {
    if (mind_timer(mind, &mind->sweep_ticks, SWEEP_TICKS_MIN, SWEEP_TICKS_MAX)) {
        mind->sweep = random_between(&mind->random, SWEEP_MIN, SWEEP_MAX);
        if (mind_one_in(mind, 2)) mind->sweep = -mind->sweep;
        mind->weapon = WEAPON_PULSE;
        if (mind_one_in(mind, 12)) mind->weapon = random_below(&mind->random, WEAPON_COUNT);
    }
    mind->aim = angle_wrap(mind->aim + mind->sweep + random_between(&mind->random, -1, 1));
    ArenaInput input = {.fire = true};
    input.move = legs_move(mind, pawn, legs_roam(bots, mind, world, pawn));
    input.dash = mind_one_in(mind, 4 * TICKS_PER_SECOND);
    return input;
}

void arena_bots_think(void *memory, const World *world, uint16_t seat, void *result) {
    ArenaBots *bots = memory;
    assert(seat < bots->players_max && world->players_max <= bots->players_max);
    Mind *mind = &bots->minds[seat];
    ArenaInput *input = result;
    if (bots->style == BOT_STYLE_LOAD) {
        *input = load_think(bots, mind, world, &arena_of(world)->pawns[seat]);
    } else if (pawn_in_play(world, seat) && !world->paused) {
        *input = fighter_think(bots, mind, world, seat);
    } else {
        mind->target = NO_ACTOR;
        mind->route = NO_ROUTE;
    }
    input->aim = mind->aim;
    input->weapon = (uint8_t)mind->weapon;
}
