#include "protocol/flow.h"

#include <math.h>

#include "shared/base/memory.h"
#include "shared/base/util.h"
#include "shared/system/clock.h"

enum { CHUNKS_PER_SECOND_MAX = 15450, BATCH_MIN_CHUNKS = 4, BACKOFFS_MAX = 4 };
#define BATCH_MIN_US (20 * MILLISECOND_US)  // Longer than either end's pass, which bunches chunks.
#define PASS_SLACK_US (25 * MILLISECOND_US) // The server may answer a tick late.
#define BURST_MIN_US (4 * MILLISECOND_US)
#define BURST_MAX_US (35 * MILLISECOND_US) // Long enough for 30 passes a second.
#define EASING_US (2 * MILLISECOND_US)     // A queue this long halves fast growth.
#define GROWTH_MIN (1.0 / 64)
#define LOSS_MARGIN 0.03
#define OWN_LOSS_MAX 0.4

typedef struct {
    double first_chunks, min_chunks;
    int64_t queue_us;     // The delay that the transfer may add to the link.
    double cut_share;     // Of what the link holds. Under 1, so that the queue drains.
    uint32_t wary_rounds; // Of the slowest growth, after a cut.
    double growth_max;    // Each round; 1 doubles the window.
    double added_chunks;  // Each round, whatever the window, which evens out the shares of rivals.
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
    uint32_t in_flight, in_flight_at_ask; // Now, and when the newest ask was made.
    uint32_t calm_rounds;                 // Since the last cut.
    int64_t cut_us;
    bool cut_to_least;

    int64_t now_us;
    double allowance_chunks; // Spreads the window over the round trip.

    int64_t rtt_us, base_rtt_us; // Smoothed, and with no queue.
    int64_t jitter_us;           // From one ChunkRequest to the next, which a queue hardly changes.
    int64_t sampled_ask_us, sampled_rtt_us;
    double own_loss;
    Tally batch, round;  // A few chunks, to see a queue early; a round trip, to judge losses.
    double batch_per_us; // Chunks, in the last whole batch.

    int64_t asked_us, answered_ask_us, heard_us; // The newest of each.
    int64_t lost_before_us;
    uint32_t silences; // Timeouts in a row.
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
                   .own_loss = MIN(loss, OWN_LOSS_MAX),
                   .round = tally_begin(now_us)};
    return flow;
}

void flow_destroy(Flow *flow) { memory_free(flow); }

static void cut_to(Flow *flow, double chunks, int64_t now_us) {
    flow->window_chunks =
        MAX(MIN(chunks, flow->window_chunks) * flow->tuning->cut_share, flow->tuning->min_chunks);
    flow->cut_to_least = flow->window_chunks <= flow->tuning->min_chunks;
    flow->growth = GROWTH_MIN;
    flow->calm_rounds = 0;
    flow->cut_us = now_us;
}

// The base is the shortest round trip seen, so a usual one is longer even with no queue.
static int64_t unqueued_rtt_us(const Flow *flow) {
    return flow->base_rtt_us + flow->jitter_us * 5 / 2;
}

// A congested link is never idle, so its delivery rate is its capacity.
static void cut_to_delivery(Flow *flow, double chunks_per_us, int64_t now_us) {
    cut_to(flow, chunks_per_us * (double)unqueued_rtt_us(flow) / (1 - flow->own_loss), now_us);
}

static void find_losses(Flow *flow) {
    // An ask is lost once it is overdue and a later one has been answered,
    const int64_t overdue_us = flow->now_us - flow->rtt_us - 3 * flow->jitter_us;
    flow->lost_before_us = MAX(flow->lost_before_us, MIN(flow->answered_ask_us, overdue_us));
    // or when the newest is overdue and nothing comes at all.
    const int64_t due_us = MAX(flow->asked_us + flow->rtt_us, flow->heard_us);
    const int64_t slack_us =
        (PASS_SLACK_US << MIN(flow->silences, BACKOFFS_MAX)) + 3 * flow->jitter_us;
    if (flow->in_flight == 0 || flow->now_us <= due_us + slack_us) return;
    flow->lost_before_us = flow->now_us;
    flow->silences++;
}

void flow_begin_pass(Flow *flow, FlowManner manner, int64_t now_us) {
    const int64_t elapsed_us = MIN(now_us - flow->now_us, BURST_MAX_US);
    flow->now_us = now_us;
    flow->tuning = &TUNINGS[manner];
    flow->growth = MIN(flow->growth, flow->tuning->growth_max);
    find_losses(flow);

    // A little faster than the window needs, so that it is the window that sets the rate.
    const int64_t spread_us = MIN(flow->rtt_us, unqueued_rtt_us(flow)) + 1;
    const double needed_per_us = flow->window_chunks / (double)spread_us;
    const double per_us = MIN((1.25 + flow->growth) * needed_per_us, CHUNKS_PER_SECOND_MAX / 1e6);
    // Never the whole window in one pass: the answer to a later ask is what shows a loss soonest.
    const double burst_chunks =
        1 + MIN(per_us * (double)MAX(elapsed_us, BURST_MIN_US), flow->window_chunks * 3 / 4);
    const double earned_chunks = flow->allowance_chunks + per_us * (double)elapsed_us;
    flow->allowance_chunks = MAX(flow->allowance_chunks, MIN(earned_chunks, burst_chunks));
}

bool flow_take_turn(Flow *flow) {
    // One silence is most likely a lost ChunkRequest. After more, only a few chunks probe the link.
    const double window_chunks =
        flow->silences > 1 ? flow->tuning->min_chunks : flow->window_chunks;
    if (flow->allowance_chunks < 1 || flow->in_flight + 1 > window_chunks) return false;
    flow->allowance_chunks--;
    flow->in_flight_at_ask = ++flow->in_flight;
    flow->asked_us = flow->now_us;
    return true;
}

bool flow_take_spare(Flow *flow, uint32_t chunks) {
    const bool idle = 2 * (flow->in_flight + chunks) <= flow->window_chunks;
    const bool unstrained = flow->growth >= 1 && flow->silences <= 1;
    if (!idle || !unstrained || flow->allowance_chunks < chunks) return false;
    flow->allowance_chunks -= chunks;
    return true;
}

bool flow_is_lost(const Flow *flow, int64_t asked_us) { return asked_us < flow->lost_before_us; }

void flow_end_turn(Flow *flow, TurnEnd end) {
    flow->in_flight--;
    if (end == TURN_DROPPED && flow->silences == 0) flow->round.dropped++;
}

// The quickest chunk of a batch waited for nothing but a standing queue.
static void end_batch(Flow *flow, int64_t now_us) {
    const Tally *batch = &flow->batch;
    // Fast growth comes in bursts, and a batch that spans a pause understates the link.
    const double before_per_us = flow->growth > 1 ? flow->batch_per_us : 0;
    flow->batch_per_us = tally_per_us(batch, now_us);
    const int64_t queue_us = batch->least_rtt_us - unqueued_rtt_us(flow);
    const bool since_cut = batch->began_us - batch->least_rtt_us > flow->cut_us;
    if (since_cut && queue_us > flow->tuning->queue_us) {
        // A delay that remains at the smallest window means that the route has changed.
        if (flow->cut_to_least && flow->calm_rounds <= 2) flow->base_rtt_us = batch->least_rtt_us;
        cut_to_delivery(flow, MAX(flow->batch_per_us, before_per_us), now_us);
    }
    flow->batch.arrived = 0;
}

static void end_round(Flow *flow, int64_t now_us) {
    const Tally *round = &flow->round;
    const double count = round->arrived + round->dropped;
    const double usual = count * flow->own_loss;
    // The faster the window grows, the more it loses when it outgrows the link.
    const double margin = count * LOSS_MARGIN * (1 + flow->growth);
    const bool lossy = round->dropped > usual + 2 * sqrt(usual + 1) + margin;
    // Losses come to light a round late, so those just after a cut are from before it.
    if (lossy && flow->calm_rounds > 1)
        cut_to_delivery(flow, MAX(tally_per_us(round, now_us), flow->batch_per_us), now_us);
    else if (++flow->calm_rounds > flow->tuning->wary_rounds)
        flow->growth = MIN(2 * flow->growth, flow->tuning->growth_max);
    if (count > 0)
        flow->own_loss += (MIN(round->dropped / count, OWN_LOSS_MAX) - flow->own_loss) / 8;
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

// Growth this fast outruns any cut, so it eases off at the first sign of a queue.
static double growth_at(const Flow *flow, int64_t rtt_us) {
    const int64_t queue_us = MAX(rtt_us - flow->base_rtt_us - flow->jitter_us, 0);
    return MAX(flow->growth / (1 + (double)queue_us / EASING_US), MIN(flow->growth, 1));
}

void flow_note_arrival(Flow *flow, int64_t rtt_us, int64_t arrived_us) {
    const int64_t asked_us = arrived_us - rtt_us;
    flow->answered_ask_us = MAX(flow->answered_ask_us, asked_us);
    flow->heard_us = arrived_us;
    flow->silences = 0;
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
