// Fresh connections to the game that is under way: after an outage, a server travel or a restart,
// and for each local player after the first. Each is a pending level, beside the old connection.
#pragma once

#include "client/state.h"

void reconnect_all(Client *client);                         // Even those whose connection works.
void reconnect_player(Client *client, LocalPlayer *player); // Starts the pending level.
// Gives the other local players client.name and a number, for their next connections.
void reconnect_name_other_players(Client *client);
void reconnect_tick(Client *client);
void reconnect_adopt_ready(Client *client); // Each takes the place of its player's connection.

// Waits for a server that is restarting. Any other reason puts the player out of the game, and
// ends the game for all of --count's players if this one never got in.
void reconnect_or_fail(Client *client, LocalPlayer *player, RefuseReason refusal,
                       const char *reason);
