// What ENet does not offer for UDP sockets.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/system/address.h"

bool udp_port_is_free(Ip ip, uint16_t port);

// Has the system drop datagrams that are empty, or larger than `size_max` bytes.
void socket_drop_by_size(int socket, uint32_t size_max);

// Sockets that are waited for together.
typedef struct SocketSet SocketSet;

SocketSet *socket_set_create(uint16_t capacity); // A failure leaves its cause in errno.
void socket_set_destroy(SocketSet *set);
// The socket stays in the set until it is closed, and no child process inherits it.
void socket_set_add(SocketSet *set, int socket, uint16_t index);
// Fills in the indexes of the sockets that can be read, and returns how many. It never waits.
int socket_set_ready(SocketSet *set, uint16_t *indexes);
void socket_set_wait(const SocketSet *set, int64_t longest_us); // Until one can be read.
int socket_set_descriptor(const SocketSet *set);                // For app_sleep().
