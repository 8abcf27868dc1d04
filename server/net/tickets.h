// A player's score and kit, packed as they leave for another server and unpacked as they arrive.
// Which tickets are good is for server/border.h to say.
#pragma once

#include "server/net/peers.h"

void tickets_grant(Server *server, Peer *peer, const TicketAsk *ask);
// What it carries replaces whatever the player had here, so that nothing is doubled. False if it is
// no good, and they have been refused.
bool tickets_redeem(Server *server, Peer *peer, const Ticket *ticket);
