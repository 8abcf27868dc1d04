// The transport over ENet.
#pragma once

#include "protocol/transport.h"
#include "shared/base/error.h"

typedef struct {
    char text[24];
} AddressText;

bool address_resolve(const char *host, uint16_t port, Address *address, Error *error); // May block.
AddressText address_host_text(Address address);

// One socket for all links. Fills in the port if it was 0.
Transport *enet_transport_listen(Clock *clock, Address *address, uint16_t link_count, Error *error);
// A socket for each link, so that a fresh link also gets past a router that forgot the old one.
Transport *enet_transport_dial(Clock *clock, uint16_t link_count, Error *error);
