#include "protocol/flow.h"

#include <math.h>

#include "shared/base/memory.h"
#include "shared/base/util.h"
#include "shared/system/clock.h"

enum { CHUNKS_PER_SECOND_MAX = 15450, BATCH_MIN_CHUNKS = 4, BACKOFFS_MAX = 4 };
// Longer than a pass at either end, since passes bunch chunks together.
#define BATCH_MIN_US (20 * MILLISECOND_US)
#define PASS_SLACK_US (25 * MILLISECOND_US) // The server may answer a tick late.
#define BURST_MIN_US (4 * MILLISECOND_US)
#define BURST_MAX_US (35 * MILLISECOND_US) // Long enough for 30 passes a second.
#define EASING_US (2 * MILLISECOND_US)     // A queue this long halves fast growth.
#define GROWTH_MIN (1.0 / 64)
#define LOSS_MARGIN 0.03
#define RANDOM_LOSS_MAX 0.4

typedef struct {
    double first_chunks, min_chunks;
    int64_t queue_us; // The delay that the transfer may add to the link.
    // The share of the link's capacity that a cut keeps. Under 1, so that the queue drains.
    double cut_share;
    uint32_t slow_rounds; // Rounds of the slowest growth after a cut.
    double growth_max;    // Per round trip; 1 doubles the window.
    // Additive increase per round trip, so that competing flows get equal shares.
    double added_chunks;
} Tuning;

static const Tuning TUNINGS[] = {
    // A usual snapshot comes in one round trip, 200 kB in little over two, and 2 MB in under four.
    [FLOW_EAGER] = {36, 4, 25 * MILLISECOND_US, 0.9, 2, 12, 2},
    [FLOW_GENTLE] = {4, 2, 6 * MILLISECOND_US, 0.75, 8, 0.25, 0.25},
};

// Counts over a period of measurement.
typedef struct {
    int64_t began_us, least_rtt_us;
    uint32_t arrived, dropped;
} Tally;

struct Flow {
    const Tuning *tuning;
    double window_chunks, growth;
    uint32_t in_flight, in_flight_at_ask; // Now, and at the newest request.
    uint32_t rounds_since_cut;
    int64_t cut_us;
    bool cut_to_least;

    int64_t now_us;
    double allowance_chunks; // Spreads the window over the round trip.

    int64_t rtt_us, base_rtt_us; // The smoothed round-trip time, and the shortest seen.
    int64_t jitter_us; // The variation between successive requests, which a queue hardly affects.
    int64_t sampled_ask_us, sampled_rtt_us;
    double random_loss;
    // A batch is a few chunks, to detect a queue early. A round is a round trip, to judge losses.
    Tally batch, round;
    double batch_per_us; // The delivery rate of the last whole batch, in chunks.

    // The newest request, answered request and arrival.
    int64_t asked_us, answered_ask_us, heard_us;
    int64_t lost_before_us;
    uint32_t timeouts; // Timeouts in a row.
};

static Tally tally_begin(int64_t now_us) { return (Tally){now_us, NEVER_US, 0, 0}; }

static double tally_per_us(const Tally *tally, int64_t now_us) {
    return tally->arrived / (double)MAX(now_us - tally->began_us, 1);
}

Flow *flow_create(FlowManner manner, int64_t rtt_us, const Session *session, int64_t now_us) {
    const Tuning *tuning = &TUNINGS[manner];
    const double loss = encryption_loss(&session->encryption).percent / 100.0;
    Flow *flow = NEW(Flow, 1);
    *flow = (Flow){.tuning = tuning,
                   .window_chunks = tuning->first_chunks,
                   .growth = tuning->growth_max,
                   .now_us = now_us,
                   .allowance_chunks = tuning->first_chunks,
                   .rtt_us = rtt_us,
                   .base_rtt_us = NEVER_US,
                   .jitter_us = rtt_us / 16,
                   .random_loss = MIN(loss, RANDOM_LOSS_MAX),
                   .round = tally_begin(now_us)};
    return flow;
}

void flow_destroy(Flow *flow) { memory_free(flow); }

static void cut_to(Flow *flow, double chunks, int64_t now_us) {
    flow->window_chunks =
        MAX(MIN(chunks, flow->window_chunks) * flow->tuning->cut_share, flow->tuning->min_chunks);
    flow->cut_to_least = flow->window_chunks <= flow->tuning->min_chunks;
    flow->growth = GROWTH_MIN;
    flow->rounds_since_cut = 0;
    flow->cut_us = now_us;
}

// The base is the shortest round trip seen, so a usual one is longer even with no queue.
static int64_t unqueued_rtt_us(const Flow *flow) {
    return flow->base_rtt_us + flow->jitter_us * 5 / 2;
}

// A congested link is never idle, so its delivery rate is its capacity.
static void cut_to_delivery(Flow *flow, double chunks_per_us, int64_t now_us) {
    cut_to(flow, chunks_per_us * (double)unqueued_rtt_us(flow) / (1 - flow->random_loss), now_us);
}

static void find_losses(Flow *flow) {
    // A request is lost once it is overdue and a later one has been answered.
    const int64_t overdue_us = flow->now_us - flow->rtt_us - 3 * flow->jitter_us;
    flow->lost_before_us = MAX(flow->lost_before_us, MIN(flow->answered_ask_us, overdue_us));
    // All requests are lost once the newest is overdue and nothing is arriving.
    const int64_t due_us = MAX(flow->asked_us + flow->rtt_us, flow->heard_us);
    const int64_t slack_us =
        (PASS_SLACK_US << MIN(flow->timeouts, BACKOFFS_MAX)) + 3 * flow->jitter_us;
    if (flow->in_flight == 0 || flow->now_us <= due_us + slack_us) return;
    flow->lost_before_us = flow->now_us;
    flow->timeouts++;
}

void flow_begin_pass(Flow *flow, FlowManner manner, int64_t now_us) {
    const int64_t elapsed_us = MIN(now_us - flow->now_us, BURST_MAX_US);
    flow->now_us = now_us;
    flow->tuning = &TUNINGS[manner];
    flow->growth = MIN(flow->growth, flow->tuning->growth_max);
    find_losses(flow);

    // Pace a little faster than the window needs, so that the window is what limits the rate.
    const int64_t spread_us = MIN(flow->rtt_us, unqueued_rtt_us(flow)) + 1;
    const double needed_per_us = flow->window_chunks / (double)spread_us;
    const double per_us = MIN((1.25 + flow->growth) * needed_per_us, CHUNKS_PER_SECOND_MAX / 1e6);
    // Never request the whole window in one pass, because the answer to a later request is the
    // earliest sign of a loss.
    const double burst_chunks =
        1 + MIN(per_us * (double)MAX(elapsed_us, BURST_MIN_US), flow->window_chunks * 3 / 4);
    const double earned_chunks = flow->allowance_chunks + per_us * (double)elapsed_us;
    flow->allowance_chunks = MAX(flow->allowance_chunks, MIN(earned_chunks, burst_chunks));
}

bool flow_begin_chunk(Flow *flow) {
    // One timeout is most likely a lost ChunkRequest. After more, only a few chunks probe the link.
    const double window_chunks =
        flow->timeouts > 1 ? flow->tuning->min_chunks : flow->window_chunks;
    if (flow->allowance_chunks < 1 || flow->in_flight + 1 > window_chunks) return false;
    flow->allowance_chunks--;
    flow->in_flight_at_ask = ++flow->in_flight;
    flow->asked_us = flow->now_us;
    return true;
}

bool flow_take_spare(Flow *flow, uint32_t chunks) {
    const bool idle = 2 * (flow->in_flight + chunks) <= flow->window_chunks;
    const bool unstrained = flow->growth >= 1 && flow->timeouts <= 1;
    if (!idle || !unstrained || flow->allowance_chunks < chunks) return false;
    flow->allowance_chunks -= chunks;
    return true;
}

bool flow_is_lost(const Flow *flow, int64_t asked_us) { return asked_us < flow->lost_before_us; }

void flow_end_chunk(Flow *flow, FlightEnd end) {
    flow->in_flight--;
    if (end == FLIGHT_DROPPED && flow->timeouts == 0) flow->round.dropped++;
}

// The lowest round-trip time of a batch measures the standing queue.
static void end_batch(Flow *flow, int64_t now_us) {
    const Tally *batch = &flow->batch;
    // Fast growth sends in bursts, and a batch that spans a pause underestimates the link's rate.
    const double before_per_us = flow->growth > 1 ? flow->batch_per_us : 0;
    flow->batch_per_us = tally_per_us(batch, now_us);
    const int64_t queue_us = batch->least_rtt_us - unqueued_rtt_us(flow);
    const bool since_cut = batch->began_us - batch->least_rtt_us > flow->cut_us;
    if (since_cut && queue_us > flow->tuning->queue_us) {
        // A delay that remains at the smallest window means that the route has changed.
        if (flow->cut_to_least && flow->rounds_since_cut <= 2)
            flow->base_rtt_us = batch->least_rtt_us;
        cut_to_delivery(flow, MAX(flow->batch_per_us, before_per_us), now_us);
    }
    flow->batch.arrived = 0;
}

static void end_round(Flow *flow, int64_t now_us) {
    const Tally *round = &flow->round;
    const double count = round->arrived + round->dropped;
    const double usual = count * flow->random_loss;
    // The faster the window grows, the more it loses when it outgrows the link.
    const double margin = count * LOSS_MARGIN * (1 + flow->growth);
    const bool lossy = round->dropped > usual + 2 * sqrt(usual + 1) + margin;
    // Losses are detected a round late, so those just after a cut were caused before it.
    if (lossy && flow->rounds_since_cut > 1)
        cut_to_delivery(flow, MAX(tally_per_us(round, now_us), flow->batch_per_us), now_us);
    else if (++flow->rounds_since_cut > flow->tuning->slow_rounds)
        flow->growth = MIN(2 * flow->growth, flow->tuning->growth_max);
    if (count > 0)
        flow->random_loss += (MIN(round->dropped / count, RANDOM_LOSS_MAX) - flow->random_loss) / 8;
    flow->round = tally_begin(now_us);
}

static void measure_delay(Flow *flow, int64_t asked_us, int64_t rtt_us) {
    if (asked_us != flow->sampled_ask_us) {
        const int64_t step_us = flow->base_rtt_us == NEVER_US ? 0 : rtt_us - flow->sampled_rtt_us;
        flow->jitter_us += (MAX(step_us, -step_us) - flow->jitter_us) / 16;
        flow->sampled_ask_us = asked_us;
        flow->sampled_rtt_us = rtt_us;
    }
    flow->rtt_us += (rtt_us - flow->rtt_us) / 8;
    flow->base_rtt_us = MIN(flow->base_rtt_us, rtt_us);
}

// Fast growth would overshoot before a cut could act, so it slows at the first sign of a queue.
static double growth_at(const Flow *flow, int64_t rtt_us) {
    const int64_t queue_us = MAX(rtt_us - flow->base_rtt_us - flow->jitter_us, 0);
    return MAX(flow->growth / (1 + (double)queue_us / EASING_US), MIN(flow->growth, 1));
}

void flow_note_arrival(Flow *flow, int64_t rtt_us, int64_t arrived_us) {
    const int64_t asked_us = arrived_us - rtt_us;
    flow->answered_ask_us = MAX(flow->answered_ask_us, asked_us);
    flow->heard_us = arrived_us;
    flow->timeouts = 0;
    // A chunk that was delayed by a stall says little about the link.
    measure_delay(flow, asked_us, MIN(rtt_us, 2 * flow->rtt_us + SECOND_US / 4));

    Tally *batch = &flow->batch, *round = &flow->round;
    if (batch->arrived >= BATCH_MIN_CHUNKS && arrived_us - batch->began_us >= BATCH_MIN_US)
        end_batch(flow, arrived_us);
    if (batch->arrived == 0) *batch = tally_begin(arrived_us);
    batch->least_rtt_us = MIN(batch->least_rtt_us, rtt_us);
    batch->arrived++;
    if (asked_us >= round->began_us) end_round(flow, arrived_us);
    round->arrived++;

    // The window grows only while it is being used.
    const bool tried = flow->in_flight_at_ask * (1.5 + flow->growth) >= flow->window_chunks;
    if (!tried || asked_us < flow->cut_us) return;
    flow->window_chunks +=
        growth_at(flow, rtt_us) + flow->tuning->added_chunks / flow->window_chunks;
    flow->window_chunks = MIN(flow->window_chunks, FLOW_WINDOW_MAX_CHUNKS);
}
