// What the server says of itself: to its host by `status`, and to anyone by a Query.
#pragma once

#include "server/net/peers.h"

void status_report(const Server *server);
void status_answer_query(const Server *server, Peer *peer, const Query *query);
