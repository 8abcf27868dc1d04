// A playing client's heartbeat. Its Ping says what it wants and how far it has got, and our Pong
// all that it must know. Both are whole each time, so neither has to be reliable.
#pragma once

#include "server/net/peers.h"

void pong_answer_ping(Server *server, Peer *peer, const Ping *ping);
