// Shows the viewer in place of a game. A recording from a file is played while the client is
// disconnected. A rewind is played while the game stands still, as in a stall.
#pragma once

#include "client/internal.h"

// Runs `replay`, `rewind` or one of the viewer's own commands.
bool replays_run_command(Client *client, CommandId id, const char *argument, Error *error);
void replays_tick(Client *client); // In place of the world tick, while there is a viewer.
