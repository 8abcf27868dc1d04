#include "client/system/net_thread.h"

#include "protocol/enet_transport.h"
#include "protocol/event_queue.h"
#include "protocol/net_sim.h"
#include "shared/system/thread.h"

#define PERIOD_US (20 * MILLISECOND_US)
// With simulated faults, the thread also releases delayed packets.
#define SIMULATING_PERIOD_US MILLISECOND_US

enum { EVENTS_PER_PUMP_MAX = 1 << 15 }; // So that a flood cannot keep the lock.

typedef struct {
    Transport base;
    Thread thread;
    int64_t period_us;
    bool draining; // The main thread is emptying the queue. Only it uses this.

    Mutex lock; // Guards all that follows.
    Condition stop_signal;
    Transport *inner;
    EventQueue queue;
    Stats *stats;
    bool main_pumped, stopping;

    const LinkFaults *wanted_faults; // The main thread's, or NULL. Only it reads them.
    LinkFaults faults;               // A copy, which the simulator reads on either thread.
    Clock *clock;
    uint64_t seed;
    bool simulating; // Whether `inner` has been wrapped in the simulator.
} NetThread;

static void pump(NetThread *self) {
    NetEvent event;
    for (int count = 0; count < EVENTS_PER_PUMP_MAX && self->inner->receive(self->inner, &event);
         count++)
        event_queue_push(&self->queue, &event);
}

// The network thread reads the socket only if the main thread has not since its last turn.
static void take_turn(NetThread *self) {
    Stats *stats = self->stats;
    Trace *trace = stats && stats->trace.recording ? &stats->trace : NULL;
    const int64_t began_us = stats ? stats_now_us(stats) : 0;
    if (stats) freeze_detector_beat(&stats->freezes, began_us);
    if (!self->main_pumped) pump(self);
    if (trace)
        trace_add(trace, THREAD_NETWORK, 0, self->main_pumped ? "stand by" : "pump", began_us,
                  clock_now_us(trace->clock));
    self->main_pumped = false;
}

static void *run(void *argument) {
    NetThread *self = argument;
    mutex_lock(&self->lock);
    while (!self->stopping) {
        take_turn(self);
        condition_wait(&self->stop_signal, &self->lock,
                       net_sim_is_needed(&self->faults) ? SIMULATING_PERIOD_US : self->period_us);
    }
    mutex_unlock(&self->lock);
    return NULL;
}

// The simulator allocates for each packet, so it is added only once faults are asked for.
static void follow_faults(NetThread *self) {
    self->faults = *self->wanted_faults;
    if (self->simulating || !net_sim_is_needed(&self->faults)) return;
    self->inner = net_sim_wrap(self->inner, self->clock, &self->faults, self->seed);
    self->simulating = true;
}

static NetThread *lock(Transport *transport) {
    NetThread *self = (NetThread *)transport;
    mutex_lock(&self->lock);
    if (self->wanted_faults) follow_faults(self);
    return self;
}

static void unlock(NetThread *self) { mutex_unlock(&self->lock); }

static void connect_link(Transport *transport, LinkId link, Address address) {
    NetThread *self = lock(transport);
    self->inner->connect(self->inner, link, address);
    unlock(self);
}

static void close_link(Transport *transport, LinkId link) {
    NetThread *self = lock(transport);
    self->inner->close(self->inner, link);
    unlock(self);
}

static void send_packet(Transport *transport, LinkId link, const uint8_t *data, size_t size) {
    NetThread *self = lock(transport);
    self->inner->send(self->inner, link, data, size);
    unlock(self);
}

static void flush(Transport *transport) {
    NetThread *self = lock(transport);
    self->inner->flush(self->inner);
    unlock(self);
}

// The main thread reads the socket itself, so that no packet waits for the network thread to be
// scheduled.
static bool receive(Transport *transport, NetEvent *event) {
    NetThread *self = lock(transport);
    if (!self->draining) pump(self);
    self->main_pumped = true;
    self->draining = event_queue_pop(&self->queue, event);
    unlock(self);
    return self->draining;
}

static void wait_for_packet(Transport *transport, int64_t deadline_us) {
    NetThread *self = lock(transport);
    if (self->queue.used == 0) self->inner->wait(self->inner, deadline_us);
    unlock(self);
}

static void destroy(Transport *transport) {
    NetThread *self = lock(transport);
    self->stopping = true;
    condition_signal(&self->stop_signal);
    unlock(self);
    thread_join(self->thread);
    self->inner->destroy(self->inner);
    event_queue_destroy(&self->queue);
    memory_free(self);
}

void net_thread_set_stats(Transport *transport, Stats *stats) {
    NetThread *self = lock(transport);
    if (self->stats) freeze_detector_stop(&self->stats->freezes);
    self->stats = stats;
    unlock(self);
}

void net_thread_simulate(Transport *transport, Clock *clock, const LinkFaults *faults,
                         uint64_t seed) {
    NetThread *self = lock(transport);
    self->wanted_faults = faults;
    self->clock = clock;
    self->seed = seed;
    unlock(self);
}

Transport *net_thread_wrap(Transport *inner, int64_t period_us) {
    NetThread *self = NEW(NetThread, 1);
    *self = (NetThread){
        .base = {connect_link, close_link, send_packet, flush, receive, wait_for_packet, destroy},
        .period_us = period_us,
        .lock = MUTEX_INITIALIZER,
        .stop_signal = CONDITION_INITIALIZER,
        .inner = inner,
        .queue = event_queue_create(STALL_QUEUE_SIZE),
    };
    self->thread = thread_start(run, self);
    return &self->base;
}

Transport *net_thread_dial(Clock *clock, uint16_t link_count, const LinkFaults *faults,
                           uint64_t seed, Error *error) {
    Transport *inner = enet_transport_dial(clock, link_count, error);
    if (!inner) return NULL;
    Transport *transport = net_thread_wrap(inner, PERIOD_US);
    net_thread_simulate(transport, clock, faults, seed);
    return transport;
}
