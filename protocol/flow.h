// Congestion control for the bulk transfers on one link: how many chunks may be requested, and
// which requests are lost.
//
// At most a window of chunks is in flight. The window grows while the link shows no congestion, and
// is cut to what the link has just delivered when delay or loss rises. Delay is the main signal,
// because it rises before anything is lost. Steady loss is not treated as congestion.
#pragma once

#include "protocol/session.h"

enum { FLOW_WINDOW_MAX_CHUNKS = 4520 };

typedef enum {
    FLOW_EAGER,  // The player is waiting for the transfer.
    FLOW_GENTLE, // A game is being played on the same link.
} FlowManner;

typedef struct Flow Flow;

// The first estimates come from `rtt_us` and from the session's packet loss.
Flow *flow_create(FlowManner manner, int64_t rtt_us, const Session *session, int64_t now_us);
void flow_destroy(Flow *flow);

void flow_begin_pass(Flow *flow, FlowManner manner, int64_t now_us);
// Whether one more chunk may be requested. If so, it counts as in flight.
bool flow_begin_chunk(Flow *flow);
bool flow_is_lost(const Flow *flow, int64_t asked_us); // For an unanswered request.
// Whether the link has enough spare capacity to request this many chunks twice. The duplicates do
// not count as in flight.
bool flow_take_spare(Flow *flow, uint32_t chunks);

// How a chunk stops being in flight.
typedef enum {
    FLIGHT_ANSWERED,
    FLIGHT_DROPPED,   // Lost in a way that a full queue would explain.
    FLIGHT_CANCELLED, // Lost in some other way, or no longer needed.
} FlightEnd;
void flow_end_chunk(Flow *flow, FlightEnd end);

// Call it for every chunk that arrives, even a duplicate.
void flow_note_arrival(Flow *flow, int64_t rtt_us, int64_t arrived_us);
