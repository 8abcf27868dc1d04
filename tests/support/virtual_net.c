#include "tests/support/virtual_net.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "shared/base/util.h"

enum { DIALER, LISTENER };
enum { INBOX_SIZE = 1 << 20, SOCKET_DATAGRAMS = 630 }; // A default socket buffer's worth.
#define LINK_TIMEOUT_US (12 * SECOND_US)

static int64_t to_local_us(const VirtualClock *clock, int64_t net_us) {
    return clock->offset_us + net_us + llround((double)net_us * clock->drift);
}

int64_t virtual_clock_to_net_us(const VirtualClock *clock, int64_t local_us) {
    if (local_us >= NEVER_US) return NEVER_US;
    return llround((double)(local_us - clock->offset_us) / (1 + clock->drift)) + 1;
}

static int64_t now_us(Clock *base) {
    const VirtualClock *clock = (VirtualClock *)base;
    return to_local_us(clock, MAX(clock->net->now_us, clock->busy_until_us));
}

static void sleep_until(Clock *base, int64_t deadline_us) {
    VirtualClock *clock = (VirtualClock *)base;
    clock->busy_until_us = virtual_clock_to_net_us(clock, deadline_us);
}

VirtualClock virtual_clock(const VirtualNet *net, int64_t offset_us, double drift) {
    return (VirtualClock){{.now_us = now_us, .sleep_until = sleep_until}, net, offset_us, drift, 0};
}

static bool is_frozen(const Endpoint *end) { return end->net->now_us < end->frozen_until_us; }
static bool is_cut(const Endpoint *end) { return end->net->now_us < end->cut_until_us; }

static bool carries(const VirtualLink *link) {
    return link->ends[DIALER] && link->ends[LISTENER] && !link->severed &&
           !is_cut(link->ends[DIALER]) && !is_cut(link->ends[LISTENER]);
}

static bool fits(const Endpoint *end, size_t size) {
    return end->net->now_us >= end->narrow_until_us ||
           size + PACKET_HEADERS_BYTES <= end->mtu_bytes;
}

static void deliver(Endpoint *to, NetEventKind kind, LinkId link, const uint8_t *data,
                    size_t size) {
    if (kind == NET_PACKET && is_frozen(to) && ++to->inbox_count > SOCKET_DATAGRAMS) return;
    NetEvent event;
    event.time_us = to_local_us(to->clock, MAX(to->net->now_us, to->frozen_until_us));
    event.kind = kind;
    event.link = link;
    event.size = (uint16_t)size;
    if (size > 0) memcpy(event.data, data, size);
    event_queue_push(&to->inbox, &event);
    to->received_bytes += size;
}

static VirtualLink *find_link(const Endpoint *end, LinkId id, LinkId mask) {
    const int side = end->port != 0;
    for (VirtualLink *link = end->net->links; link < end->net->links + end->net->link_count; link++)
        if (link->ends[side] == end && ((link->ids[side] ^ id) & mask) == 0) return link;
    return NULL;
}

static void close_end(VirtualNet *net, VirtualLink *link, int side) {
    link->ends[side] = NULL;
    if (!link->ends[!side]) *link = net->links[--net->link_count];
}

static void close_link(Transport *transport, LinkId id) {
    Endpoint *end = (Endpoint *)transport;
    VirtualLink *link = find_link(end, id, UINT32_MAX);
    if (link) close_end(end->net, link, end->port != 0);
}

static void connect_link(Transport *transport, LinkId id, Address address) {
    Endpoint *end = (Endpoint *)transport, *listener = NULL;
    VirtualNet *net = end->net;
    VirtualLink *replaced = find_link(end, id, UINT16_MAX);
    if (replaced) close_end(net, replaced, DIALER);
    for (size_t i = 0; i < LISTENERS_MAX; i++)
        if (net->listeners[i] && net->listeners[i]->port == address.port)
            listener = net->listeners[i];
    if (!listener || is_frozen(listener) || is_cut(listener) || is_cut(end)) return;
    if (address.port == net->moved.port && !address_equal(address, net->moved)) return;
    uint16_t slot = 0;
    while (slot < listener->link_count && find_link(listener, slot, UINT16_MAX))
        slot++;
    if (slot == listener->link_count) return;

    assert(net->link_count < VIRTUAL_LINKS_MAX);
    const LinkId accepted = link_id(slot, listener->accepted_count++);
    net->links[net->link_count++] =
        (VirtualLink){{end, listener}, {id, accepted}, {net->now_us, net->now_us}, false};
    deliver(end, NET_CONNECTED, id, NULL, 0);
    deliver(listener, NET_CONNECTED, accepted, (const uint8_t *)&end->address, sizeof end->address);
}

static void send_packet(Transport *transport, LinkId id, const uint8_t *data, size_t size) {
    Endpoint *end = (Endpoint *)transport;
    const VirtualLink *link = find_link(end, id, UINT32_MAX);
    const int other = end->port == 0;
    const char *word = end->net->watchword;
    end->net->sightings += word && memmem(data, size, word, strlen(word));
    if (link && carries(link) && fits(end, size) && fits(link->ends[other], size))
        deliver(link->ends[other], NET_PACKET, link->ids[other], data, size);
}

static void flush(Transport *transport) { (void)transport; }

static bool receive(Transport *transport, NetEvent *event) {
    Endpoint *end = (Endpoint *)transport;
    end->inbox_count = 0;
    return event_queue_pop(&end->inbox, event);
}

static void note_wait(Transport *transport, int64_t deadline_us) {
    ((Endpoint *)transport)->wait_until_us = deadline_us;
}

static void destroy(Transport *transport) {
    Endpoint *end = (Endpoint *)transport;
    for (VirtualLink *link; (link = find_link(end, NO_LINK, 0));)
        close_end(end->net, link, end->port != 0);
    for (size_t i = 0; i < LISTENERS_MAX; i++)
        if (end->net->listeners[i] == end) end->net->listeners[i] = NULL;
    event_queue_destroy(&end->inbox);
    memory_free(end);
}

Endpoint *endpoint_create(VirtualNet *net, VirtualClock *clock, uint16_t port,
                          uint16_t link_count) {
    Endpoint *end = NEW(Endpoint, 1);
    *end = (Endpoint){
        .base = {connect_link, close_link, send_packet, flush, receive, note_wait, destroy},
        .net = net,
        .clock = clock,
        .port = port,
        .address = {.ip = IPV4_LOOPBACK},
        .link_count = link_count,
        .inbox = event_queue_create(INBOX_SIZE)};
    for (size_t i = 0; port != 0 && i < LISTENERS_MAX; i++) {
        if (net->listeners[i]) continue;
        net->listeners[i] = end;
        break;
    }
    return end;
}

void endpoint_set_mtu(Endpoint *endpoint, size_t mtu_bytes, int64_t until_us) {
    endpoint->mtu_bytes = mtu_bytes;
    endpoint->narrow_until_us = until_us;
}

void endpoint_change_address(Endpoint *endpoint) {
    VirtualNet *net = endpoint->net;
    for (VirtualLink *link = net->links; link < net->links + net->link_count; link++)
        link->severed |= link->ends[DIALER] == endpoint;
}

void virtual_net_move(VirtualNet *net, uint16_t port) {
    net->moved =
        (Address){.ip = IPV4(192, 0, 2, (uint8_t)(net->moved.ip.bytes[15] + 1)), .port = port};
    for (VirtualLink *link = net->links; link < net->links + net->link_count; link++)
        link->severed |= link->ends[LISTENER] && link->ends[LISTENER]->port == port;
}

void virtual_net_time_out_links(VirtualNet *net) {
    for (size_t i = net->link_count; i-- > 0;) {
        VirtualLink *link = &net->links[i];
        for (int side = DIALER; side <= LISTENER; side++) {
            Endpoint *end = link->ends[side];
            if (!end || is_frozen(end)) continue;
            if (carries(link) && !is_frozen(link->ends[!side]))
                link->answered_us[!side] = net->now_us;
            if (net->now_us - link->answered_us[!side] <= LINK_TIMEOUT_US) continue;
            deliver(end, NET_CLOSED, link->ids[side], NULL, 0);
            close_end(net, link, side);
            break;
        }
    }
}
