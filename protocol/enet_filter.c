#include "protocol/enet_filter.h"

#include <assert.h>
#include <enet/enet.h>
#include <string.h>

#include "protocol/transport.h"
#include "shared/base/util.h"
#include "shared/system/udp.h"

// With a smaller MTU, ENet would cut packets into reliable fragments and queue them without bound.
enum { MTU_MIN = PACKET_SIZE_MAX + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment) };
static_assert((int)MTU_MIN <= DATAGRAM_SIZE_MAX, "ENet would fragment the largest packet");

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

bool enet_filter_passes(const uint8_t *data, size_t size, uint16_t *slot) {
    ENetProtocolHeader header;
    if (size < sizeof header) return false;
    memcpy(&header, data, sizeof header);
    const bool timed = ENET_NET_TO_HOST_16(header.peerID) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME;
    *slot = ENET_NET_TO_HOST_16(header.peerID) & ENET_PROTOCOL_MAXIMUM_PEER_ID;

    bool connecting = false;
    size_t at = timed ? sizeof header : offsetof(ENetProtocolHeader, sentTime);
    for (int count = 0; at < size; count++) {
        const uint8_t kind = data[at] & ENET_PROTOCOL_COMMAND_MASK;
        if (kind >= ENET_PROTOCOL_COMMAND_COUNT || count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS)
            return false;
        ENetProtocol command = {0};
        memcpy(&command, data + at, MIN(sizeof command, size - at));
        if (!is_ours(&command)) return false;
        connecting |= kind == ENET_PROTOCOL_COMMAND_CONNECT;
        at += enet_protocol_command_size(kind);
        if (kind == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED)
            at += ENET_NET_TO_HOST_16(command.sendUnsequenced.dataLength);
    }
    return at == size && connecting == (*slot == ENET_PROTOCOL_MAXIMUM_PEER_ID);
}
