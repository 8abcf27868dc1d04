// All that the engine asks of a game. Another game replaces this folder, keeping these functions,
// the types of state.h that it wants, and a schema.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/sim/world.h"

// The game's part of world_create(), world_copy() and world_destroy().
void rules_create(World *world, const WorldDesc *desc);
void rules_copy(World *to, const World *from);
void rules_destroy(World *world);
// Rebuilds whatever lasts from tick to tick but is not in the schema, after a snapshot is loaded.
void rules_derive(World *world);

// `to` is fresh from rules_create(), and has the players of `from`.
void rules_travel(World *to, const World *from, const Swap *swap);
Kit rules_kit(const World *world, uint16_t seat);
uint16_t rules_nest_count(const World *world, uint16_t marker);

void rules_on_join(World *world, const TickCommand *join);
void rules_on_leave(World *world, uint16_t seat);
void rules_on_away(World *world, uint16_t seat);
void rules_on_effect(World *world, const TickCommand *effect, Events *events);
void rules_step(World *world, bool predicted, Events *events);
