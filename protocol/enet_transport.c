#include "protocol/enet_transport.h"

#include <errno.h>
#include <string.h>

#include "protocol/enet_bridge.h"
#include "shared/base/memory.h"
#include "shared/system/socket.h"

enum {
    WAITING_BYTES_MAX = 512 << 10, // For each peer: more than one service call can read.
    DATAGRAMS_PER_SERVICE = 256,   // The most that ENet reads in one call.
    TIMEOUT_MIN_MS = 11000,        // From a ping that goes unanswered.
    TIMEOUT_MAX_MS = 19000,
    // ENet's pings and their acknowledgements are datagrams of their own, and only find dead links.
    LISTENER_PING_INTERVAL_MS = 2000,
    DIALLER_PING_INTERVAL_MS = 8000, // A client doubts a silent link long before ENet does.
};
#define UPKEEP_US (100 * MILLISECOND_US) // How often hosts with nothing to read are serviced.
#define HALF_OPEN_US (2 * SECOND_US)     // ENet would let a silent connect hold a slot for 31 s.
// With no slot free, as when a stalled server wakes to all the dials that clients gave up on.
#define HALF_OPEN_FULL_US (350 * MILLISECOND_US)

typedef struct {
    LinkId id;
    ENetPeer *peer;
    int64_t half_open_us; // When the connection became half open; 0 if it is not.
    uint32_t connect_id;  // Of the dial that is half open, whose slot may go to another.
} Link;

typedef struct {
    EnetBridge *bridge;
    ENetHost *enet; // The bridge's.
    bool unflushed;
} Host;

typedef struct {
    Transport base;
    Clock *clock;
    bool listening;
    uint32_t accepted_count;
    uint16_t link_count, host_count;
    Link *links;
    Host *hosts; // One, or one for each link.
    bool unflushed;
    int64_t upkeep_us;

    // A sweep visits the hosts that are ready, each until it has nothing more or the time is up.
    SocketSet *sockets;
    uint16_t *ready;
    int ready_count;
    bool sweeping, reading; // The latter while the present host's socket is worth another call.
    int64_t began_us; // SIFTING_MAX_US counts from here. NEVER_US stands for the next service call.
    int64_t serviced_us;
} EnetTransport;

static void add_host(EnetTransport *self, uint16_t index, EnetBridge *bridge) {
    ENetHost *host = enet_bridge_host(bridge);
    host->maximumPacketSize = PACKET_SIZE_MAX;
    host->maximumWaitingData = WAITING_BYTES_MAX;
    socket_set_add(self->sockets, enet_bridge_descriptor(bridge), index);
    self->hosts[index] = (Host){.bridge = bridge, .enet = host};
}

static Link *find_link(EnetTransport *self, LinkId id) {
    const uint16_t slot = link_slot(id);
    return id != NO_LINK && slot < self->link_count && self->links[slot].id == id
               ? &self->links[slot]
               : NULL;
}

static Host *host_of(EnetTransport *self, LinkId id) {
    return &self->hosts[self->listening ? 0 : link_slot(id)];
}

static void close_link(Transport *transport, LinkId id) {
    EnetTransport *self = (EnetTransport *)transport;
    Link *link = find_link(self, id);
    if (!link) return;
    Host *host = host_of(self, id);
    if (self->listening) {
        enet_peer_reset(link->peer);
    } else {
        enet_bridge_close(host->bridge);
        *host = (Host){0};
    }
    *link = (Link){0};
}

static void connect_link(Transport *transport, LinkId id, Address address) {
    EnetTransport *self = (EnetTransport *)transport;
    const uint16_t slot = link_slot(id);
    close_link(transport, self->links[slot].id);
    EnetBridge *bridge = enet_bridge_dial(address);
    if (!bridge) return;
    add_host(self, slot, bridge);
    self->links[slot] = (Link){.id = id, .peer = self->hosts[slot].enet->peers};
    self->hosts[slot].unflushed = self->unflushed = true;
}

static void send_packet(Transport *transport, LinkId id, const uint8_t *data, size_t size) {
    EnetTransport *self = (EnetTransport *)transport;
    const Link *link = find_link(self, id);
    if (!link) return;
    Host *host = host_of(self, id);
    enet_bridge_send(host->bridge, link->peer, data, size);
    host->unflushed = self->unflushed = true;
}

static void flush(Transport *transport) {
    EnetTransport *self = (EnetTransport *)transport;
    if (!self->unflushed) return;
    for (Host *host = self->hosts; host < self->hosts + self->host_count; host++) {
        if (host->unflushed) enet_bridge_flush(host->bridge);
        host->unflushed = false;
    }
    self->unflushed = false;
}

static uint16_t count_free_slots(const EnetTransport *self) {
    uint16_t count = 0;
    for (uint16_t slot = 0; slot < self->link_count; slot++)
        if (self->hosts[0].enet->peers[slot].state == ENET_PEER_STATE_DISCONNECTED) count++;
    return count;
}

static void drop_half_open(EnetTransport *self, int64_t now_us) {
    const int64_t limit_us = count_free_slots(self) > 0 ? HALF_OPEN_US : HALF_OPEN_FULL_US;
    for (uint16_t slot = 0; slot < self->link_count; slot++) {
        ENetPeer *peer = &self->hosts[0].enet->peers[slot];
        int64_t *since_us = &self->links[slot].half_open_us;
        if (peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
            *since_us = 0;
        } else if (*since_us == 0 || self->links[slot].connect_id != peer->connectID) {
            *since_us = now_us;
            self->links[slot].connect_id = peer->connectID;
        } else if (now_us - *since_us > limit_us) {
            enet_peer_reset(peer);
            *since_us = 0;
        }
    }
}

static void begin_sweep(EnetTransport *self) {
    const int64_t now_us = clock_now_us(self->clock);
    self->sweeping = self->reading = true;
    self->began_us = now_us;
    if (now_us < self->upkeep_us) {
        self->ready_count = socket_set_ready(self->sockets, self->ready);
        return;
    }
    self->upkeep_us = now_us + UPKEEP_US;
    if (self->listening) drop_half_open(self, now_us);
    for (uint16_t index = 0; index < self->host_count; index++)
        if (self->hosts[index].enet) self->ready[self->ready_count++] = index;
}

// A service call walks every peer slot, so it is made only when the socket may hold more.
static bool next_enet_event(EnetTransport *self, const Host *host, ENetEvent *event) {
    while (enet_host_check_events(host->enet, event) <= 0) {
        if (!self->reading && !enet_bridge_has_unread(host->bridge)) return false;
        if (self->began_us == NEVER_US) self->began_us = clock_now_us(self->clock);
        const enet_uint32 before = host->enet->totalReceivedPackets;
        const int result = enet_bridge_service(host->bridge, event, self->reading);
        self->serviced_us = clock_now_us(self->clock);
        // An error, a connect or a disconnect ends the reading early.
        const bool cut_short = result < 0 ||
                               (result > 0 && event->type != ENET_EVENT_TYPE_RECEIVE) ||
                               host->enet->totalReceivedPackets - before >= DATAGRAMS_PER_SERVICE;
        self->reading &= cut_short && self->serviced_us - self->began_us < SIFTING_MAX_US;
        if (result > 0) break;
    }
    return true;
}

static void configure(const EnetTransport *self, ENetPeer *peer) {
    // ENet packs several packets into one datagram, up to this size. Its connect still offers the
    // default, because other versions of the game would ignore a caller with a smaller one.
    peer->mtu = DATAGRAM_SIZE_MAX;
    // By default ENet silently discards unreliable packets whenever the round trip grows.
    enet_peer_throttle_configure(peer, 5000, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    enet_peer_timeout(peer, 0, TIMEOUT_MIN_MS, TIMEOUT_MAX_MS);
    enet_peer_ping_interval(peer,
                            self->listening ? LISTENER_PING_INTERVAL_MS : DIALLER_PING_INTERVAL_MS);
}

static bool translate(EnetTransport *self, uint16_t host, const ENetEvent *from, NetEvent *event) {
    const uint16_t slot = self->listening ? from->peer->incomingPeerID : host;
    Link *link = &self->links[slot];
    if (from->type == ENET_EVENT_TYPE_CONNECT) {
        if (self->listening)
            *link = (Link){.id = link_id(slot, self->accepted_count++), .peer = from->peer};
        configure(self, from->peer);
    }
    event->time_us = self->serviced_us;
    event->link = link->id;
    event->size = 0;
    event->kind = from->type == ENET_EVENT_TYPE_CONNECT ? NET_CONNECTED : NET_CLOSED;
    if (from->type == ENET_EVENT_TYPE_RECEIVE) {
        event->kind = NET_PACKET;
        event->size = (uint16_t)MIN(from->packet->dataLength, PACKET_SIZE_MAX);
        if (event->size > 0) memcpy(event->data, from->packet->data, event->size);
        enet_packet_destroy(from->packet);
    }
    if (event->kind == NET_CONNECTED && self->listening) {
        const Address caller = enet_bridge_peer_address(self->hosts[0].bridge, from->peer);
        memcpy(event->data, &caller, event->size = sizeof caller);
    }
    if (event->kind == NET_CLOSED) close_link(&self->base, event->link);
    return event->link != NO_LINK;
}

static bool receive(Transport *transport, NetEvent *event) {
    EnetTransport *self = (EnetTransport *)transport;
    if (!self->sweeping) begin_sweep(self);
    // A server bounds its own reading, and may go on with a sweep in its next pass.
    if (self->listening) self->began_us = NEVER_US;
    while (self->ready_count > 0) {
        const uint16_t index = self->ready[self->ready_count - 1];
        const Host *host = &self->hosts[index];
        ENetEvent from;
        if (host->enet && next_enet_event(self, host, &from)) {
            if (translate(self, index, &from, event)) return true;
        } else {
            self->ready_count--;
            self->reading = true;
        }
    }
    self->sweeping = false;
    return false;
}

static void wait_for_packet(Transport *transport, int64_t deadline_us) {
    EnetTransport *self = (EnetTransport *)transport;
    const int64_t wait_us = deadline_us - clock_now_us(self->clock);
    if (wait_us <= 0 || self->sweeping) return;
    socket_set_wait(self->sockets, wait_us);
}

static void destroy(Transport *transport) {
    EnetTransport *self = (EnetTransport *)transport;
    for (uint16_t index = 0; index < self->host_count; index++)
        if (self->hosts[index].enet) enet_bridge_close(self->hosts[index].bridge);
    socket_set_destroy(self->sockets);
    memory_free(self->ready);
    memory_free(self->hosts);
    memory_free(self->links);
    memory_free(self);
    enet_deinitialize();
}

static EnetTransport *create(Clock *clock, bool listening, uint16_t link_count, Error *error) {
    const uint16_t host_count = listening ? 1 : link_count;
    SocketSet *sockets = enet_bridge_initialize() ? socket_set_create(host_count) : NULL;
    if (!sockets) {
        error_format(error, "cannot start the network: %s", strerror(errno));
        return NULL;
    }
    EnetTransport *self = NEW(EnetTransport, 1);
    *self = (EnetTransport){
        .base = {connect_link, close_link, send_packet, flush, receive, wait_for_packet, destroy},
        .clock = clock,
        .listening = listening,
        .link_count = link_count,
        .host_count = host_count,
        .links = NEW(Link, link_count),
        .hosts = NEW(Host, host_count),
        .sockets = sockets,
        .ready = NEW(uint16_t, host_count),
    };
    return self;
}

Transport *enet_transport_listen(Clock *clock, Address *address, uint16_t link_count,
                                 Error *error) {
    EnetTransport *self = create(clock, true, link_count, error);
    if (!self) return NULL;
    EnetBridge *bridge = enet_bridge_listen(address, link_count);
    if (bridge) {
        add_host(self, 0, bridge);
        return &self->base;
    }
    const int cause = errno;
    error_format(error, "cannot listen on %s, UDP port %u: %s%s", address_host_text(*address).text,
                 address->port, strerror(cause),
                 cause == EADDRINUSE ? ". Stop what uses it, or choose another with --port" : "");
    destroy(&self->base);
    return NULL;
}

int enet_transport_descriptor(const Transport *listener) {
    return socket_set_descriptor(((const EnetTransport *)listener)->sockets);
}

int64_t enet_transport_due_us(const Transport *listener) {
    const EnetTransport *self = (const EnetTransport *)listener;
    if (self->sweeping) return 0;
    return count_free_slots(self) < self->link_count ? self->upkeep_us : NEVER_US;
}

Transport *enet_transport_dial(Clock *clock, uint16_t link_count, Error *error) {
    return (Transport *)create(clock, false, link_count, error);
}
