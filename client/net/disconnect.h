// Leaving a game on purpose, so that the server frees the seats even if the link has gone quiet.
#pragma once

#include "client/state.h"

void disconnect_begin(Client *client); // Ends the game at once.
bool disconnect_tick(Client *client);  // True while a Quit is still on its way.
