// Answers a playing client's Ping. A Ping says whether the client wants a seat and what it has
// loaded, and a Pong says all that the client must know. Each carries the whole of that state every
// time, so neither has to be sent reliably.
#pragma once

#include "server/net/peers.h"

// Gives the client the seat or the spectator's place that it asks for, if it can, and replies. The
// caller fills in the fields of `pong` that are the same for everyone: maps, chat_serial, saving.
void pong_answer_ping(Peers *peers, Peer *peer, const Ping *ping, Pong pong, int64_t now_us);
