// A player's score and kit, packed as they leave for another server and unpacked as they arrive.
// Which tickets are good is for server/travel/travel_tickets.h to say.
#pragma once

#include "server/net/peers.h"

void tickets_grant(Server *server, Peer *peer, const TicketAsk *ask);
// Gives the player what the ticket carries: see seats_redeem_ticket(). False if the ticket is not
// valid, and the player has been refused.
bool tickets_redeem(Server *server, Peer *peer, const Ticket *ticket);
