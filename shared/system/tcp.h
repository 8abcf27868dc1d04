// TCP sockets, for the web server. A failure leaves its cause in errno.
#pragma once

#include "shared/system/address.h"

// Returns a socket that never blocks, or -1. Fills in the port if it was 0.
int tcp_listen(Address *address);
// Returns -1 if nobody is calling. The socket sends small writes at once, buffers little, and fails
// once its peer has accepted no data for `patience_ms`.
int tcp_accept(int listener, uint32_t patience_ms, Address *caller);
