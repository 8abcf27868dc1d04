#include "protocol/enet_bridge.h"

#include <errno.h>

#include "protocol/enet_filter.h"
#include "shared/base/block_pool.h"
#include "shared/base/util.h"
#include "shared/system/socket_hook.h"
#include "shared/system/thread.h"

enum { PASS, SWALLOW };

struct EnetBridge {
    SocketHook hook;
    UdpSocket *udp;
    ENetHost *host;
    BlockPool pool; // ENet allocates three blocks for each packet that it sends or receives.
    bool listening, may_read;
    const UdpPath *arriving; // Of the datagram that ENet is reading.
    // An entry is in use while a peer has its index as address. There are as many as peers.
    UdpPath *paths;
};

// ENet's callbacks take no context, so they find the bridge through the calling thread's hook.
static EnetBridge *calling_bridge(void) { return (EnetBridge *)socket_hook_get(); }

static void *take_block(size_t size) {
    EnetBridge *bridge = calling_bridge();
    return block_pool_take(bridge ? &bridge->pool : NULL, ALLOCATOR_ENET, size);
}

static void give_block_back(void *block) { block_pool_give_back(ALLOCATOR_ENET, block); }

static void install_allocator(void) {
    const ENetCallbacks callbacks = {.malloc = take_block, .free = give_block_back};
    if (enet_initialize_with_callbacks(ENET_VERSION, &callbacks) == 0) enet_deinitialize();
}

// ENet keeps its callbacks in a global, which another thread may be reading, so it is set once.
bool enet_bridge_initialize(void) {
    static Once installed = ONCE_INITIALIZER;
    once_call(&installed, install_allocator);
    return enet_initialize() == 0;
}

static Datagram *queue_datagram(SocketHook *hook, uint32_t index) {
    EnetBridge *bridge = (EnetBridge *)hook;
    return udp_queue(bridge->udp, &bridge->paths[index]);
}

static size_t receive_datagram(SocketHook *hook, uint8_t *data, size_t capacity) {
    EnetBridge *bridge = (EnetBridge *)hook;
    if (!udp_has_unread(bridge->udp) && bridge->may_read)
        bridge->may_read = udp_read_batch(bridge->udp);
    const Datagram *datagram = udp_next(bridge->udp);
    if (!datagram) return 0;
    // A size of 0 would end ENet's reading. One byte is too short for the filter, which drops it.
    const size_t size = CLAMP(datagram->size, 1, capacity);
    memcpy(data, datagram->data, size);
    bridge->arriving = &datagram->path;
    return size;
}

Address enet_bridge_peer_address(const EnetBridge *bridge, const ENetPeer *peer) {
    return bridge->paths[peer->address.host].remote;
}

static bool is_from(const EnetBridge *bridge, const ENetPeer *peer) {
    const UdpPath *path = &bridge->paths[peer->address.host];
    return address_equal(path->remote, bridge->arriving->remote) &&
           ip_equal(path->local, bridge->arriving->local);
}

// When no slot is free, an address with no half-open connection takes one from an address that has
// several. The search is for two in a row, which finds any address that has most of them.
static void make_room(const EnetBridge *bridge) {
    const ENetHost *host = bridge->host;
    const Ip caller = ip_group(bridge->arriving->remote.ip);
    Ip previous = caller;
    ENetPeer *surplus = NULL;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) return;
        if (peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) continue;
        const Ip group = ip_group(enet_bridge_peer_address(bridge, peer).ip);
        if (ip_equal(group, caller)) return;
        if (ip_equal(group, previous)) surplus = peer;
        previous = group;
    }
    if (surplus) enet_peer_reset(surplus);
}

// A path keeps one index, because ENet recognises a repeated connect by its address.
static bool index_new_caller(EnetBridge *bridge) {
    ENetHost *host = bridge->host;
    bool used[ENET_PROTOCOL_MAXIMUM_PEER_ID + 1] = {0};
    for (const ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) continue;
        if (is_from(bridge, peer)) {
            host->receivedAddress = peer->address;
            return true;
        }
        used[peer->address.host] = true;
    }
    uint32_t index = 0;
    while (used[index])
        index++;
    if (index == host->peerCount) return false;
    bridge->paths[index] = *bridge->arriving;
    host->receivedAddress = (ENetAddress){.host = index};
    return true;
}

static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    EnetBridge *bridge = calling_bridge();
    uint16_t slot;
    if (!enet_filter_passes(host->receivedData, host->receivedDataLength, &slot)) return SWALLOW;
    if (slot == ENET_PROTOCOL_MAXIMUM_PEER_ID && bridge->listening) {
        make_room(bridge);
        return index_new_caller(bridge) ? PASS : SWALLOW;
    }
    if (slot >= host->peerCount || !is_from(bridge, &host->peers[slot])) return SWALLOW;
    host->receivedAddress = host->peers[slot].address;
    return PASS;
}

static EnetBridge *create(UdpSocket *udp, size_t peer_count, bool listening) {
    // No bandwidth figures: with them, ENet discards packets to keep within them.
    ENetHost *host = udp ? enet_host_create(NULL, peer_count, 1, 0, 0) : NULL;
    if (!host) {
        if (udp) udp_close(udp);
        return NULL;
    }
    // ENet's own socket is not needed. The hook recognises ENet's calls by the null descriptor.
    enet_socket_destroy(host->socket);
    host->socket = ENET_SOCKET_NULL;
    host->intercept = intercept;
    EnetBridge *bridge = NEW(EnetBridge, 1);
    *bridge = (EnetBridge){.hook = {ENET_SOCKET_NULL, queue_datagram, receive_datagram},
                           .udp = udp,
                           .host = host,
                           .listening = listening,
                           .paths = NEW(UdpPath, peer_count)};
    return bridge;
}

EnetBridge *enet_bridge_listen(Address *address, size_t peer_count) {
    EnetBridge *bridge = create(udp_listen(address), peer_count, true);
    if (!bridge || enet_bridge_service(bridge, &(ENetEvent){0}, false) == 0) return bridge;
    // This libenet's calls do not reach the hook, so the server would never hear a caller.
    enet_bridge_close(bridge);
    errno = ENOSYS;
    return NULL;
}

EnetBridge *enet_bridge_dial(Address server) {
    EnetBridge *bridge = create(udp_open_for(server.ip), 1, false);
    if (!bridge) return NULL;
    bridge->paths[0].remote = server;
    enet_host_connect(bridge->host, &(ENetAddress){.host = 0}, 1, 0);
    return bridge;
}

void enet_bridge_close(EnetBridge *bridge) {
    enet_host_destroy(bridge->host);
    udp_close(bridge->udp);
    block_pool_destroy(&bridge->pool, ALLOCATOR_ENET);
    memory_free(bridge->paths);
    memory_free(bridge);
}

int enet_bridge_descriptor(const EnetBridge *bridge) { return udp_descriptor(bridge->udp); }
ENetHost *enet_bridge_host(const EnetBridge *bridge) { return bridge->host; }

int enet_bridge_service(EnetBridge *bridge, ENetEvent *event, bool may_read) {
    bridge->may_read = may_read;
    socket_hook_set(&bridge->hook);
    const int result = enet_host_service(bridge->host, event, 0);
    socket_hook_set(NULL);
    udp_flush(bridge->udp);
    return result;
}

void enet_bridge_send(EnetBridge *bridge, ENetPeer *peer, const uint8_t *data, size_t size) {
    socket_hook_set(&bridge->hook);
    ENetPacket *packet = enet_packet_create(data, size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (enet_peer_send(peer, 0, packet) != 0) enet_packet_destroy(packet);
    socket_hook_set(NULL);
}

void enet_bridge_flush(EnetBridge *bridge) {
    socket_hook_set(&bridge->hook);
    enet_host_flush(bridge->host);
    socket_hook_set(NULL);
    udp_flush(bridge->udp);
}

bool enet_bridge_has_unread(const EnetBridge *bridge) { return udp_has_unread(bridge->udp); }
