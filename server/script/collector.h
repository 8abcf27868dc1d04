// Lua collects a chain of weak keys in quadratic time, in one piece that no hook interrupts, and a
// metatable can gain __mode at any moment. So Lua's collector is stopped, and runs only when every
// metatable has just been rid of that field.
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef struct {
    lua_State *thread; // Its own, so that it never disturbs a stack that is in use.
} Collector;

Collector collector_open(lua_State *lua);
void collector_watch(lua_State *lua, int metatable_index);
// Allocates nothing, so an allocator can call it before the collection that a refusal brings on.
void collector_disarm(Collector collector);
// Does part of a collection, and returns true if that completes it. Disarm first, if script
// code has run since the last part.
bool collector_step(lua_State *lua);
