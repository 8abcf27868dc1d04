// An IPv4 address and a port.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"

typedef struct {
    uint32_t ipv4; // In network order.
    uint16_t port;
} Address;

static inline bool address_is_loopback(Address address) {
    return *(const uint8_t *)&address.ipv4 == 127;
}

typedef struct {
    char text[24];
} AddressText;

bool address_resolve(const char *host, uint16_t port, Address *address, Error *error); // May block.
AddressText address_host_text(Address address);
