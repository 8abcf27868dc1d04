// The Lua functions for players and scores.
#include <string.h>

#include "server/script/script.h"

enum { STEPS_PER_PLAYER = 20 };

static void set_integer(lua_State *lua, const char *key, lua_Integer value) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_flag(lua_State *lua, const char *key, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_text(lua_State *lua, const char *key, const char *value) {
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, key);
}

void api_push_player(lua_State *lua, uint16_t seat, const Player *player) {
    const World *world = api_world(lua);
    const bool has_left =
        !world->players[seat].present || world->players[seat].serial != player->serial;
    const Game *game = world->game;
    const Body body = has_left ? (Body){0} : *world_player_body(world, seat);
    vm_charge(lua, STEPS_PER_PLAYER);
    lua_createtable(lua, 0, 12);
    set_integer(lua, "seat", seat);
    set_integer(lua, "serial", player->serial);
    set_text(lua, "name", player->name);
    set_text(lua, "team", team_name_or_null((Team)player->team));
    set_flag(lua, "bot", player->bot);
    set_flag(lua, "away", player->away);
    set_integer(lua, "score", player->standing.score);
    for (size_t i = 0; i < TALLIES_MAX && game->tally_names[i]; i++)
        set_integer(lua, game->tally_names[i], player->standing.tallies[i]);
    for (const Gauge *gauge = game->player_gauges; gauge && gauge->name; gauge++)
        set_integer(lua, gauge->name, has_left ? 0 : gauge->read(world, seat));
    set_integer(lua, "x", body.x_subpx / SUBPX_PER_PX);
    set_integer(lua, "y", body.y_subpx / SUBPX_PER_PX);
}

void api_push_seat(lua_State *lua, uint16_t seat) {
    const World *world = api_world(lua);
    if (seat >= world->seat_count || !world->players[seat].present)
        lua_pushnil(lua);
    else
        api_push_player(lua, seat, &world->players[seat]);
}

// The triggers that share a name.
typedef struct {
    uint16_t count;
    Area areas[LEVEL_TRIGGERS_MAX];
} Region;

static void find_region(lua_State *lua, const char *name, Region *region) {
    const Level *level = api_world(lua)->level;
    vm_charge(lua, level->object_count / OBJECTS_PER_STEP);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (api_object_matches(&level->objects[i], &API_TRIGGERS, name))
            region->areas[region->count++] = level->objects[i].area;
}

static bool is_in_region(const World *world, uint16_t seat, const Region *region) {
    if (!world_player_is_alive(world, seat)) return false;
    const Body *body = world_player_body(world, seat);
    for (uint16_t i = 0; i < region->count; i++)
        if (body_is_in(body, region->areas[i])) return true;
    return false;
}

static int list_players(lua_State *lua) {
    const World *world = api_world(lua);
    const bool everyone = lua_isnoneornil(lua, 1);
    Region region = {0};
    if (!everyone) find_region(lua, api_check_name(lua, 1, &API_TRIGGERS), &region);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        vm_charge(lua, 1 + region.count / OBJECTS_PER_STEP);
        if (!world->players[seat].present || !(everyone || is_in_region(world, seat, &region)))
            continue;
        api_push_player(lua, seat, &world->players[seat]);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

// The seat of the player table in the first argument, or NO_SEAT if they have left.
static uint16_t check_seat(lua_State *lua) {
    const World *world = api_world(lua);
    luaL_argexpected(lua,
                     lua_istable(lua, 1) && lua_getfield(lua, 1, "seat") == LUA_TNUMBER &&
                         lua_getfield(lua, 1, "serial") == LUA_TNUMBER,
                     1, "player");
    const lua_Integer seat = lua_tointeger(lua, -2), serial = lua_tointeger(lua, -1);
    const bool is_there = seat >= 0 && seat < world->seat_count && world->players[seat].present &&
                          world->players[seat].serial == serial;
    return is_there ? (uint16_t)seat : NO_SEAT;
}

static int get_player(lua_State *lua) {
    api_push_seat(lua, check_seat(lua));
    return 1;
}

static Team check_team(lua_State *lua) {
    const char *word = luaL_checkstring(lua, 1);
    Team team = TEAM_BLUE;
    while (team < TEAM_COUNT - 1 && strcmp(word, TEAM_NAMES[team]) != 0)
        team++;
    luaL_argcheck(lua, strcmp(word, TEAM_NAMES[team]) == 0, 1, "the teams are 'blue' and 'red'");
    return team;
}

static int add_score(lua_State *lua) {
    const lua_Integer points = luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, points >= -SCORE_MAX && points <= SCORE_MAX, 2, "over a billion points");
    TickCommand command = {.kind = TICK_SCORE, .amount = (int32_t)points};
    if (lua_type(lua, 1) == LUA_TSTRING) {
        command.kind = TICK_TEAM_SCORE;
        command.team = check_team(lua);
    } else {
        command.seat = check_seat(lua);
        if (command.seat == NO_SEAT) return 0;
        command.serial = api_world(lua)->players[command.seat].serial;
    }
    api_add_effect(lua, command);
    return 0;
}

static int get_team_score(lua_State *lua) {
    lua_pushinteger(lua, api_world(lua)->match.team_scores[check_team(lua)]);
    return 1;
}

void api_players_open(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"players", list_players},
                                         {"player", get_player},
                                         {"score", add_score},
                                         {"team_score", get_team_score},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
