// What all sockets share: options, binding, waiting for several at once, and waking a waiter.
#pragma once

#include "shared/system/address.h"

void socket_option(int socket, int level, int option, int value);
// Sets `address` to the one that was bound, with its port if that was 0. A failure leaves its cause
// in errno.
bool socket_bind(int socket, int family, Address *address);

typedef struct SocketSet SocketSet;

SocketSet *socket_set_create(uint16_t capacity); // A failure leaves its cause in errno.
void socket_set_destroy(SocketSet *set);
// The socket stays in the set until it is closed.
void socket_set_add(SocketSet *set, int socket, uint16_t index);
// Fills in the indexes of the sockets that can be read, and returns how many. It never waits.
int socket_set_ready(SocketSet *set, uint16_t *indexes);
void socket_set_wait(const SocketSet *set, int64_t longest_us); // Until one can be read.
int socket_set_descriptor(const SocketSet *set);                // For app_sleep().

void descriptor_close(int descriptor); // It leaves errno as it is.

// A descriptor that is readable from wakeup_signal() until wakeup_clear(). -1 on failure.
int wakeup_create(void);
void wakeup_signal(int wakeup);
void wakeup_clear(int wakeup);
