// A UDP socket for IPv4 and IPv6 that sends and receives in batches, and that answers each caller
// from the address which that caller dialled. It never blocks.
#pragma once

#include <stddef.h>

#include "shared/system/address.h"

// With IPv6's and UDP's headers, this makes an IP packet of 1,200 bytes, which fits through
// tunnels.
enum { DATAGRAM_SIZE_MAX = 1200 - 40 - 8 };

// The addresses at the two ends of a datagram's path.
typedef struct {
    Address remote;
    Ip local; // Zero unless the socket listens on all addresses.
} UdpPath;

typedef struct {
    UdpPath path;
    size_t size;
    uint8_t data[DATAGRAM_SIZE_MAX];
} Datagram;

typedef struct UdpSocket UdpSocket;

// Both return NULL on failure, with the cause in errno. A listener fills in the port if it was 0.
// On a system with no IPv6, a listener that asks for :: gets 0.0.0.0.
UdpSocket *udp_listen(Address *address);
UdpSocket *udp_open_for(Ip remote);
void udp_close(UdpSocket *udp);
int udp_descriptor(const UdpSocket *udp);
bool udp_port_is_free(Ip ip, uint16_t port);

// Reads a batch from the system, in place of the previous one. Returns whether the batch is full,
// in which case more may be waiting. An oversize datagram arrives as an empty one.
bool udp_read_batch(UdpSocket *udp);
bool udp_has_unread(const UdpSocket *udp);
const Datagram *udp_next(UdpSocket *udp); // The batch's next datagram, or NULL.

// Returns an empty datagram for the caller to fill in. It is sent by udp_flush(), or sooner if the
// batch fills up. A datagram that the system refuses is lost, and does not hold up the others.
Datagram *udp_queue(UdpSocket *udp, const UdpPath *path);
void udp_flush(UdpSocket *udp);
