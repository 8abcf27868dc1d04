// What the arena adds to the server.
#include "games/arena/server/hooks.h"

const GameServer arena_server = {
    .game = &arena_game,
    .write_player = arena_write_player,
    .read_player = arena_read_player,
    .saved_kinds = ARENA_SAVED_KINDS,
    .functions = ARENA_FUNCTIONS,
    .action_names = ARENA_ACTION_NAMES,
    .is_scriptable = arena_is_scriptable,
    .push_event = arena_push_event,
};
