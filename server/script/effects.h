// Effects are the commands that a script has given. They wait here for room in a tick input.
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

// `action_names` is GameServer's. NULL if it has no name for the action.
const char *effect_action_name(const char *const *action_names, uint8_t action);
// A save keeps the waiting effects, because the script assumes that they will happen.
json_t *effects_to_json(const Effects *effects, const World *world,
                        const char *const *action_names);
// Leaves out those whose object or seat this world lacks.
void effects_restore(Effects *effects, const World *world, const char *const *action_names,
                     json_t *list);
