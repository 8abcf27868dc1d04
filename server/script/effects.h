// What a script has asked of the world, waiting for room in a frame.
#pragma once

#include <jansson.h>

#include "shared/sim/world.h"

enum { EFFECTS_MAX = 4096 };

// All zeros is empty. A score's `serial` is that of the player it is for.
typedef struct {
    size_t count;
    TickCommand items[EFFECTS_MAX];
} Effects;

bool effects_add(Effects *effects, TickCommand command); // False if there is no room.
void effects_fill_tick_input(Effects *effects, const World *world, TickInput *tick_input);

// A save holds those that are waiting, since the script takes them for done.
json_t *effects_to_json(const Effects *effects, const World *world);
// Leaves out what this world has no object or player for.
void effects_restore(Effects *effects, const World *world, json_t *list);
