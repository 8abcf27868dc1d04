// The Lua functions that change the map. They never replace a change that the host has requested.
#include <string.h>

#include "server/script/script.h"

static bool owns_change(const Script *script) {
    const MapChange *change = travel_requested_change(script->travel);
    return change->kind != SWAP_NONE && change->kind == script->asked_kind &&
           strcmp(change->url.map.text, script->asked_map.text) == 0;
}

void api_drop_prepared_map(const Script *script) {
    Travel *travel = script->travel;
    Error cannot_fail;
    if (owns_change(script) && !travel_requested_change(travel)->committed)
        travel_cancel(travel, &cannot_fail);
}

static int answer(lua_State *lua, bool done) {
    lua_pushboolean(lua, done);
    return 1;
}

static int request(lua_State *lua, SwapKind kind) {
    Script *script = script_of(lua);
    Travel *travel = script->travel;
    const char *text = luaL_optstring(lua, 1, "");
    TravelKind inheritance = TRAVEL_RELATIVE;
    Url url;
    Error error;
    // A script that could name a map's file could make the server read the host's other files.
    if (*text != '\0' && url_browse(&travel->url, text, &inheritance, &url, &error))
        luaL_argcheck(lua,
                      !map_is_path(url.map.text) || strcmp(url.map.text, travel->url.map.text) == 0,
                      1, "a script goes to a map by its name, not by its file");
    const MapChange *requested = travel_requested_change(travel);
    if (requested->kind != SWAP_NONE && !requested->at_match_end && !owns_change(script))
        return answer(lua, false);
    if (!travel_request(script->travel, kind, text, &error)) luaL_argerror(lua, 1, error.text);
    script->asked_kind = kind;
    script->asked_map = travel_requested_change(travel)->url.map;
    return answer(lua, true);
}

static int travel_hard(lua_State *lua) { return request(lua, SWAP_TRAVEL); }
static int travel_seamless(lua_State *lua) { return request(lua, SWAP_SEAMLESS); }
static int prepare(lua_State *lua) { return request(lua, SWAP_COMMIT); }

static int commit(lua_State *lua) {
    const Script *script = script_of(lua);
    Error error;
    return answer(lua, owns_change(script) && travel_commit(script->travel, &error));
}

static int cancel(lua_State *lua) {
    const Script *script = script_of(lua);
    Error error;
    return answer(lua, owns_change(script) && travel_cancel(script->travel, &error));
}

static int get_map(lua_State *lua) {
    lua_pushstring(lua, api_world(lua)->level->name);
    return 1;
}

static int await_flush(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    Script *script = script_of(lua);
    return script->travel->flushing ? tasks_wait_a_tick(&script->tasks, lua, await_flush) : 0;
}

// The flush starts only after the swap, so that the wait for the swap does not use up its timeout.
static int await_swap(lua_State *lua, int status, lua_KContext context) {
    Script *script = script_of(lua);
    const Travel *travel = script->travel;
    if (travel->change.committed) return tasks_wait_a_tick(&script->tasks, lua, await_swap);
    if (!travel->flushing) travel_flush(script->travel, script->world);
    return await_flush(lua, status, context);
}

static int wait_visible(lua_State *lua) { return await_swap(lua, LUA_OK, 0); }

void api_travel_open(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"travel", travel_hard},
                                         {"seamless_travel", travel_seamless},
                                         {"prepare", prepare},
                                         {"commit", commit},
                                         {"cancel", cancel},
                                         {"map", get_map},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
    lua_register(lua, "wait_visible", wait_visible);
}
