// A match that bots play, in any game. It needs nothing but the simulation.
#pragma once

#include "shared/sim/bots.h"
#include "shared/sim/world.h"

typedef struct {
    World *world;
    Bots *bots;
    TickInput tick_input; // The last one played.
} BotMatch;

// Bots take every seat, as many on each tick as a tick input has room for.
BotMatch *bot_match_create(const Level *level, const WorldDesc *desc, BotStyle style);
void bot_match_destroy(BotMatch *match);
// Fills in the next tick input, for the caller to add to and step with.
void bot_match_plan(BotMatch *match);
void bot_match_run(BotMatch *match, uint32_t ticks);
// Now and then, adds two commands to a planned tick input: a pause or a player's coming or going,
// and an effect such as a script gives. Neither need make sense.
void bot_match_disturb(BotMatch *match, Random *random);

Input random_input(const Field *schema, Random *random); // Each field anywhere in its range.
