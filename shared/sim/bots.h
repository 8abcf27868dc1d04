// Runs a game's bots. The server's empty seats and a client's --bot both use it.
#pragma once

#include "shared/sim/world.h"

typedef struct Bots Bots;

// For every seat of `world`, and of any other world on the same level.
Bots *bots_create(const World *world, BotStyle style, uint64_t seed);
void bots_destroy(Bots *bots);
// Call it once a tick for each seat that a bot plays. In a game with no bots, it does nothing.
Input bots_think(Bots *bots, const World *world, uint16_t seat);
// Makes a bot's input worse, in any game: its aim wanders, and now and then it lets go of its
// buttons or of all its keys. In co-operative play, where bots are allies, it changes nothing.
Input bots_handicap(const World *world, uint16_t seat, BotSkill skill, Input input);
