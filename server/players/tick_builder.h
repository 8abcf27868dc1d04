// Turns the seats into a tick input. The seats say who should be playing, and the world says who
// is. Each difference between them becomes a command, such as TICK_JOIN or TICK_AWAY.
#pragma once

#include "server/players/seats.h"

// Starts the next tick input with every seat's input and those commands. A difference whose command
// does not fit is found again on the next tick.
void tick_builder_begin(Seats *seats, TickInput *tick_input);
