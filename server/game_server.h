// What a game may add to the server: fields in saves, and functions for level scripts. The file
// games/NAME/server.c, or the folder games/NAME/server/, defines `const GameServer NAME_server`.
//
// All of it is optional. Without it, a save keeps the match, the scores, the tallies and each
// player's position and inventory, and scripts have the engine's functions and the game's events.
#pragma once

#include <lauxlib.h>

#include "server/save/reader.h"
#include "shared/sim/world.h"

// A kind of map object whose state a save keeps, as one number, under the object's Tiled id.
// `object` is an index into the level's objects.
typedef struct {
    const char *name; // In the save. NULL ends the list.
    bool (*includes)(const LevelObject *object);
    int32_t (*capture)(const World *world, uint16_t object);
    // Sets the action and amount of a TICK_GAME command that restores `value`. Returns false if the
    // object starts a match with that value.
    bool (*restore)(const LevelObject *object, int32_t value, TickCommand *command);
    // These two convert between the number and the object's JSON fields, on any thread.
    json_t *(*write)(int32_t value);
    int32_t (*read)(SaveReader *reader, const json_t *fields);
} SavedKind;

typedef struct GameServer {
    const Game *game;

    // These two replace the engine's fields for a player's spot and inventory, on any thread. Named
    // fields outlast a change to the inventory's layout, which the engine's raw bytes do not.
    void (*write_player)(const Arrival *arrival, json_t *player);
    void (*read_player)(SaveReader *reader, const json_t *player, Arrival *arrival);
    const SavedKind *saved_kinds;

    const luaL_Reg *functions; // For the table `game`. They use server/script/api.h.
    // The names under which a save keeps TICK_GAME commands that a script has given and the world
    // has yet to take. It needs one for each action that `functions` use, by action, and then NULL.
    const char *const *action_names;
    // Which of the game's objects game.has() finds. Without it, all of them.
    bool (*is_scriptable)(const LevelObject *object);
    // Pushes the arguments for an event's handlers, and returns how many. If it returns 0, they are
    // the event's actor, target and detail.
    int (*push_event)(lua_State *lua, const Event *event);
} GameServer;

extern const GameServer *const GAME_SERVERS[]; // The Makefile generates it. It ends with NULL.

// All its members are NULL if the game has none, or is itself NULL.
static inline const GameServer *game_server_of(const Game *game) {
    static const GameServer NONE;
    for (const GameServer *const *server = GAME_SERVERS; *server; server++)
        if ((*server)->game == game) return *server;
    return &NONE;
}
