// What the web server needs of the system: TCP sockets, a way to wake the main thread, and the
// name of this machine. A failure leaves its cause in errno.
#pragma once

#include "shared/system/address.h"

// Returns a socket that never blocks, or -1. Fills in the port if it was 0.
int tcp_listen(Address *address);
// Returns -1 if nobody is calling. The socket sends small writes at once, buffers little, and fails
// once its peer has accepted no data for `patience_ms`.
int tcp_accept(int listener, uint32_t patience_ms, Address *caller);
void descriptor_close(int descriptor);

// A descriptor that is readable from wakeup_signal() until wakeup_clear(). -1 on failure.
int wakeup_create(void);
void wakeup_signal(int wakeup);
void wakeup_clear(int wakeup);

AddressText machine_name(void);
