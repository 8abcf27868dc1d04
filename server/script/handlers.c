// on(), and the calls to a script's handlers after each tick.
#include <stdio.h>
#include <string.h>

#include "server/script/script.h"

static int add_handler(lua_State *lua) {
    const char *names[ON_COUNT + 1] = {
        [ON_START] = "start", [ON_FINISH] = "finish", [ON_MAP] = "map",  [ON_JOIN] = "join",
        [ON_LEAVE] = "leave", [ON_ENTER] = "enter",   [ON_EXIT] = "exit"};
    const EventType *types = api_world(lua)->game->events;
    for (int kind = 0; types && types[kind].name; kind++)
        names[ON_GAME + kind] = types[kind].name;
    const int event = luaL_checkoption(lua, 1, NULL, names);
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    Handlers *handlers = &script_of(lua)->handlers[event];
    if (handlers->list == 0) {
        lua_newtable(lua);
        handlers->list = luaL_ref(lua, LUA_REGISTRYINDEX);
        snprintf(handlers->cause, sizeof handlers->cause, "on %s", names[event]);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, handlers->list);
    lua_pushvalue(lua, 2);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    return 0;
}

void handlers_open(lua_State *lua) { lua_register(lua, "on", add_handler); }

static bool has_handler(lua_State *lua, ScriptEvent event) {
    return script_of(lua)->handlers[event].list != 0;
}

// Takes the arguments from the stack.
static void call_handlers(lua_State *lua, ScriptEvent event, int argument_count) {
    Script *script = script_of(lua);
    const int below = lua_gettop(lua) - argument_count;
    if (has_handler(lua, event)) {
        luaL_checkstack(lua, argument_count + LUA_MINSTACK, NULL);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, script->handlers[event].list);
        const lua_Integer count = (lua_Integer)lua_rawlen(lua, -1);
        for (lua_Integer i = 1; i <= count; i++) {
            lua_rawgeti(lua, -1, i);
            for (int argument = 1; argument <= argument_count; argument++)
                lua_pushvalue(lua, below + argument);
            tasks_run(&script->tasks, lua, argument_count, script->handlers[event].cause);
        }
    }
    lua_settop(lua, below);
}

static void find_regions(Script *script) {
    const Level *level = script->world->level;
    script->trigger_count = 0;
    for (uint16_t i = 0; i < level->object_count; i++)
        if (level->objects[i].class_index == OBJECT_TRIGGER)
            script->triggers[script->trigger_count++] = &level->objects[i];
    for (uint16_t i = 0; i < script->trigger_count; i++) {
        uint16_t first = 0;
        while (strcmp(script->triggers[first]->tag.name, script->triggers[i]->tag.name) != 0)
            first++;
        script->regions[i] = first;
    }
    for (size_t seat = 0; seat < COUNT_OF(script->seats); seat++)
        script->seats[seat] = (KnownSeat){.player = script->seats[seat].player};
}

static bool has_region(const RegionSet *set, uint16_t region) {
    return set->words[region / 64] >> region % 64 & 1;
}

static void report_regions(lua_State *lua, uint16_t seat, ScriptEvent event, const RegionSet *in,
                           const RegionSet *not_in) {
    const Script *script = script_of(lua);
    for (uint16_t region = 0; region < script->trigger_count; region++) {
        if (!has_region(in, region) || has_region(not_in, region)) continue;
        api_push_player(lua, seat, &script_of(lua)->seats[seat].player);
        lua_pushstring(lua, script->triggers[region]->tag.name);
        call_handlers(lua, event, 2);
    }
}

static void move_to_regions(lua_State *lua, uint16_t seat, RegionSet now) {
    RegionSet *known = &script_of(lua)->seats[seat].regions;
    const RegionSet before = *known;
    if (memcmp(&before, &now, sizeof now) == 0) return;
    *known = now;
    report_regions(lua, seat, ON_EXIT, &before, &now);
    report_regions(lua, seat, ON_ENTER, &now, &before);
}

static void leave_regions(lua_State *lua, uint16_t seat) {
    script_of(lua)->seats[seat].located = false;
    move_to_regions(lua, seat, (RegionSet){0});
}

// Triggers cover whole cells, so they are searched only when a player enters another cell.
static void move_to_cell(lua_State *lua, uint16_t seat, Cell cell) {
    Script *script = script_of(lua);
    KnownSeat *known = &script->seats[seat];
    if (known->located && known->cell.x == cell.x && known->cell.y == cell.y) return;
    known->located = true;
    known->cell = cell;
    RegionSet now = {0};
    for (uint16_t i = 0; i < script->trigger_count; i++)
        if (area_holds(script->triggers[i]->area, cell.x, cell.y))
            now.words[script->regions[i] / 64] |= UINT64_C(1) << script->regions[i] % 64;
    move_to_regions(lua, seat, now);
}

static void watch_regions(lua_State *lua) {
    const World *world = api_world(lua);
    if (!has_handler(lua, ON_ENTER) && !has_handler(lua, ON_EXIT)) return;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (world_player_is_alive(world, seat)) {
            const Body *body = world_player_body(world, seat);
            move_to_cell(lua, seat, cell_at((Vec){body->x_subpx, body->y_subpx}));
        } else {
            leave_regions(lua, seat);
        }
    }
}

static void watch_seats(lua_State *lua) {
    const World *world = api_world(lua);
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        Player *known = &script_of(lua)->seats[seat].player;
        const Player *player = &world->players[seat];
        const bool same = known->present && player->present && known->serial == player->serial;
        if (known->present && !same) {
            leave_regions(lua, seat);
            api_push_player(lua, seat, known);
            call_handlers(lua, ON_LEAVE, 1);
        }
        *known = *player;
        if (player->present && !same) {
            api_push_seat(lua, seat);
            call_handlers(lua, ON_JOIN, 1);
        }
    }
}

static void report_game_event(lua_State *lua, const Event *event) {
    const ScriptEvent kind = (ScriptEvent)(ON_GAME + event->kind);
    if (!has_handler(lua, kind)) return;
    const GameServer *game_server = script_of(lua)->game_server;
    const int below = lua_gettop(lua);
    if (!game_server->push_event || game_server->push_event(lua, event) == 0) {
        api_push_seat(lua, event->actor);
        api_push_seat(lua, event->target);
        lua_pushinteger(lua, event->detail);
    }
    call_handlers(lua, kind, lua_gettop(lua) - below);
}

static void watch_for_finish(lua_State *lua) {
    Script *script = script_of(lua);
    const Match *match = &api_world(lua)->match;
    if (script->finished || match->intermission_ticks == 0) return;
    script->finished = true;
    lua_pushstring(lua, outcome_name_or_null((Outcome)match->outcome));
    call_handlers(lua, ON_FINISH, 1);
}

void handlers_start(lua_State *lua, bool resumed) {
    Script *script = script_of(lua);
    find_regions(script);
    // These players already had their `join` event before the save.
    for (uint16_t seat = 0; resumed && seat < api_world(lua)->seat_count; seat++)
        script->seats[seat].player = api_world(lua)->players[seat];
    lua_pushboolean(lua, resumed);
    call_handlers(lua, ON_START, 1);
}

void handlers_commit(lua_State *lua) {
    find_regions(script_of(lua));
    lua_pushstring(lua, api_world(lua)->level->name);
    call_handlers(lua, ON_MAP, 1);
}

void handlers_tick(lua_State *lua, const Events *events) {
    watch_seats(lua);
    for (uint16_t i = 0; i < events->count; i++)
        report_game_event(lua, &events->items[i]);
    watch_regions(lua);
    watch_for_finish(lua);
}
