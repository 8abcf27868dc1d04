// The step function, which the server and every client run alike.
#pragma once

#include "shared/sim/world.h"

// One tick: the commands in order, then the inputs (paused or not), the match and the game's rules.
// It adds to `events`, which may be NULL. A command that makes no sense is ignored.
void world_step(World *world, const TickInput *tick_input, Events *events);

// For a tick input with a swap: a new world on `level`, at the same tick and with the same players.
// `from` is left as it is.
World *world_travel(const World *from, const Level *level, const Swap *swap);
