// Checks datagrams before ENet parses them, to keep out those that would waste memory or time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `slot` gets the peer that the datagram names: ENET_PROTOCOL_MAXIMUM_PEER_ID for a connect.
bool enet_filter_passes(const uint8_t *data, size_t size, uint16_t *slot);
