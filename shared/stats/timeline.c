#include "shared/stats/timeline.h"

#include <string.h>

#include "shared/base/memory.h"
#include "shared/sim/tick_input.h"

#define SAMPLE_US (SECOND_US / TICKS_PER_SECOND)
#define STALL_MARGIN_US (500 * MILLISECOND_US)

enum {
    SAMPLES_MAX = 4096,         // The newer half is always one sample a tick.
    FATES_KEPT = 1 << 18,       // 73 minutes of ticks.
    BYTE_TOTALS_KEPT = 1 << 13, // As many ticks as a client can have waiting.
};

const char *const FATE_LABELS[FATE_COUNT] = {"waiting", "drawn", "run, not drawn",
                                             "never run (snapshot)"};

typedef struct {
    StallSummary summary;
    TimelinePlot plot;
} KeptStall;

struct Timeline {
    Trace *trace;
    bool running;
    TimelineSample now;
    TickFlow flow;
    uint32_t anchor_tick; // The server ran this tick at `anchor_us`.
    int64_t anchor_us;

    TimelineSample samples[SAMPLES_MAX]; // Oldest first.
    size_t sample_count;
    int64_t began_us;

    uint8_t fates[FATES_KEPT]; // A ring of TickFate, by tick, which is filled up to `fated_tick`.
    uint32_t fated_tick, drawn_tick;
    // Running totals of the bytes received: now, and when each tick was the newest.
    uint32_t total_bytes, total_bytes_at[BYTE_TOTALS_KEPT];

    KeptStall stalls[STALLS_KEPT]; // A ring.
    uint64_t stall_count;
    bool stall_is_open; // The newest stall's columns have yet to be kept.
};

Timeline *timeline_create(Trace *trace) {
    Timeline *timeline = NEW(Timeline, 1);
    timeline->trace = trace;
    return timeline;
}

void timeline_destroy(Timeline *timeline) { memory_free(timeline); }
bool timeline_is_running(const Timeline *timeline) { return timeline->running; }

TimelineSample timeline_now(const Timeline *timeline) {
    TimelineSample now = timeline->now;
    const int64_t since_ticks = (now.time_us - timeline->anchor_us) * TICKS_PER_SECOND / SECOND_US;
    now.server_tick = (uint32_t)MAX(timeline->anchor_tick + since_ticks, now.received_tick);
    if (timeline->flow == FLOW_STALLED) now.marks |= MARK_STALL;
    if (timeline->flow == FLOW_SILENT) now.marks |= MARK_SILENCE;
    if (timeline->flow == FLOW_BEHIND) now.marks |= MARK_CATCH_UP;
    return now;
}

// The fates of ticks

static TickFate fate_of(const Timeline *timeline, uint32_t tick) {
    return tick > timeline->fated_tick ? FATE_WAITING : timeline->fates[tick % FATES_KEPT];
}

static void set_fate(Timeline *timeline, uint32_t tick, TickFate fate) {
    while (timeline->fated_tick < tick)
        timeline->fates[++timeline->fated_tick % FATES_KEPT] = FATE_WAITING;
    timeline->fates[tick % FATES_KEPT] = (uint8_t)fate;
}

TickFate column_fate(const TimelineColumn *column) {
    TickFate commonest = column->newest_fate;
    for (TickFate fate = 0; fate < FATE_COUNT; fate++)
        if (column->fates[fate] > column->fates[commonest]) commonest = fate;
    return commonest;
}

// Plots

static TimelineSample merge(TimelineSample a, TimelineSample b) {
    TimelineSample merged = sample_behind_ticks(&a) > sample_behind_ticks(&b) ? a : b;
    merged.marks = a.marks | b.marks;
    return merged;
}

void column_merge(TimelineColumn *column, const TimelineColumn *next) {
    column->sample = merge(column->sample, next->sample);
    column->newest_fate = next->newest_fate;
    for (TickFate fate = 0; fate < FATE_COUNT; fate++)
        column->fates[fate] += next->fates[fate];
}

TimelineRange timeline_range(const TimelineColumn *columns, size_t count) {
    TimelineRange range = {0};
    for (size_t i = 0; i < count; i++) {
        const TimelineSample *sample = &columns[i].sample;
        if (range.last_tick == 0) range.first_tick = sample->simulated_tick;
        range.last_tick = MAX(range.last_tick, sample->server_tick);
        range.behind_max_ticks = MAX(range.behind_max_ticks, sample_behind_ticks(sample));
    }
    return range;
}

// The index of the first sample after `time_us`.
static size_t find_sample(const Timeline *timeline, int64_t time_us) {
    size_t low = 0, high = timeline->sample_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (timeline->samples[middle].time_us <= time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void timeline_plot(const Timeline *timeline, int64_t from_us, int64_t to_us,
                   TimelineColumn *columns, size_t count) {
    memset(columns, 0, count * sizeof *columns);
    const TimelineSample *samples = timeline->samples;
    size_t next = find_sample(timeline, from_us);
    for (size_t i = 0; i < count; i++) {
        const int64_t end_us = from_us + (to_us - from_us) * (int64_t)(i + 1) / (int64_t)count;
        const size_t first = next;
        while (next < timeline->sample_count && samples[next].time_us <= end_us)
            next++;
        if (next == 0) continue;
        if (first == timeline->sample_count && end_us > timeline->now.time_us) break;

        // A column that holds no sample repeats the one before it.
        TimelineColumn *column = &columns[i];
        column->sample = samples[next - 1];
        for (size_t at = first; at + 1 < next; at++)
            column->sample = merge(samples[at], column->sample);
        const uint32_t last_tick = samples[next - 1].server_tick;
        const uint32_t first_tick =
            first > 0 ? samples[first - 1].server_tick + 1 : samples->server_tick;
        column->newest_fate = fate_of(timeline, last_tick);
        for (int64_t tick = MAX(first_tick, (int64_t)timeline->fated_tick - FATES_KEPT + 1);
             tick <= last_tick; tick++)
            column->fates[fate_of(timeline, (uint32_t)tick)]++;
    }
}

// Plots up to the newest sample. The columns' edges fall on samples, so each column holds as many.
static void plot_since(const Timeline *timeline, int64_t from_us, TimelinePlot *plot) {
    plot->to_us = timeline->now.time_us / SAMPLE_US * SAMPLE_US;
    const int64_t samples = MAX(plot->to_us - MAX(from_us, timeline->began_us), 0) / SAMPLE_US + 1;
    const int64_t per_column = (samples + PLOT_COLUMNS_MAX - 1) / PLOT_COLUMNS_MAX;
    plot->column_count = (size_t)((samples + per_column - 1) / per_column);
    plot->from_us = plot->to_us - (int64_t)plot->column_count * per_column * SAMPLE_US;
    timeline_plot(timeline, plot->from_us, plot->to_us, plot->columns, plot->column_count);
}

void timeline_plot_game(const Timeline *timeline, TimelinePlot *plot) {
    plot->column_count = 0;
    if (timeline->sample_count > 0) plot_since(timeline, timeline->began_us, plot);
}

// Stalls

uint64_t timeline_stall_total(const Timeline *timeline, bool or_open) {
    return timeline->stall_count - (timeline->stall_is_open && !or_open);
}

size_t timeline_stall_count(const Timeline *timeline) {
    return (size_t)MIN(timeline->stall_count, STALLS_KEPT);
}

static const KeptStall *stall_at(const Timeline *timeline, size_t index) {
    const uint64_t oldest = timeline->stall_count - timeline_stall_count(timeline);
    return &timeline->stalls[(oldest + index) % STALLS_KEPT];
}

StallSummary timeline_stall(const Timeline *timeline, size_t index) {
    return stall_at(timeline, index)->summary;
}

void timeline_plot_stall(const Timeline *timeline, size_t index, TimelinePlot *plot) {
    const KeptStall *stall = stall_at(timeline, index);
    if (timeline->stall_is_open && index + 1 == timeline_stall_count(timeline))
        plot_since(timeline, stall->summary.began_us - STALL_MARGIN_US, plot);
    else
        *plot = stall->plot;
}

static KeptStall *newest_stall(Timeline *timeline) {
    return &timeline->stalls[(timeline->stall_count - 1) % STALLS_KEPT];
}

// The stall that the client has yet to recover from, or NULL.
static StallSummary *present_stall(Timeline *timeline) {
    return timeline->flow == FLOW_LIVE ? NULL : &newest_stall(timeline)->summary;
}

// Keeps the stall's columns, because its samples will be thinned as they age.
static void close_stall(Timeline *timeline) {
    KeptStall *stall = newest_stall(timeline);
    if (timeline->stall_is_open)
        plot_since(timeline, stall->summary.began_us - STALL_MARGIN_US, &stall->plot);
    timeline->stall_is_open = false;
}

static void follow_stall(Timeline *timeline) {
    StallSummary *stall = present_stall(timeline);
    if (!stall) return;
    const TimelineSample now = timeline_now(timeline);
    // A stopped process reads its packets all at once, and may run them before the next sample is
    // due. So the last sample is raised to a new peak.
    if (sample_waiting_ticks(&now) > stall->peak_ticks && timeline->sample_count > 0) {
        TimelineSample *last = &timeline->samples[timeline->sample_count - 1];
        last->received_tick = MAX(last->received_tick, MIN(now.received_tick, last->server_tick));
        last->waiting_bytes = now.waiting_bytes;
    }
    // While the server is silent its tick is a guess, so only what has arrived counts.
    stall->peak_ticks = MAX(stall->peak_ticks, sample_waiting_ticks(&now));
    stall->peak_bytes = MAX(stall->peak_bytes, now.waiting_bytes);
    if (timeline->flow != FLOW_BEHIND) stall->ended_us = now.time_us;
}

// A silence is noticed only after a while. It began when the last tick arrived.
static void backdate_silence(Timeline *timeline, StallSummary *stall) {
    stall->is_silence = true;
    TimelineSample *sample = timeline->samples + timeline->sample_count;
    while (sample > timeline->samples && sample[-1].received_tick == timeline->now.received_tick) {
        (--sample)->marks |= MARK_SILENCE;
        stall->began_us = sample->time_us;
    }
}

void timeline_note_flow(Timeline *timeline, TickFlow flow) {
    if (!timeline->running || flow == timeline->flow) return;
    const int64_t now_us = timeline->now.time_us;
    if (timeline->flow == FLOW_LIVE || (timeline->flow == FLOW_BEHIND && flow == FLOW_STALLED)) {
        close_stall(timeline);
        timeline->stall_count++;
        timeline->stall_is_open = true;
        newest_stall(timeline)->summary =
            (StallSummary){.began_us = now_us, .ended_us = now_us, .live_us = NEVER_US};
        if (flow == FLOW_SILENT) backdate_silence(timeline, &newest_stall(timeline)->summary);
    }
    if (flow == FLOW_LIVE) newest_stall(timeline)->summary.live_us = now_us;
    timeline->flow = flow;
    follow_stall(timeline);
}

// Samples

// Merges the older half of the samples into at most half as many, evenly spaced.
static void thin_samples(Timeline *timeline) {
    enum { OLD = SAMPLES_MAX / 2 };
    TimelineSample *samples = timeline->samples;
    const int64_t began_us = samples[0].time_us;
    const int64_t spacing_us = (samples[OLD].time_us - began_us) / (OLD / 2) + 1;
    size_t last = 0;
    for (size_t i = 1; i < OLD; i++) {
        if ((samples[i].time_us - began_us) / spacing_us ==
            (samples[last].time_us - began_us) / spacing_us)
            samples[last] = merge(samples[last], samples[i]);
        else
            samples[++last] = samples[i];
    }
    memmove(samples + last + 1, samples + OLD, (SAMPLES_MAX - OLD) * sizeof *samples);
    timeline->sample_count = last + 1 + SAMPLES_MAX - OLD;
}

static void trace_backlog(const Timeline *timeline) {
    const TimelineSample *now = &timeline->now;
    trace_count(timeline->trace, "backlog", now->time_us, sample_waiting_ticks(now));
    trace_count(timeline->trace, "queued_bytes", now->time_us, now->waiting_bytes);
}

void timeline_advance(Timeline *timeline, int64_t now_us) {
    TimelineSample *now = &timeline->now;
    if (!timeline->running || now_us <= now->time_us) return;
    // A gap of hours, as when a laptop has slept, takes no more samples than are kept.
    const int64_t step_us = SAMPLE_US * ((now_us - now->time_us) / SAMPLE_US / SAMPLES_MAX + 1);
    for (int64_t at_us = (now->time_us / step_us + 1) * step_us; at_us <= now_us;
         at_us += step_us) {
        if (timeline->sample_count == SAMPLES_MAX) thin_samples(timeline);
        now->time_us = at_us;
        timeline->samples[timeline->sample_count++] = timeline_now(timeline);
        now->marks = 0;
        trace_backlog(timeline);
    }
    now->time_us = now_us;
    follow_stall(timeline);
    if (timeline->stall_is_open &&
        now_us - STALL_MARGIN_US >= newest_stall(timeline)->summary.live_us)
        close_stall(timeline);
}

void timeline_end(Timeline *timeline) {
    close_stall(timeline);
    timeline->running = false;
    timeline->flow = FLOW_LIVE;
}

void timeline_begin(Timeline *timeline, int64_t now_us, uint32_t server_tick, uint32_t tick) {
    timeline_end(timeline);
    timeline->running = true;
    timeline->began_us = now_us;
    timeline->sample_count = 0;
    timeline->now =
        (TimelineSample){.time_us = now_us, .received_tick = tick, .simulated_tick = tick};
    timeline->fated_tick = timeline->drawn_tick = tick;
    timeline->total_bytes_at[tick % BYTE_TOTALS_KEPT] = timeline->total_bytes;
    set_fate(timeline, tick, FATE_DRAWN);
    timeline_note_server(timeline, server_tick, now_us);
}

// Notes

void timeline_note_server(Timeline *timeline, uint32_t tick, int64_t at_us) {
    timeline->anchor_tick = tick;
    timeline->anchor_us = at_us;
}

static void receive(Timeline *timeline, uint32_t size, uint32_t tick) {
    TimelineSample *now = &timeline->now;
    if (tick > BYTE_TOTALS_KEPT)
        now->received_tick = MAX(now->received_tick, tick - BYTE_TOTALS_KEPT);
    while (now->received_tick < tick)
        timeline->total_bytes_at[++now->received_tick % BYTE_TOTALS_KEPT] = timeline->total_bytes;
    timeline->total_bytes_at[now->received_tick % BYTE_TOTALS_KEPT] = timeline->total_bytes += size;
    now->waiting_bytes += size;
}

void timeline_note_packet(Timeline *timeline, int64_t arrived_us, size_t size, uint32_t tick) {
    if (!timeline->running) return;
    timeline_advance(timeline, arrived_us);
    receive(timeline, (uint32_t)size, tick);
    follow_stall(timeline);
}

// Returns how many ticks the confirmed world has moved on by.
static uint32_t reach(Timeline *timeline, uint32_t tick, TickFate fate) {
    TimelineSample *now = &timeline->now;
    if (!timeline->running || tick < now->simulated_tick) return 0;
    const uint32_t count = tick - now->simulated_tick;
    receive(timeline, 0, tick);
    follow_stall(timeline);
    if (count > 0 && timeline->flow != FLOW_LIVE) trace_backlog(timeline);
    // Prediction draws a tick before it is confirmed, and that tick stays drawn.
    for (uint32_t back = MIN(count, FATES_KEPT); back > 0; back--)
        if (fate_of(timeline, tick - back + 1) != FATE_DRAWN)
            set_fate(timeline, tick - back + 1, fate);
    now->simulated_tick = tick;
    if (sample_waiting_ticks(now) < BYTE_TOTALS_KEPT)
        now->waiting_bytes =
            timeline->total_bytes - timeline->total_bytes_at[tick % BYTE_TOTALS_KEPT];
    return count;
}

void timeline_note_run(Timeline *timeline, uint32_t tick) {
    const uint32_t count = reach(timeline, tick, FATE_NOT_DRAWN);
    StallSummary *stall = present_stall(timeline);
    if (stall) stall->ticks_run += count;
}

void timeline_note_snapshot(Timeline *timeline, uint32_t tick) {
    const uint32_t count = reach(timeline, tick, FATE_NOT_RUN);
    StallSummary *stall = present_stall(timeline);
    if (stall) stall->ticks_jumped += count;
    timeline_mark(timeline, MARK_SNAPSHOT);
}

uint32_t timeline_note_draw(Timeline *timeline, uint32_t tick) {
    if (!timeline->running) return 0;
    if (timeline->flow == FLOW_BEHIND) present_stall(timeline)->frames_drawn++;
    uint32_t undrawn = 0;
    for (uint32_t back = 1; back < FATES_KEPT && (int64_t)tick - back > timeline->drawn_tick;
         back++)
        undrawn += fate_of(timeline, tick - back) != FATE_NOT_RUN;
    timeline->drawn_tick = MAX(timeline->drawn_tick, tick);
    set_fate(timeline, tick, FATE_DRAWN);
    return undrawn;
}

void timeline_mark(Timeline *timeline, Mark mark) { timeline->now.marks |= (uint8_t)mark; }
