// The arena's bots: see GameBots.
#pragma once

#include "shared/sim/world.h"

// A fighter plays to win. A load bot moves, fires and turns its aim all the time, for benchmarks.
void *arena_bots_create(const World *world, BotStyle style, uint64_t seed);
void arena_bots_destroy(void *memory);
void arena_bots_think(void *memory, const World *world, uint16_t seat, void *input);
