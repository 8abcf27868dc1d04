// What a script does to the map and the match, and what it can ask about them.
#include <string.h>

#include "games/arena/rules/state.h"
#include "server/script/script.h"
#include "shared/base/text.h"

enum { BANNER_DEFAULT_TICKS = 3 * TICKS_PER_SECOND, PRINTED_SIZE = 400 };
static const RateLimit PRINTS = {100, SECOND_US / 10};

void api_add_effect(lua_State *lua, TickCommand command) {
    if (!effects_add(&script_of(lua)->effects, command))
        luaL_error(lua, "over %d effects are waiting, and a tick takes only %d", EFFECTS_MAX,
                   TICK_COMMANDS_MAX);
}

// A `name` of NULL is any.
static bool is_named(const Level *level, Named kind, uint16_t index, const char *name) {
    const LevelObject *object = &level->objects[index];
    const bool is_of_kind =
        kind == NAMED_DOOR ? object->class_index == CLASS_DOOR
        : kind == NAMED_TRIGGER
            ? object->class_index == OBJECT_TRIGGER
            : object->class_index == CLASS_NEST || (kind != NAMED_NEST && object_is_pickup(object));
    return is_of_kind && (!name || strcmp(object->tag.name, name) == 0);
}

static bool map_has(lua_State *lua, Named kind, const char *name) {
    const Level *level = world_of(lua)->level;
    vm_charge(lua, level->object_count / OBJECTS_PER_STEP);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (is_named(level, kind, i, name)) return true;
    return false;
}

const char *api_check_name(lua_State *lua, int index, Named kind) {
    static const char *const WORDS[] = {"nest", "nest or pickup", "door", "trigger"};
    const char *name = luaL_checkstring(lua, index);
    if (!map_has(lua, kind, name))
        luaL_error(lua, "%s has no %s named '%s'", world_of(lua)->level->name, WORDS[kind], name);
    return name;
}

static int has_object(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    lua_pushboolean(lua, map_has(lua, NAMED_NEST_OR_PICKUP, name) ||
                             map_has(lua, NAMED_DOOR, name) || map_has(lua, NAMED_TRIGGER, name));
    return 1;
}

// With those that are on their way, so that a wave is never taken for beaten before it has come.
static int32_t nest_population(lua_State *lua, uint16_t marker) {
    const Effects *effects = &script_of(lua)->effects;
    vm_charge(lua, 1 + (int64_t)effects->count / OBJECTS_PER_STEP);
    int64_t count = nest_count(world_of(lua), marker);
    for (size_t i = 0; i < effects->count; i++)
        if (effects->items[i].kind == TICK_GAME && effects->items[i].action == ARENA_SPAWN &&
            effects->items[i].object == marker)
            count += effects->items[i].amount;
    return (int32_t)CLAMP(count, 0, world_of(lua)->level->objects[marker].properties[NEST_SIZE]);
}

static int count_creatures(lua_State *lua) {
    const Level *level = world_of(lua)->level;
    const char *name = lua_isnoneornil(lua, 1) ? NULL : api_check_name(lua, 1, NAMED_NEST);
    lua_Integer count = 0;
    for (uint16_t i = 0; i < level->object_count; i++)
        if (is_named(level, NAMED_NEST, i, name)) count += nest_population(lua, i);
    lua_pushinteger(lua, count);
    return 1;
}

typedef struct {
    uint16_t marker, room, given;
} Share;

// Deals one at a time, going on from where the last deal ended, so that small ones take turns too.
static lua_Integer deal(Script *script, Share *shares, size_t count, lua_Integer wanted) {
    lua_Integer dealt = 0;
    for (size_t full_count = 0; dealt < wanted && full_count < count;) {
        Share *share = &shares[script->deal_count++ % count];
        if (share->given == share->room) {
            full_count++;
        } else {
            full_count = 0;
            share->given++;
            dealt++;
        }
    }
    return dealt;
}

static int spawn(lua_State *lua) {
    const Level *level = world_of(lua)->level;
    const char *name = api_check_name(lua, 1, NAMED_NEST_OR_PICKUP);
    const lua_Integer wanted = luaL_optinteger(lua, 2, LUA_MAXINTEGER);
    luaL_argcheck(lua, wanted >= 0, 2, "the count is negative");
    Share shares[LEVEL_MARKERS_MAX];
    size_t count = 0;
    for (uint16_t i = 0; i < level->object_count; i++) {
        if (!is_named(level, NAMED_NEST_OR_PICKUP, i, name)) continue;
        const LevelObject *marker = &level->objects[i];
        const int32_t room =
            marker->class_index == CLASS_NEST ? nest_size(marker) - nest_population(lua, i) : 1;
        shares[count++] = (Share){.marker = i, .room = (uint16_t)room};
    }
    const lua_Integer dealt = deal(script_of(lua), shares, count, wanted);
    vm_charge(lua, dealt);
    for (const Share *share = shares; share < shares + count; share++)
        if (share->given > 0)
            api_add_effect(lua, (TickCommand){.kind = TICK_GAME,
                                              .action = ARENA_SPAWN,
                                              .object = share->marker,
                                              .amount = share->given});
    lua_pushinteger(lua, dealt);
    return 1;
}

static int move_doors(lua_State *lua, ArenaAction action) {
    const Level *level = world_of(lua)->level;
    const char *name = api_check_name(lua, 1, NAMED_DOOR);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (is_named(level, NAMED_DOOR, i, name))
            api_add_effect(
                lua, (TickCommand){.kind = TICK_GAME, .action = (uint8_t)action, .object = i});
    return 0;
}

static int open_doors(lua_State *lua) { return move_doors(lua, ARENA_OPEN_DOOR); }
static int shut_doors(lua_State *lua) { return move_doors(lua, ARENA_SHUT_DOOR); }

static int announce(lua_State *lua) {
    const uint32_t ticks = lua_isnoneornil(lua, 2) ? BANNER_DEFAULT_TICKS : check_ticks(lua, 2);
    TickCommand command = {.kind = TICK_ANNOUNCE, .amount = (int32_t)MIN(ticks, BANNER_TICKS_MAX)};
    text_copy(command.text, sizeof command.text, luaL_checkstring(lua, 1));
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
    const Match *match = &world_of(lua)->match;
    lua_pushnumber(lua, (lua_Number)match->elapsed_ticks / TICKS_PER_SECOND);
    return 1;
}

static int read_time_limit(lua_State *lua) {
    const Match *match = &world_of(lua)->match;
    if (match->limit_ticks == 0)
        lua_pushnil(lua);
    else
        lua_pushnumber(lua, (lua_Number)match->limit_ticks / TICKS_PER_SECOND);
    return 1;
}

static int print_line(lua_State *lua) {
    Script *script = script_of(lua);
    const Server *server = script->server;
    if (!rate_limiter_take(&script->prints, PRINTS, server->now_us)) {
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
        log_line(server->desc.log, "[%s] (%llu lines came too fast to print)", script->name.text,
                 (unsigned long long)script->unprinted_count);
    script->unprinted_count = 0;
    log_line(server->desc.log, "[%s] %s", script->name.text, line);
    return 0;
}

void api_world_open(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"spawn", spawn},
                                         {"open", open_doors},
                                         {"shut", shut_doors},
                                         {"announce", announce},
                                         {"finish", finish_match},
                                         {"creatures", count_creatures},
                                         {"has", has_object},
                                         {"clock", read_clock},
                                         {"time_limit", read_time_limit},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
    lua_register(lua, "print", print_line);
}
