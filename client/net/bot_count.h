// Whether all the players that --count asks for are in the game.
#pragma once

#include "client/client.h"

// Each player needs file descriptors, and without them it would silently never connect.
bool bot_count_check_file_limit(int32_t count, Error *error);
// True while one of several players has neither joined nor been refused.
bool bot_count_is_joining(const Client *client);
// For the end of a run. Fails if a player is missing from the game that the client is in.
bool bot_count_check_joined(const Client *client, Error *error);
