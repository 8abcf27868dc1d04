// Sends each tick input to every playing client. Earlier ones are repeated with it, as many as that
// client's packet loss calls for. A client that has been silent for 3 s gets four ticks at a time.
#pragma once

#include "server/net/peers.h"

// Sends the tick input that the world has just stepped.
void broadcast_tick_input(Peers *peers, const TickLog *history);
