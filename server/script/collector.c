#include "server/script/collector.h"

#include <lauxlib.h>

enum { STEP_SIZE_LOG2 = 10 }; // A step then visits some thousands of objects.

static const char METATABLES = 0; // Its address is the registry key of the set of metatables.

Collector collector_open(lua_State *lua) {
    lua_gc(lua, LUA_GCSTOP);
    lua_gc(lua, LUA_GCINC, 0, 0, STEP_SIZE_LOG2);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k"); // Safe: the values are booleans, so no chain can form.
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &METATABLES);
    const Collector collector = {lua_newthread(lua)};
    luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushliteral(collector.thread, "__mode"); // Kept at the bottom of that stack.
    return collector;
}

void collector_watch(lua_State *lua, int metatable_index) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &METATABLES);
    lua_pushvalue(lua, metatable_index);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void collector_disarm(Collector collector) {
    enum { MODE = 1, SET, METATABLE };
    lua_State *thread = collector.thread;
    lua_rawgetp(thread, LUA_REGISTRYINDEX, &METATABLES);
    for (lua_pushnil(thread); lua_next(thread, SET); lua_settop(thread, METATABLE)) {
        lua_pushvalue(thread, MODE);
        if (lua_rawget(thread, METATABLE) == LUA_TNIL) continue;
        lua_pushvalue(thread, MODE);
        lua_pushnil(thread);
        lua_rawset(thread, METATABLE);
    }
    lua_settop(thread, MODE);
}

bool collector_step(lua_State *lua) { return lua_gc(lua, LUA_GCSTEP, 0); }
