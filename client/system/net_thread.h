// The network thread. Whenever the main thread is busy or stalled, this one keeps answering ENet
// and queues what arrives. So a stalled client stays connected, and its packets pile up here in
// order.
#pragma once

#include "protocol/transport.h"
#include "shared/stats/stats.h"

// The native client's transport: ENet behind a network thread, with `faults` simulated.
Transport *net_thread_dial(Clock *clock, uint16_t link_count, const LinkFaults *faults,
                           uint64_t seed, Error *error);

// Owns `inner`, which from now on is touched only under a lock.
Transport *net_thread_wrap(Transport *inner, int64_t period_us);
// Adds `faults` to the link, as net_sim_wrap() does. The main thread may change them at any time.
// They must outlive the transport.
void net_thread_simulate(Transport *transport, Clock *clock, const LinkFaults *faults,
                         uint64_t seed);
// The thread adds its work to the trace of `stats` and beats the heartbeat of its freeze detector,
// until this is called again with NULL. `period_us` must be at most HEARTBEAT_PERIOD_MAX_US.
void net_thread_set_stats(Transport *transport, Stats *stats);
