// One script, for one match: what the files of this folder share.
#pragma once

#include "server/script/effects.h"
#include "server/script/source.h"
#include "server/script/tasks.h"
#include "server/state.h"
#include "shared/geometry/walls.h"
#include "shared/sim/names.h"

typedef enum {
    ON_START,
    ON_FINISH,
    ON_MAP,
    ON_JOIN,
    ON_LEAVE,
    ON_KILL,
    ON_CREATURE_KILL,
    ON_ENTER,
    ON_EXIT,
    ON_COUNT
} Hook;

typedef struct {
    uint64_t words[LEVEL_TRIGGERS_MAX / 64];
} RegionSet;

// A seat, as the script last heard of it.
typedef struct {
    Player player;
    RegionSet regions;
    bool located; // `regions` are those of `cell`, on this map.
    Cell cell;
} KnownSeat;

typedef struct {
    Server *server;
    Path path;
    ScriptName name;
    Vm *vm;
    Tasks tasks;
    Effects effects;

    int handlers[ON_COUNT]; // Each a list of functions in Lua's registry, or 0.
    KnownSeat seats[PLAYERS_MAX];
    uint16_t trigger_count;
    const LevelObject *triggers[LEVEL_TRIGGERS_MAX]; // Of the level in play.
    uint16_t regions[LEVEL_TRIGGERS_MAX]; // For each trigger, the first that has its name.
    bool finished;
    size_t deal_count; // Whose turn it is, among nests that share a name.

    SwapKind asked_kind; // The change of map that it last asked for.
    Path asked_map;
    RateLimiter prints;
    uint64_t unprinted_count;
} Script;

static inline Script *script_of(lua_State *lua) { return vm_of(lua)->owner; }
static inline const World *world_of(lua_State *lua) { return script_of(lua)->server->world; }

// Those that take a lua_State are for inside vm_enter().

// handlers.c
void handlers_open(lua_State *lua);
void handlers_start(lua_State *lua, bool resumed);
void handlers_hear(lua_State *lua, const TickInput *tick_input, const Events *events);

// These add to the table `game`, which is on top of the stack.
void api_world_open(lua_State *lua);
void api_players_open(lua_State *lua);
void api_travel_open(lua_State *lua);

typedef enum { NAMED_NEST, NAMED_NEST_OR_PICKUP, NAMED_DOOR, NAMED_TRIGGER } Named;
enum { OBJECTS_PER_STEP = 4 }; // What it costs a script to have the map's objects searched.

const char *api_check_name(lua_State *lua, int index, Named kind); // An argument that the map has.
void api_add_effect(lua_State *lua, TickCommand command);
void api_push_player(lua_State *lua, uint16_t seat, const Player *player);
void api_push_seat(lua_State *lua, uint16_t seat); // Its player, or nil.
void api_drop_prepared_map(const Script *script);
