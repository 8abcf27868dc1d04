// The two halves of the arena's GameServer.
#pragma once

#include "games/arena/rules/state.h"
#include "server/game_server.h"

static inline bool object_is_door(const LevelObject *object) {
    return object->class_index == CLASS_DOOR;
}

static inline bool object_is_nest(const LevelObject *object) {
    return object->class_index == CLASS_NEST;
}

// saves.c
extern const SavedKind ARENA_SAVED_KINDS[];
void arena_write_player(const Arrival *arrival, json_t *player);
void arena_read_player(SaveReader *reader, const json_t *player, Arrival *arrival);

// scripts.c
extern const luaL_Reg ARENA_FUNCTIONS[];
extern const char *const ARENA_ACTION_NAMES[];
bool arena_is_scriptable(const LevelObject *object);
int arena_push_event(lua_State *lua, const Event *event);
