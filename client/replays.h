// When the client shows the viewer in place of a game: a recording from a file, which it plays
// while it is disconnected, or a rewind, which it plays while the game stands still as in a stall.
#pragma once

#include "client/internal.h"

// replay, rewind, and the viewer's own commands.
bool replays_run_command(Client *client, CommandId id, const char *argument, Error *error);
void replays_tick(Client *client); // In place of the world tick, while there is a viewer.
