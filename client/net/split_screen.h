// A second local player: a connection and an identity of their own, in the first player's world.
#pragma once

#include "client/state.h"

static inline bool split_screen_is_on(const Client *client) {
    return client->player_count > client->desc.player_count;
}

// The players that are on screen are the first this many.
static inline uint8_t split_screen_viewport_count(const Client *client) {
    return split_screen_is_on(client) ? VIEWPORTS_MAX : 1;
}

bool split_screen_add_player(Client *client, Error *error);
// The newest viewport. It stays until the next clean-up.
void split_screen_close_viewport(Client *client);
// Frees the seat of a second player who left or was refused. False once no viewport is left.
bool split_screen_clean_up(Client *client);
