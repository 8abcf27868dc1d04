// What the server says about itself: to its host by `status`, and to anyone who sends a Query.
#pragma once

#include "server/net/peers.h"

void status_report(const Peers *peers, uint32_t late_ticks);
void status_answer_query(const World *world, const Settings *settings, Peer *peer,
                         const Query *query);
