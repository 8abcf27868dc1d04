// Where the client stands with a server. lifecycle.c makes every change of state.
#pragma once

#include <stdbool.h>

typedef enum {
    CLIENT_DISCONNECTED, // In the menu, at the start or after `disconnect`.
    CLIENT_FAILED,       // In the menu, with the reason why the last connection failed.
    CLIENT_CONNECTING,   // In no game. A client travel is under way.
    // From here on there is a JoinedGame. A client travel may run beside it.
    CLIENT_JOINING,          // The map is loaded. The snapshot or a seat has yet to come.
    CLIENT_ACTIVE,           // Playing or spectating, which includes stalls and map changes.
    CLIENT_AWAITING_RESTART, // The server has shut down, and said that it may come back.
} ClientState;

static inline bool client_state_is_idle(ClientState state) { return state < CLIENT_CONNECTING; }
static inline bool client_state_has_played(ClientState state) { return state >= CLIENT_ACTIVE; }
