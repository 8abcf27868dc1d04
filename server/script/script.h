// One running script, for one match. Only the files of this folder include this.
#pragma once

#include "server/game_server.h"
#include "server/script/api.h"
#include "server/script/source.h"
#include "server/script/tasks.h"
#include "server/travel/travel.h"
#include "shared/base/pacing.h"
#include "shared/sim/names.h"

// The events that on() accepts.
typedef enum {
    ON_START,
    ON_FINISH,
    ON_MAP,
    ON_JOIN,
    ON_LEAVE,
    ON_ENTER,
    ON_EXIT,
    ON_GAME, // The first of the game's events, which follow in their own order.
    ON_COUNT = ON_GAME + EVENT_KINDS_MAX
} ScriptEvent;

typedef struct {
    int list;       // A list of functions in Lua's registry, or 0.
    char cause[48]; // Their root in a profile, such as "on join".
} Handlers;

// A region is all the triggers that share a name. It has the index of the first of them.
typedef struct {
    uint64_t words[LEVEL_TRIGGERS_MAX / 64];
} RegionSet;

// What the script has last been told of a seat.
typedef struct {
    Player player;
    RegionSet regions;
    bool located; // `regions` are those of `cell`, on this map.
    Cell cell;
} KnownSeat;

typedef struct {
    const Log *log;
    Clock *clock;
    Travel *travel;
    const GameServer *game_server;
    const World *world; // Valid only while the script runs.

    Path path;
    ScriptName name;
    Vm *vm;
    Tasks tasks;
    Effects effects;

    Handlers handlers[ON_COUNT];
    KnownSeat seats[PLAYERS_MAX];
    uint16_t trigger_count;
    const LevelObject *triggers[LEVEL_TRIGGERS_MAX];
    uint16_t regions[LEVEL_TRIGGERS_MAX]; // For each trigger, its region.
    bool finished;

    SwapKind asked_kind; // The change of map that it last asked for.
    Path asked_map;
    RateLimiter prints;
    uint64_t unprinted_count;
} Script;

static inline Script *script_of(lua_State *lua) { return vm_of(lua)->owner; }

// Call those that take a lua_State only inside vm_enter().

// handlers.c
void handlers_open(lua_State *lua);
void handlers_start(lua_State *lua, bool resumed);
void handlers_commit(lua_State *lua);
void handlers_tick(lua_State *lua, const Events *events);

// These add to the table `game`, which is on top of the stack.
void api_world_open(lua_State *lua);
void api_players_open(lua_State *lua);
void api_travel_open(lua_State *lua);

extern const ObjectFilter API_TRIGGERS;

void api_add_effect(lua_State *lua, TickCommand command);
void api_push_player(lua_State *lua, uint16_t seat, const Player *player);
void api_drop_prepared_map(const Script *script);
