// The Lua functions for the map and the match, and print().
#include <assert.h>
#include <string.h>

#include "server/script/script.h"
#include "shared/base/text.h"

enum { BANNER_DEFAULT_TICKS = 3 * TICKS_PER_SECOND, PRINTED_SIZE = 400 };
static const RateLimit PRINTS = {100, SECOND_US / 10};

void api_add_effect(lua_State *lua, TickCommand command) {
    if (!effects_add(&script_of(lua)->effects, command))
        luaL_error(lua, "over %d effects are waiting, and a tick takes only %d", EFFECTS_MAX,
                   TICK_COMMANDS_MAX);
}

const World *api_world(lua_State *lua) { return script_of(lua)->world; }
const Effects *api_waiting_effects(lua_State *lua) { return &script_of(lua)->effects; }

void api_add_action(lua_State *lua, uint8_t action, uint16_t object, int32_t amount) {
    assert(effect_action_name(script_of(lua)->game_server->action_names, action));
    assert(object < api_world(lua)->level->object_count);
    api_add_effect(lua, (TickCommand){.kind = TICK_GAME,
                                      .action = action,
                                      .object = object,
                                      .amount = CLAMP(amount, -SCORE_MAX, SCORE_MAX)});
}

bool api_object_matches(const LevelObject *object, const ObjectFilter *filter, const char *name) {
    return filter->includes(object) && (!name || strcmp(object->tag.name, name) == 0);
}

static bool map_has(lua_State *lua, const ObjectFilter *filter, const char *name) {
    const Level *level = api_world(lua)->level;
    vm_charge(lua, level->object_count / OBJECTS_PER_STEP);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (api_object_matches(&level->objects[i], filter, name)) return true;
    return false;
}

const char *api_check_name(lua_State *lua, int index, const ObjectFilter *filter) {
    const char *name = luaL_checkstring(lua, index);
    if (!map_has(lua, filter, name))
        luaL_error(lua, "%s has no %s named '%s'", api_world(lua)->level->name, filter->name, name);
    return name;
}

static bool is_trigger(const LevelObject *object) { return object->class_index == OBJECT_TRIGGER; }
static bool is_the_games(const LevelObject *object) {
    return object->class_index < GAME_CLASSES_MAX;
}

const ObjectFilter API_TRIGGERS = {"trigger", is_trigger};

static int has_object(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    ObjectFilter games = {.includes = script_of(lua)->game_server->is_scriptable};
    if (!games.includes) games.includes = is_the_games;
    lua_pushboolean(lua, map_has(lua, &games, name) || map_has(lua, &API_TRIGGERS, name));
    return 1;
}

static int announce(lua_State *lua) {
    const uint32_t ticks = lua_isnoneornil(lua, 2) ? BANNER_DEFAULT_TICKS : check_ticks(lua, 2);
    TickCommand command = {.kind = TICK_ANNOUNCE, .amount = (int32_t)MIN(ticks, BANNER_TICKS_MAX)};
    text_copy(command.text, sizeof command.text, luaL_checkstring(lua, 1));
    text_make_plain(command.text);
    api_add_effect(lua, command);
    return 0;
}

static int set_caption(lua_State *lua) {
    TickCommand command = {.kind = TICK_CAPTION};
    text_copy(command.text, sizeof command.text, luaL_optstring(lua, 1, ""));
    text_make_plain(command.text);
    api_add_effect(lua, command);
    return 0;
}

static int finish_match(lua_State *lua) {
    const Outcome outcome =
        lua_isnoneornil(lua, 1)
            ? OUTCOME_NONE
            : (Outcome)(OUTCOME_WON + luaL_checkoption(lua, 1, NULL, &OUTCOME_NAMES[OUTCOME_WON]));
    api_add_effect(lua, (TickCommand){.kind = TICK_END_MATCH, .outcome = outcome});
    return 0;
}

static int read_clock(lua_State *lua) {
    const Match *match = &api_world(lua)->match;
    lua_pushnumber(lua, (lua_Number)match->elapsed_ticks / TICKS_PER_SECOND);
    return 1;
}

static int read_time_limit(lua_State *lua) {
    const Match *match = &api_world(lua)->match;
    if (match->limit_ticks == 0)
        lua_pushnil(lua);
    else
        lua_pushnumber(lua, (lua_Number)match->limit_ticks / TICKS_PER_SECOND);
    return 1;
}

static int print_line(lua_State *lua) {
    Script *script = script_of(lua);
    if (!rate_limiter_take(&script->prints, PRINTS, clock_now_us(script->clock))) {
        script->unprinted_count++;
        return 0;
    }
    char line[PRINTED_SIZE] = "";
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        const char *text = luaL_tolstring(lua, i, NULL);
        size_t length = strlen(line);
        if (i > 1 && length + 1 < sizeof line) line[length++] = ' ';
        if (!text_copy(line + length, sizeof line - length, text)) break;
        lua_pop(lua, 1);
    }
    if (script->unprinted_count > 0)
        log_line(script->log, "[%s] (%llu lines came too fast to print)", script->name.text,
                 (unsigned long long)script->unprinted_count);
    script->unprinted_count = 0;
    log_line(script->log, "[%s] %s", script->name.text, line);
    return 0;
}

void api_world_open(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"announce", announce},
                                         {"finish", finish_match},
                                         {"has", has_object},
                                         {"clock", read_clock},
                                         {"time_limit", read_time_limit},
                                         {"caption", set_caption},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
    lua_register(lua, "print", print_line);
}
