// Load bots' matches in this process, where what the world holds and what they do can be counted.
#pragma once

#include "games/arena/rules/state.h"
#include "games/arena/tests/levels.h"
#include "server/cook/cook.h"
#include "shared/level/loader.h"
#include "tests/bench/table.h"

enum { SHORTFALL_PERCENT_MAX = 5 }; // Of the population that the reference world claims.

typedef struct {
    double creatures, projectiles; // Alive and in flight, on average.
} Census;

static inline Level *level_cook(const char *map) {
    PackageSet packages;
    Error error;
    Level *level = cook_map(&(CookDesc){.game = &arena_game}, map, &packages, &(Path){0}, &error)
                       ? level_load(&packages, &error)
                       : NULL;
    if (!level) refuse("%s", error.text);
    package_set_free(&packages);
    return level;
}

static inline BotMatch *load_match_create(const Level *level, uint16_t players,
                                          uint32_t warm_up_ticks) {
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){.game = &arena_game, .players_max = players, .seed = 1},
        BOT_STYLE_LOAD);
    bot_match_run(match, warm_up_ticks);
    return match;
}

// Counts one of the `tick_count` ticks that the census covers.
static inline void census_count(Census *census, const World *world, uint32_t tick_count) {
    for (uint16_t i = 0; i < arena_of(world)->creature_count; i++)
        census->creatures += (double)(arena_of(world)->creatures[i].health > 0) / tick_count;
    census->projectiles += (double)arena_of(world)->projectile_count / tick_count;
}

static inline void census_step(Census *census, BotMatch *match, uint32_t tick_count) {
    bot_match_run(match, 1);
    census_count(census, match->world, tick_count);
}

// Refuses a world that holds less than `scale` reference worlds.
static inline void census_require(const Census *census, uint16_t scale) {
    const double least = scale * (100 - SHORTFALL_PERCENT_MAX) / 100.0;
    if (census->creatures < least * REFERENCE_CREATURES ||
        census->projectiles < least * REFERENCE_PROJECTILES)
        refuse("%.0f creatures and %.0f projectiles are too few for %d times the reference world",
               census->creatures, census->projectiles, scale);
}
