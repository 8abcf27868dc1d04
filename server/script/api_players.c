// What a script sees of players, and their scores.
#include <string.h>

#include "games/arena/rules/state.h"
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
    const World *world = world_of(lua);
    const bool has_left = world->players[seat].serial != player->serial;
    const Pawn pawn = has_left ? (Pawn){0} : arena_of(world)->pawns[seat];
    vm_charge(lua, STEPS_PER_PLAYER);
    lua_createtable(lua, 0, 12);
    set_integer(lua, "seat", seat);
    set_integer(lua, "serial", player->serial);
    set_text(lua, "name", player->name);
    set_text(lua, "team", team_name_or_null((Team)player->team));
    set_flag(lua, "bot", player->bot);
    set_flag(lua, "away", player->away);
    set_integer(lua, "score", player->standing.score);
    set_integer(lua, "kills", player->standing.tallies[TALLY_KILLS]);
    set_integer(lua, "deaths", player->standing.tallies[TALLY_DEATHS]);
    set_integer(lua, "health", pawn.health);
    set_integer(lua, "x", pawn.body.x_subpx / SUBPX_PER_PX);
    set_integer(lua, "y", pawn.body.y_subpx / SUBPX_PER_PX);
}

void api_push_seat(lua_State *lua, uint16_t seat) {
    const World *world = world_of(lua);
    if (seat == NO_SEAT || !world->players[seat].present)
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
    const Level *level = world_of(lua)->level;
    vm_charge(lua, level->object_count / OBJECTS_PER_STEP);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (level->objects[i].class_index == OBJECT_TRIGGER &&
            strcmp(level->objects[i].tag.name, name) == 0)
            region->areas[region->count++] = level->objects[i].area;
}

static bool is_in_region(const Pawn *pawn, const Region *region) {
    for (uint16_t i = 0; pawn->health > 0 && i < region->count; i++)
        if (body_is_in(&pawn->body, region->areas[i])) return true;
    return false;
}

static int list_players(lua_State *lua) {
    const World *world = world_of(lua);
    const bool everyone = lua_isnoneornil(lua, 1);
    Region region = {0};
    if (!everyone) find_region(lua, api_check_name(lua, 1, NAMED_TRIGGER), &region);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        vm_charge(lua, 1 + region.count / OBJECTS_PER_STEP);
        if (!world->players[seat].present ||
            !(everyone || is_in_region(&arena_of(world)->pawns[seat], &region)))
            continue;
        api_push_player(lua, seat, &world->players[seat]);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

// Of the player that the first argument stands for; NO_SEAT if they have left.
static uint16_t check_seat(lua_State *lua) {
    const World *world = world_of(lua);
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
        command.serial = world_of(lua)->players[command.seat].serial;
    }
    api_add_effect(lua, command);
    return 0;
}

static int get_team_score(lua_State *lua) {
    lua_pushinteger(lua, world_of(lua)->match.team_scores[check_team(lua)]);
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
