// The load generator of --count: one headless client with many local players, all of them bots. It
// uses the client through client.h, and the client knows nothing of it.
#pragma once

#include "client/client.h"

// Each player needs file descriptors, and without them it would silently never connect.
bool load_generator_check_file_limit(int32_t count, Error *error);
// Makes the client that `desc` describes one of client.count bots.
void load_generator_describe(ClientDesc *desc);
// One pass, in place of client_tick(). Console commands wait until all players have joined, and the
// game ends in failure if one of them is refused.
Wake load_generator_tick(Client *client);
// For the end of a run. Fails if a player is missing from the game that the client is in.
bool load_generator_check_joined(const Client *client, Error *error);
