// For the Lua functions that a game adds: see GameServer. All of these may raise a Lua error.
#pragma once

#include "server/script/effects.h"
#include "server/script/vm.h"

// A function that searches objects or effects must vm_charge() one step for each this many.
enum { OBJECTS_PER_STEP = 4 };

// The objects that a function accepts.
typedef struct {
    const char *name; // For errors, as in "MAP has no trigger named 'x'".
    bool (*includes)(const LevelObject *object);
} ObjectFilter;

// A script only reads the world. It changes it through effects, which enter a later tick input.
const World *api_world(lua_State *lua);
const Effects *api_waiting_effects(lua_State *lua);
// Queues a TICK_GAME command. The action must be in GameServer.action_names.
void api_add_action(lua_State *lua, uint8_t action, uint16_t object, int32_t amount);

// The argument at `index`, which must be the name of at least one object that passes the filter.
const char *api_check_name(lua_State *lua, int index, const ObjectFilter *filter);
// Whether an object passes the filter and has that name. A NULL name matches any.
bool api_object_matches(const LevelObject *object, const ObjectFilter *filter, const char *name);

void api_push_seat(lua_State *lua, uint16_t seat); // Its player's table, or nil.
