// Sockets that are waited for together.
#pragma once

#include <stdint.h>

typedef struct SocketSet SocketSet;

SocketSet *socket_set_create(uint16_t capacity); // A failure leaves its cause in errno.
void socket_set_destroy(SocketSet *set);
// The socket stays in the set until it is closed.
void socket_set_add(SocketSet *set, int socket, uint16_t index);
// Fills in the indexes of the sockets that can be read, and returns how many. It never waits.
int socket_set_ready(SocketSet *set, uint16_t *indexes);
void socket_set_wait(const SocketSet *set, int64_t longest_us); // Until one can be read.
int socket_set_descriptor(const SocketSet *set);                // For app_sleep().
