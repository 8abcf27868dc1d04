#include "client/system/net_thread.h"

#include "protocol/event_queue.h"
#include "shared/system/thread.h"

enum { QUEUE_SIZE = 4 << 20 };          // Some ten minutes of a 64-player match.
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
        condition_wait(&self->stop_signal, &self->lock, self->period_us);
    }
    mutex_unlock(&self->lock);
    return NULL;
}

static NetThread *lock(Transport *transport) {
    NetThread *self = (NetThread *)transport;
    mutex_lock(&self->lock);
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

// The main thread reads the socket itself, so nothing waits for the other to be scheduled.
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

Transport *net_thread_wrap(Transport *inner, int64_t period_us) {
    NetThread *self = NEW(NetThread, 1);
    *self = (NetThread){
        .base = {connect_link, close_link, send_packet, flush, receive, wait_for_packet, destroy},
        .period_us = period_us,
        .lock = MUTEX_INITIALIZER,
        .stop_signal = CONDITION_INITIALIZER,
        .inner = inner,
        .queue = event_queue_create(QUEUE_SIZE),
    };
    self->thread = thread_start(run, self);
    return &self->base;
}
