#include "protocol/net_sim.h"

#include <string.h>

#include "shared/base/memory.h"
#include "shared/base/random.h"

enum { IN_FLIGHT_MAX = 1 << 15 }; // More are lost, as at a router whose queue is full.
enum { HEADERS_SIZE = 38 };       // Of IP, UDP and ENet, which a bottleneck must carry too.

typedef struct Flight Flight;
struct Flight {
    Flight *earlier, *later;
    NetEvent event; // Its time is when it lands. Only the bytes that it uses are allocated.
};

// The packets in flight in one direction.
typedef struct {
    Flight *first, *last; // In order of landing.
    uint32_t count;
    bool losing;        // In a burst of losses.
    int64_t entered_us; // When the last packet reached the bottleneck.
    double backlog_us;  // How long after that the bottleneck's queue is empty.
} Lane;

typedef struct {
    Transport base;
    Transport *inner;
    Clock *clock;
    const LinkFaults *faults;
    Random random;
    Lane out, in;
    bool sweeping;
} NetSim;

static bool chance(NetSim *self, double share) {
    return (double)random_next(&self->random) < share * 0x1p32;
}

// With bursts this is a two-state chain whose long-run share of losses is still `loss`.
static bool loses(NetSim *self, Lane *lane) {
    const double loss = self->faults->loss, burst = self->faults->burst_packets;
    if (burst <= 1 || loss <= 0 || loss >= 1) return chance(self, loss);
    lane->losing = chance(self, lane->losing ? 1 - 1 / burst : loss / (1 - loss) / burst);
    return lane->losing;
}

static int64_t draw_delay_us(NetSim *self) {
    const int32_t jitter_us = (int32_t)self->faults->jitter_us;
    const int64_t delay_us =
        self->faults->delay_us + random_between(&self->random, -jitter_us, jitter_us);
    return MAX(delay_us, 0);
}

static void launch(Lane *lane, const NetEvent *event, int64_t delay_us) {
    if (lane->count == IN_FLIGHT_MAX) return;
    Flight *flight = memory_alloc(1, offsetof(Flight, event) + net_event_size(event));
    memcpy(&flight->event, event, net_event_size(event));
    const int64_t lands_us = flight->event.time_us += delay_us;
    Flight *earlier = lane->last;
    while (earlier && earlier->event.time_us > lands_us)
        earlier = earlier->earlier;
    flight->earlier = earlier;
    flight->later = earlier ? earlier->later : lane->first;
    *(earlier ? &earlier->later : &lane->first) = flight;
    *(flight->later ? &flight->later->earlier : &lane->last) = flight;
    lane->count++;
}

// Joins the bottleneck's queue, unless that is full. Only packets take up room there.
static bool enqueue(const LinkFaults *faults, Lane *lane, const NetEvent *event) {
    const int64_t drained_us = MAX(event->time_us - lane->entered_us, 0);
    lane->entered_us += drained_us;
    lane->backlog_us = MAX(lane->backlog_us - (double)drained_us, 0);
    if (event->kind != NET_PACKET || faults->rate_bits_per_s <= 0) return true;
    if (lane->backlog_us > (double)faults->queue_us) return false;
    lane->backlog_us += 8e6 * (event->size + HEADERS_SIZE) / faults->rate_bits_per_s;
    return true;
}

static void carry(NetSim *self, Lane *lane, const NetEvent *event) {
    if (event->kind != NET_CLOSED && loses(self, lane)) return;
    if (!enqueue(self->faults, lane, event)) return;
    // The connect was sent without delay, so its answer is delayed for both directions.
    const int64_t extra_us =
        (int64_t)lane->backlog_us + (event->kind == NET_CONNECTED ? draw_delay_us(self) : 0);
    launch(lane, event, draw_delay_us(self) + extra_us);
    if (event->kind == NET_PACKET && chance(self, self->faults->duplicate))
        launch(lane, event, draw_delay_us(self) + extra_us);
}

static int64_t next_landing_us(const Lane *lane) {
    return lane->first ? lane->first->event.time_us : NEVER_US;
}

static bool land(Lane *lane, int64_t now_us, NetEvent *event) {
    Flight *flight = lane->first;
    if (!flight || flight->event.time_us > now_us) return false;
    memcpy(event, &flight->event, net_event_size(&flight->event));
    lane->first = flight->later;
    *(lane->first ? &lane->first->earlier : &lane->last) = NULL;
    lane->count--;
    memory_free(flight);
    return true;
}

static void release(NetSim *self, int64_t now_us) {
    NetEvent event;
    while (land(&self->out, now_us, &event)) {
        if (event.kind == NET_PACKET) {
            self->inner->send(self->inner, event.link, event.data, event.size);
        } else {
            self->inner->flush(self->inner);
            self->inner->close(self->inner, event.link);
        }
    }
    self->inner->flush(self->inner);
}

static void flush(Transport *transport) {
    NetSim *self = (NetSim *)transport;
    release(self, clock_now_us(self->clock));
}

static void connect_link(Transport *transport, LinkId link, Address address) {
    Transport *inner = ((NetSim *)transport)->inner;
    inner->connect(inner, link, address);
}

// A close takes effect after the packets that are still in flight, as on a real network.
static void close_link(Transport *transport, LinkId link) {
    NetSim *self = (NetSim *)transport;
    const NetEvent event = {.time_us = clock_now_us(self->clock), .kind = NET_CLOSED, .link = link};
    launch(&self->out, &event,
           (int64_t)self->out.backlog_us + self->faults->delay_us + self->faults->jitter_us);
}

static void send_packet(Transport *transport, LinkId link, const uint8_t *data, size_t size) {
    NetSim *self = (NetSim *)transport;
    NetEvent event = {clock_now_us(self->clock), NET_PACKET, link, (uint16_t)size, {0}};
    memcpy(event.data, data, size);
    carry(self, &self->out, &event);
}

static bool receive(Transport *transport, NetEvent *event) {
    NetSim *self = (NetSim *)transport;
    if (!self->sweeping) {
        flush(transport);
        while (self->inner->receive(self->inner, event))
            carry(self, &self->in, event);
    }
    self->sweeping = land(&self->in, clock_now_us(self->clock), event);
    return self->sweeping;
}

static void wait_for_packet(Transport *transport, int64_t deadline_us) {
    NetSim *self = (NetSim *)transport;
    const int64_t landing_us = MIN(next_landing_us(&self->in), next_landing_us(&self->out));
    self->inner->wait(self->inner, MIN(deadline_us, landing_us));
}

static void destroy(Transport *transport) {
    NetSim *self = (NetSim *)transport;
    release(self, NEVER_US);
    for (NetEvent unread; land(&self->in, NEVER_US, &unread);)
        continue;
    self->inner->destroy(self->inner);
    memory_free(self);
}

bool net_sim_is_needed(const LinkFaults *faults) {
    return faults->delay_us > 0 || faults->jitter_us > 0 || faults->loss > 0 ||
           faults->duplicate > 0 || faults->rate_bits_per_s > 0;
}

Transport *net_sim_wrap(Transport *inner, Clock *clock, const LinkFaults *faults, uint64_t seed) {
    NetSim *self = NEW(NetSim, 1);
    *self = (NetSim){
        .base = {connect_link, close_link, send_packet, flush, receive, wait_for_packet, destroy},
        .inner = inner,
        .clock = clock,
        .faults = faults,
        .random = {seed},
    };
    return &self->base;
}
