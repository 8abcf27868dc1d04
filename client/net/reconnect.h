// Fresh connections to the game that is under way. Each is a pending level that runs beside the
// player's old connection, and whichever of the two works first is kept. A local player who has no
// connection yet gets their first one in the same way.
#pragma once

#include "client/net/local_players.h"

typedef struct {
    uint64_t run_id;      // Identifies the server's process that the client has joined.
    uint32_t newest_tick; // The newest tick that the server is known to have reached.
    bool awaiting_restart;
    bool newcomer; // The client has never got into a game, so it has no seat to wait for.
    int64_t now_us, elapsed_us;
} ReconnectPass;

// Reconnects every player, even one whose connection works.
void reconnect_all(LocalPlayers *players);
void reconnect_await_restart(LocalPlayers *players); // The server has said that it shuts down.
void reconnect_start(LocalPlayers *players, LocalPlayer *player, const ReconnectPass *pass);
// Starts, runs and drops the pending levels. Returns the first player whose attempt has failed, for
// the caller to deal with, or NULL.
LocalPlayer *reconnect_tick(LocalPlayers *players, const ReconnectPass *pass);
void reconnect_adopt(LocalPlayer *player); // Its ready pending level becomes its connection.
