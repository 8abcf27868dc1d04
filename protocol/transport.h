// Links that carry unreliable, unordered packets. ENet provides them in the programs, and a
// virtual network in tests. Whatever must arrive is asked for again by the layers above.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/system/address.h"
#include "shared/system/clock.h"

// The most that ENet sends unfragmented in a datagram of DATAGRAM_SIZE_MAX bytes.
enum { PACKET_SIZE_MAX = 1124 };
// A call to receive() gives up after this long, so that a flood of garbage cannot hold the caller.
#define SIFTING_MAX_US (4 * MILLISECOND_US)

// The low 16 bits are a slot. The high 16 count the slot's uses, so that a late event for a closed
// link cannot match the slot's next link.
typedef uint32_t LinkId;
enum { NO_LINK = 0 };
static inline uint16_t link_slot(LinkId link) { return (uint16_t)link; }
static inline LinkId link_id(uint16_t slot, uint32_t use) {
    return (use % 0xffff + 1) << 16 | slot;
}

// On a listener, the data of NET_CONNECTED is the caller's Address.
typedef enum { NET_CONNECTED, NET_PACKET, NET_CLOSED } NetEventKind;

typedef struct {
    int64_t time_us; // When it was taken from the network.
    NetEventKind kind;
    LinkId link;
    uint16_t size;
    uint8_t data[PACKET_SIZE_MAX];
} NetEvent;

static inline size_t net_event_size(const NetEvent *event) {
    return offsetof(NetEvent, data) + event->size;
}

// A link that is unknown or closed is ignored everywhere.
typedef struct Transport Transport;
struct Transport {
    // For clients, which name their own links. A failure looks like no answer.
    void (*connect)(Transport *transport, LinkId link, Address address);
    // Tells the other end nothing: a disconnect would make ENet drop our last packets unread.
    void (*close)(Transport *transport, LinkId link);
    void (*send)(Transport *transport, LinkId link, const uint8_t *data, size_t size);
    void (*flush)(Transport *transport);
    bool (*receive)(Transport *transport, NetEvent *event);
    // Sleeps until the deadline, or until there may be something to receive.
    void (*wait)(Transport *transport, int64_t deadline_us);
    void (*destroy)(Transport *transport);
};

// When the server or the client wants its next pass.
typedef struct {
    int64_t at_us;
    bool on_packet; // Or sooner, if one comes.
} Wake;

static inline void transport_sleep(Transport *transport, Clock *clock, Wake wake) {
    if (wake.on_packet)
        transport->wait(transport, wake.at_us);
    else
        clock->sleep_until(clock, wake.at_us);
}
