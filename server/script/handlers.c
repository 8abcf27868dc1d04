// on(), and what each frame has to tell a script.
#include <string.h>

#include "games/arena/rules/state.h"
#include "server/script/script.h"

static const char *const NAMES[ON_COUNT + 1] = {"start", "finish",        "map",   "join", "leave",
                                                "kill",  "creature_kill", "enter", "exit", NULL};
static const char *const CAUSES[ON_COUNT] = {"on start",         "on finish", "on map",
                                             "on join",          "on leave",  "on kill",
                                             "on creature_kill", "on enter",  "on exit"};

static int add_handler(lua_State *lua) {
    int *list = &script_of(lua)->handlers[luaL_checkoption(lua, 1, NULL, NAMES)];
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    if (*list == 0) {
        lua_newtable(lua);
        *list = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, *list);
    lua_pushvalue(lua, 2);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    return 0;
}

void handlers_open(lua_State *lua) { lua_register(lua, "on", add_handler); }

static bool is_heard(lua_State *lua, Hook hook) { return script_of(lua)->handlers[hook] != 0; }

// Takes the arguments from the stack.
static void tell(lua_State *lua, Hook hook, int argument_count) {
    Script *script = script_of(lua);
    const int below = lua_gettop(lua) - argument_count;
    if (is_heard(lua, hook)) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, script->handlers[hook]);
        const lua_Integer count = (lua_Integer)lua_rawlen(lua, -1);
        for (lua_Integer i = 1; i <= count; i++) {
            lua_rawgeti(lua, -1, i);
            for (int argument = 1; argument <= argument_count; argument++)
                lua_pushvalue(lua, below + argument);
            tasks_run(&script->tasks, lua, argument_count, CAUSES[hook]);
        }
    }
    lua_settop(lua, below);
}

static void learn_regions(Script *script) {
    const Level *level = script->server->world->level;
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

static void tell_of_regions(lua_State *lua, uint16_t seat, Hook hook, const RegionSet *in,
                            const RegionSet *not_in) {
    const Script *script = script_of(lua);
    for (uint16_t region = 0; region < script->trigger_count; region++) {
        if (!has_region(in, region) || has_region(not_in, region)) continue;
        api_push_player(lua, seat, &script_of(lua)->seats[seat].player);
        lua_pushstring(lua, script->triggers[region]->tag.name);
        tell(lua, hook, 2);
    }
}

static void move_to_regions(lua_State *lua, uint16_t seat, RegionSet now) {
    RegionSet *known = &script_of(lua)->seats[seat].regions;
    const RegionSet before = *known;
    if (memcmp(&before, &now, sizeof now) == 0) return;
    *known = now;
    tell_of_regions(lua, seat, ON_EXIT, &before, &now);
    tell_of_regions(lua, seat, ON_ENTER, &now, &before);
}

static void leave_regions(lua_State *lua, uint16_t seat) {
    script_of(lua)->seats[seat].located = false;
    move_to_regions(lua, seat, (RegionSet){0});
}

// Triggers are whole cells, so they are searched only when a player comes to another.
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
    const World *world = world_of(lua);
    if (!is_heard(lua, ON_ENTER) && !is_heard(lua, ON_EXIT)) return;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Pawn *pawn = &arena_of(world)->pawns[seat];
        if (pawn->health > 0)
            move_to_cell(lua, seat, cell_at((Vec){pawn->body.x_subpx, pawn->body.y_subpx}));
        else
            leave_regions(lua, seat);
    }
}

static void watch_seats(lua_State *lua) {
    const World *world = world_of(lua);
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        Player *known = &script_of(lua)->seats[seat].player;
        const Player *player = &world->players[seat];
        const bool same = known->present && player->present && known->serial == player->serial;
        if (known->present && !same) {
            leave_regions(lua, seat);
            api_push_player(lua, seat, known);
            tell(lua, ON_LEAVE, 1);
        }
        *known = *player;
        if (player->present && !same) {
            api_push_seat(lua, seat);
            tell(lua, ON_JOIN, 1);
        }
    }
}

static void tell_of_kill(lua_State *lua, const Event *event) {
    if (event->kind == EVENT_KILL && is_heard(lua, ON_KILL)) {
        api_push_seat(lua, event->target);
        api_push_seat(lua, event->actor);
        tell(lua, ON_KILL, 2);
    } else if (event->kind == EVENT_CREATURE_KILL && is_heard(lua, ON_CREATURE_KILL)) {
        api_push_seat(lua, event->actor);
        lua_pushstring(lua, world_of(lua)->level->objects[event->object].tag.name);
        tell(lua, ON_CREATURE_KILL, 2);
    }
}

static void watch_for_finish(lua_State *lua) {
    Script *script = script_of(lua);
    const Match *match = &world_of(lua)->match;
    if (script->finished || match->intermission_ticks == 0) return;
    script->finished = true;
    lua_pushstring(lua, outcome_name_or_null((Outcome)match->outcome));
    tell(lua, ON_FINISH, 1);
}

void handlers_start(lua_State *lua, bool resumed) {
    Script *script = script_of(lua);
    learn_regions(script);
    // It has heard of these before.
    for (uint16_t seat = 0; resumed && seat < world_of(lua)->seat_count; seat++)
        script->seats[seat].player = world_of(lua)->players[seat];
    lua_pushboolean(lua, resumed);
    tell(lua, ON_START, 1);
}

void handlers_hear(lua_State *lua, const TickInput *tick_input, const Events *events) {
    if (tick_input->swap.kind == SWAP_COMMIT) {
        learn_regions(script_of(lua));
        lua_pushstring(lua, world_of(lua)->level->name);
        tell(lua, ON_MAP, 1);
    }
    watch_seats(lua);
    for (uint16_t i = 0; i < events->count; i++)
        tell_of_kill(lua, &events->items[i]);
    watch_regions(lua);
    watch_for_finish(lua);
}
