// Lua collects a chain of weak keys in quadratic time, which no hook can interrupt, and a script
// can add __mode to a metatable at any moment. So Lua's automatic collector is stopped, and a
// collection runs only after __mode has been removed from every metatable.
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef struct {
    lua_State *thread; // A separate thread, so that no stack in use is disturbed.
} Collector;

Collector collector_open(lua_State *lua);
void collector_watch(lua_State *lua, int metatable_index);
// Removes __mode from every metatable. It allocates nothing, so an allocator can call it before
// refusing memory, which makes Lua run an emergency collection.
void collector_disarm(Collector collector);
// Does part of a collection, and returns true if that completes it. Disarm first, if script
// code has run since the last part.
bool collector_step(lua_State *lua);
