// The transport over ENet.
#pragma once

#include "protocol/transport.h"
#include "shared/base/error.h"

// One socket for all links. Fills in the port if it was 0.
Transport *enet_transport_listen(Clock *clock, Address *address, uint16_t link_count, Error *error);
// For a caller that polls other descriptors too: the listener's socket, and the time at which it
// must be serviced even without packets. That time is NEVER_US while it has no connections.
int enet_transport_descriptor(const Transport *listener);
int64_t enet_transport_due_us(const Transport *listener);

// Opens a socket for each link, so that a new link works even if a NAT has dropped the old mapping.
Transport *enet_transport_dial(Clock *clock, uint16_t link_count, Error *error);
