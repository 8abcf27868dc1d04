// Leaving a game on purpose, so that the server frees the seats even if the link has gone quiet.
#pragma once

#include "client/net/local_players.h"

void disconnect_begin(LocalPlayers *players, uint64_t run_id, uint32_t newest_tick);
// Call it only outside a game. True while a Quit is still on its way.
bool disconnect_tick(LocalPlayers *players, int64_t now_us, int64_t elapsed_us);
