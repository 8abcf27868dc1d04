// The arena's part of the Lua API: game.spawn, open, shut and creatures, and the two kill events.
#include "games/arena/server/hooks.h"
#include "server/script/api.h"

static bool is_nest_or_pickup(const LevelObject *object) {
    return object_is_nest(object) || object_is_pickup(object);
}

bool arena_is_scriptable(const LevelObject *object) {
    return is_nest_or_pickup(object) || object_is_door(object);
}

static const ObjectFilter NESTS = {"nest", object_is_nest}, DOORS = {"door", object_is_door},
                          NESTS_AND_PICKUPS = {"nest or pickup", is_nest_or_pickup};

// Counts those that a waiting effect will hatch too, so that a wave never looks beaten before it
// has come.
static int32_t nest_population(lua_State *lua, uint16_t nest) {
    const World *world = api_world(lua);
    const Effects *effects = api_waiting_effects(lua);
    vm_charge(lua, 1 + (int64_t)effects->count / OBJECTS_PER_STEP);
    int64_t count = nest_count(world, nest);
    for (const TickCommand *one = effects->items; one < effects->items + effects->count; one++)
        if (one->kind == TICK_GAME && one->action == ARENA_SPAWN && one->object == nest)
            count += one->amount;
    return (int32_t)CLAMP(count, 0, nest_size(&world->level->objects[nest]));
}

static int count_creatures(lua_State *lua) {
    const Level *level = api_world(lua)->level;
    const char *name = lua_isnoneornil(lua, 1) ? NULL : api_check_name(lua, 1, &NESTS);
    lua_Integer count = 0;
    for (uint16_t i = 0; i < level->object_count; i++)
        if (api_object_matches(&level->objects[i], &NESTS, name)) count += nest_population(lua, i);
    lua_pushinteger(lua, count);
    return 1;
}

typedef struct {
    uint16_t object, room, given;
} Share;

// Its address is the key, in Lua's registry, of how many turns all deals so far have taken.
static const char TURN_KEY = 0;

// Deals round robin. Each deal starts where the last ended, so that small deals spread out too.
static lua_Integer deal(lua_State *lua, Share *shares, size_t count, lua_Integer wanted) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &TURN_KEY);
    size_t turn = (size_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    lua_Integer dealt = 0;
    for (size_t full_count = 0; dealt < wanted && full_count < count;) {
        Share *share = &shares[turn++ % count];
        if (share->given == share->room) {
            full_count++;
        } else {
            full_count = 0;
            share->given++;
            dealt++;
        }
    }
    lua_pushinteger(lua, (lua_Integer)turn);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &TURN_KEY);
    return dealt;
}

static int spawn(lua_State *lua) {
    const Level *level = api_world(lua)->level;
    const char *name = api_check_name(lua, 1, &NESTS_AND_PICKUPS);
    const lua_Integer wanted = luaL_optinteger(lua, 2, LUA_MAXINTEGER);
    luaL_argcheck(lua, wanted >= 0, 2, "the count is negative");
    Share shares[LEVEL_MARKERS_MAX];
    size_t count = 0;
    for (uint16_t i = 0; i < level->object_count; i++) {
        const LevelObject *object = &level->objects[i];
        if (!api_object_matches(object, &NESTS_AND_PICKUPS, name)) continue;
        const int32_t room =
            object_is_nest(object) ? nest_size(object) - nest_population(lua, i) : 1;
        shares[count++] = (Share){.object = i, .room = (uint16_t)room};
    }
    const lua_Integer dealt = deal(lua, shares, count, wanted);
    vm_charge(lua, dealt);
    for (const Share *share = shares; share < shares + count; share++)
        if (share->given > 0) api_add_action(lua, ARENA_SPAWN, share->object, share->given);
    lua_pushinteger(lua, dealt);
    return 1;
}

static int move_doors(lua_State *lua, ArenaAction action) {
    const Level *level = api_world(lua)->level;
    const char *name = api_check_name(lua, 1, &DOORS);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (api_object_matches(&level->objects[i], &DOORS, name))
            api_add_action(lua, (uint8_t)action, i, 0);
    return 0;
}

static int open_doors(lua_State *lua) { return move_doors(lua, ARENA_OPEN_DOOR); }
static int shut_doors(lua_State *lua) { return move_doors(lua, ARENA_SHUT_DOOR); }

const luaL_Reg ARENA_FUNCTIONS[] = {
    {"spawn", spawn}, {"open", open_doors}, {"shut", shut_doors}, {"creatures", count_creatures},
    {NULL, NULL},
};

const char *const ARENA_ACTION_NAMES[] = {
    [ARENA_SPAWN] = "spawn", [ARENA_OPEN_DOOR] = "open", [ARENA_SHUT_DOOR] = "shut", NULL};

int arena_push_event(lua_State *lua, const Event *event) {
    switch (event->kind) {
    case EVENT_KILL:
        api_push_seat(lua, event->target);
        api_push_seat(lua, event->actor);
        return 2;
    case EVENT_CREATURE_KILL:
        api_push_seat(lua, event->actor);
        lua_pushstring(lua, api_world(lua)->level->objects[event->object].tag.name);
        return 2;
    default:
        return 0;
    }
}
