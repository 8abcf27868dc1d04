// Bots read the world and answer with an Input, as a person does. They are no part of its state.
#pragma once

#include <stdint.h>

#include "shared/settings/settings.h"
#include "shared/sim/world.h"

typedef struct Bots Bots; // A mind for each seat, and the routes that they share.

// A fighter plays to win. A load bot moves, fires and turns its aim all the time, for benchmarks.
Bots *bots_create(const Level *level, uint16_t players_max, BotStyle style, uint64_t seed);
void bots_destroy(Bots *bots);

// Call it once a tick for each seat that a bot plays. Changes nothing in the world.
Input bots_think(Bots *bots, const World *world, uint16_t seat);
