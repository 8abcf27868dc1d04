#include "protocol/enet_filter.h"

#include <string.h>

#include "protocol/transport.h"
#include "shared/base/util.h"
#include "shared/system/socket.h"

enum { PASS, SWALLOW };
// With a smaller MTU, ENet would cut packets into reliable fragments and queue them without bound.
enum { MTU_MIN = PACKET_SIZE_MAX + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment) };

// The filter allows no reliable, sequenced or fragmented packets. ENet buffers those, and counts
// neither an empty one nor a list of fragments against maximumWaitingData.
static bool is_ours(const ENetProtocol *command) {
    switch (command->header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_CONNECT:
        return ENET_NET_TO_HOST_32(command->connect.mtu) >= MTU_MIN;
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
        return ENET_NET_TO_HOST_32(command->verifyConnect.mtu) >= MTU_MIN;
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
        return true;
    default:
        return false;
    }
}

// When no slot is free, an address with no half-open connection takes one from an address that has
// several. The search is for two in a row, which finds any address that has most of them.
static void make_room(ENetHost *host) {
    ENetPeer *previous = NULL, *surplus = NULL;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) return;
        if (peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) continue;
        if (peer->address.host == host->receivedAddress.host) return;
        if (previous && previous->address.host == peer->address.host) surplus = peer;
        previous = peer;
    }
    if (surplus) enet_peer_reset(surplus);
}

static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    const uint8_t *data = host->receivedData;
    const size_t size = host->receivedDataLength;
    ENetProtocolHeader header;
    if (size < sizeof header) return SWALLOW;
    memcpy(&header, data, sizeof header);
    const bool timed = ENET_NET_TO_HOST_16(header.peerID) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME;

    bool connecting = false;
    size_t at = timed ? sizeof header : offsetof(ENetProtocolHeader, sentTime);
    for (int count = 0; at < size; count++) {
        const uint8_t kind = data[at] & ENET_PROTOCOL_COMMAND_MASK;
        if (kind >= ENET_PROTOCOL_COMMAND_COUNT || count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS)
            return SWALLOW;
        ENetProtocol command = {0};
        memcpy(&command, data + at, MIN(sizeof command, size - at));
        if (!is_ours(&command)) return SWALLOW;
        connecting |= kind == ENET_PROTOCOL_COMMAND_CONNECT;
        at += enet_protocol_command_size(kind);
        if (kind == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED)
            at += ENET_NET_TO_HOST_16(command.sendUnsequenced.dataLength);
    }
    if (at != size) return SWALLOW;
    if (connecting) make_room(host);
    return PASS;
}

void enet_filter_install(ENetHost *host) {
    host->intercept = intercept;
    // At an empty or an oversize datagram ENet stops reading, before it calls intercept().
    socket_drop_by_size(host->socket, ENET_PROTOCOL_MAXIMUM_MTU);
}
