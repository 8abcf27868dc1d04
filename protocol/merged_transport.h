// Presents two listening transports as one, whose links share a single range of slots.
#pragma once

#include "protocol/transport.h"

// Each of the two has `link_count` links, and must outlive the result. The result has neither
// connect() nor wait(): its user waits on the descriptors of the two.
Transport *merged_transport_create(Transport *first, Transport *second, uint16_t link_count);
