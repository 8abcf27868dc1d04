// Getting the local players into a game, keeping them there through any outage, and leaving.
#pragma once

#include "client/state.h"

void session_receive(Client *client);
void session_tick_pending_levels(Client *client);
void session_load_pending_maps(Client *client);
void session_keep_in_touch(Client *client); // Pings, and asks for what is missing.

void session_reconnect(Client *client);
void session_leave(Client *client); // Frees the seats.
void session_fail(Client *client, const char *reason);

// The seat whose holder, in the confirmed world, is this player; otherwise NO_SEAT.
uint16_t session_seat(const Client *client, const LocalPlayer *player);
