// This machine's network interfaces, and UDP broadcasts to the links that they are on. For IPv6,
// which has no broadcast, that means multicast to all nodes (ff02::1). Routers pass on neither.
#pragma once

#include <stddef.h>

#include "shared/system/address.h"

enum { INTERFACE_ADDRESSES_MAX = 64, LAN_DATAGRAM_SIZE_MAX = 512 };

typedef struct {
    Ip ip;
    uint8_t prefix_bits; // Of its subnet, out of IP_BITS.
    uint32_t interface;
    bool broadcasts; // Whether the interface can broadcast. Loopback and most tunnels cannot.
} InterfaceAddress;

typedef struct {
    uint8_t count;
    InterfaceAddress items[INTERFACE_ADDRESSES_MAX];
} InterfaceAddresses;

InterfaceAddresses lan_interface_addresses(void); // Of the interfaces that are up and connected.
AddressText machine_name(void);

typedef enum { LAN_LOOPBACK, LAN_IPV4, LAN_IPV6, LAN_KIND_COUNT } LanKind;

// A socket of each kind. One that is not open is -1.
typedef struct {
    int sockets[LAN_KIND_COUNT];
} LanSockets;

#define LAN_SOCKETS_CLOSED ((LanSockets){{-1, -1, -1}})

typedef struct {
    LanKind kind;
    Address sender;
    size_t size;
    uint8_t data[LAN_DATAGRAM_SIZE_MAX];
} LanDatagram;

// Opens a socket for broadcasts to `port`, of which every listener on this machine gets a copy. A
// failure leaves its cause in errno.
bool lan_listen(LanSockets *lan, LanKind kind, uint16_t port);
// Sends to `port` on this machine and on every link. It opens the sockets that answers come to.
void lan_broadcast(LanSockets *lan, uint16_t port, const uint8_t *data, size_t size);
bool lan_receive(const LanSockets *lan, LanDatagram *datagram); // It never waits.
// How long ago `latest`, the last datagram that lan_receive() gave, reached this machine.
int64_t lan_age_us(const LanSockets *lan, const LanDatagram *latest);
void lan_answer(const LanSockets *lan, const LanDatagram *request, const uint8_t *data,
                size_t size);
// Waits for a datagram. Returns false once another thread has called lan_interrupt().
bool lan_wait(const LanSockets *lan);
void lan_interrupt(const LanSockets *lan);
void lan_close(LanSockets *lan);
