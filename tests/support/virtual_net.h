// A perfect network and a clock for each program, in one process. It keeps those habits of ENet and
// the kernel that a stall runs into: links time out, and a stopped process's socket fills up.
#pragma once

#include "protocol/event_queue.h"

typedef struct VirtualNet VirtualNet;
typedef struct Endpoint Endpoint;

typedef struct {
    Clock base;
    const VirtualNet *net;
    int64_t offset_us;
    double drift;          // 0.01 runs 1% fast.
    int64_t busy_until_us; // In the network's time: sleeping in a pass moves only this clock.
} VirtualClock;

struct Endpoint {
    Transport base;
    VirtualNet *net;
    VirtualClock *clock;
    uint16_t port, link_count; // For a listener.
    Address address;           // For a dialer: what its listener is told.
    uint32_t accepted_count;
    EventQueue inbox;
    uint32_t inbox_count;
    int64_t frozen_until_us, cut_until_us;
    size_t mtu_bytes; // Until the time below, its path drops IP packets that are larger.
    int64_t narrow_until_us;
    int64_t wait_until_us; // What the last wait() asked for, by its own clock.
    uint64_t received_bytes;
};

typedef struct {
    Endpoint *ends[2]; // The dialer and the listener; NULL once that end has closed.
    LinkId ids[2];
    int64_t answered_us[2]; // When each end last could have acknowledged a ping.
    bool severed;
} VirtualLink;

enum { VIRTUAL_LINKS_MAX = 512, LISTENERS_MAX = 4 };

struct VirtualNet {
    int64_t now_us;
    Endpoint *listeners[LISTENERS_MAX];
    VirtualLink links[VIRTUAL_LINKS_MAX];
    size_t link_count;
    Address
        moved; // The listener on this port answers only at this address. See virtual_net_move().
    const char *watchword; // Counts the packets that carry it in clear.
    uint32_t sightings;
};

VirtualClock virtual_clock(const VirtualNet *net, int64_t offset_us, double drift);
int64_t virtual_clock_to_net_us(const VirtualClock *clock, int64_t local_us);

// With a port it listens there. Destroyed as a transport.
Endpoint *endpoint_create(VirtualNet *net, VirtualClock *clock, uint16_t port, uint16_t link_count);
// What IPv6, UDP and ENet add to a packet.
enum { PACKET_HEADERS_BYTES = 40 + 8 + 12 };
void endpoint_set_mtu(Endpoint *endpoint, size_t mtu_bytes, int64_t until_us);
void endpoint_change_address(Endpoint *endpoint); // Its links go dead; fresh ones work.
// The listener on `port` gets a new address. Its links go dead, and the old address is silent.
void virtual_net_move(VirtualNet *net, uint16_t port);
void virtual_net_time_out_links(VirtualNet *net);
