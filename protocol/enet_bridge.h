// An ENet host on a UdpSocket, which gives it IPv6, batched system calls and replies from the right
// address. ENet knows only IPv4, so the address that it sees is an index into a table of paths.
#pragma once

#include <enet/enet.h>

#include "shared/system/udp.h"

typedef struct EnetBridge EnetBridge;

// Stands for enet_initialize(). The first call must come before any other use of ENet.
bool enet_bridge_initialize(void);

// Both return NULL on failure, with the cause in errno. See udp_listen() for `address`.
EnetBridge *enet_bridge_listen(Address *address, size_t peer_count);
EnetBridge *enet_bridge_dial(Address server); // Its one peer has begun to connect.
void enet_bridge_close(EnetBridge *bridge);   // Packets that it received must be destroyed first.

int enet_bridge_descriptor(const EnetBridge *bridge);
ENetHost *enet_bridge_host(const EnetBridge *bridge);
Address enet_bridge_peer_address(const EnetBridge *bridge, const ENetPeer *peer);

// Queues an unsequenced packet for the next flush.
void enet_bridge_send(EnetBridge *bridge, ENetPeer *peer, const uint8_t *data, size_t size);
// These stand for enet_host_service() and enet_host_flush(), which must not be called directly.
// Without `may_read`, ENet gets only the datagrams that have already been read from the system.
int enet_bridge_service(EnetBridge *bridge, ENetEvent *event, bool may_read);
void enet_bridge_flush(EnetBridge *bridge);
// Whether datagrams have been read from the system, but not yet by ENet. poll() cannot see those.
bool enet_bridge_has_unread(const EnetBridge *bridge);
