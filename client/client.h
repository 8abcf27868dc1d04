// The client's core: everything but the window. It has no globals and never sleeps, so one thread
// can run any number of clients. Read client_tick() first. Its main topics are:
//
//     state.h, lifecycle.c      the client's states, and the changes between them
//     catch_up/frame_skip.c     which passes draw a frame
//     catch_up/catch_up.c       running or skipping the ticks that a stall left behind
//     joined_game.c             the world tick: stepping the confirmed world, and sending inputs
//     travel/pending_level.c    the handshake and download that lead into a game
//     travel/client_travel.c    moving to another server
//     travel/map_change.c       server travel, seamless travel and committed map changes
#pragma once

#include "client/desc.h"
#include "client/net/local_players.h"
#include "client/state.h"

typedef struct Client Client;

Client *client_create(const ClientDesc *desc);
// Sends each player's Quit, and frees the client. Returns false if the client has ended in a
// failure, which it has already reported.
bool client_destroy(Client *client);

Wake client_tick(Client *client); // One pass of the main loop. Returns when the next is due.
// One pass of shutting down, in place of client_tick(). It gives each Quit time to reach the
// server, and returns false once there is nothing more to wait for.
bool client_wind_down(Client *client, Wake *wake);

bool client_running(const Client *client);
ClientState client_state(const Client *client);
bool client_is_banned(const Client *client); // Whether its latest failure was a ban.
const LocalPlayers *client_players(const Client *client);
Stats *client_stats(Client *client); // The network thread adds to these too.

// While held, console commands wait as they do before the first game is joined.
void client_hold_commands(Client *client, bool held);
void client_abort(Client *client, const char *reason); // Ends the game as a failure.
