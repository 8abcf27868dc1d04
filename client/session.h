// Keeping the local players in their game through any outage, and leaving it.
#pragma once

#include "client/state.h"

void session_receive(Client *client);
// Fresh connections: for all players but the first, after a silence, and for a server travel.
void session_tick_pending_levels(Client *client);
void session_adopt_pending_levels(Client *client);
void session_keep_in_touch(Client *client); // Pings, and asks for what is missing.

// On the level that `pending` has loaded, in place of any game there was.
void session_begin_game(Client *client, PendingLevel *pending);
void session_reconnect(Client *client);
// As session_quit(), for good. Until session_tick_farewells() is false, Quit is still on its way.
void session_leave(Client *client);
bool session_tick_farewells(Client *client);
void session_quit(Client *client);             // Frees the seats.
void session_quit_player(LocalPlayer *player); // Frees one, and the game goes on.

void session_report_failure(Client *client, const char *what, const Destination *server,
                            const char *reason);
void session_give_up(Client *client);                  // For the failure that was reported.
void session_fail(Client *client, const char *reason); // Both.

// The seat whose holder, in the confirmed world, is this player; otherwise NO_SEAT.
uint16_t session_seat(const Client *client, const LocalPlayer *player);
