// The transport over ENet.
#pragma once

#include "protocol/transport.h"
#include "shared/base/error.h"

// One socket for all links. Fills in the port if it was 0.
Transport *enet_transport_listen(Clock *clock, Address *address, uint16_t link_count, Error *error);
// For a caller that sleeps on more than a listener: what turns readable when it has packets, and
// when it must be asked for them even if it has none. That is never while nobody is calling.
int enet_transport_descriptor(const Transport *listener);
int64_t enet_transport_due_us(const Transport *listener);

// A socket for each link, so that a fresh link also gets past a router that forgot the old one.
Transport *enet_transport_dial(Clock *clock, uint16_t link_count, Error *error);
