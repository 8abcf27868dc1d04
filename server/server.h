// The dedicated server. It is handed a clock and a transport, and has no globals.
#pragma once

#include "server/desc.h"

uint16_t server_link_count(const Settings *settings); // How many links the transport must have.
// May take `first_map`, and leave it empty. The caller frees it either way.
Server *server_create(const ServerDesc *desc, CookedMap *first_map, Error *error);
// Call this before server_destroy() if the server may be started again. The next start then resumes
// the match, and the players wait for it unless the game is a local one.
void server_announce_restart(Server *server);
void server_destroy(Server *server); // Tells the players, and saves.

// Tick numbers have 32 bits, so a run must end before they wrap, after 827 days of play.
bool server_must_restart(const Server *server);
// Destroys the server, and returns a new run that carries on its match from tick 0. The players
// reconnect by themselves. After a failure, which returns NULL, the match is in its autosave.
Server *server_restart(Server *server, uint64_t seed, Error *error);

// One pass of the loop, which runs at most one tick. Returns when the next pass is due.
Wake server_tick(Server *server);
const World *server_world(const Server *server);
