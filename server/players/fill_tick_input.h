// Each tick, compares who holds each seat with what the world knows. The differences become the
// frame's commands, so one that does not fit is simply found again on the next tick.
#pragma once

#include "server/players/seats.h"

// Starts the next frame: those commands, and every seat's input.
void seats_fill_tick_input(Seats *seats, TickInput *tick_input);
