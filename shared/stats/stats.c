#include "shared/stats/stats.h"

#include <inttypes.h>
#include <string.h>

#define STALL_MIN_US (250 * MILLISECOND_US) // Waking this late, the process must have been stopped.
#define PROCESS_SIZE_PERIOD_US (250 * MILLISECOND_US)

int64_t stats_now_us(const Stats *stats) { return clock_now_us(stats->trace.clock); }

Stats *stats_create(Program program, const Settings *settings, const Log *log, Clock *clock) {
    Stats *stats = NEW(Stats, 1);
    stats->program = program;
    stats->settings = settings;
    stats->log = log;
    if (program == PROGRAM_CLIENT) stats->timeline = timeline_create(&stats->trace);
    trace_init(&stats->trace, clock);
    freeze_detector_init(&stats->freezes);
    stats->profiler.trace = &stats->trace;
    stats->started_us = stats->second_began_us = stats->pass_ended_us = stats_now_us(stats);
    stats_drop_frame(stats);
    return stats;
}

void stats_destroy(Stats *stats) {
    frame_arena_free(&stats->arena);
    trace_free(&stats->trace);
    timeline_destroy(stats->timeline);
    memory_free(stats);
}

void stats_enter(Stats *stats, const char *name, Cause cause) {
    stats->causes[profiler_enter(&stats->profiler, name)] = cause;
}

static void add_span(Stats *stats, const char *name, Cause cause, int64_t began_us,
                     int64_t ended_us) {
    stats->causes[profiler_add(&stats->profiler, name, began_us, ended_us)] = cause;
}

bool stats_froze_since(Stats *stats, int64_t since_us) {
    return freeze_detector_find(&stats->freezes, since_us, stats_now_us(stats), &(FrozenSpan){0});
}

// Charges a freeze after `since_us` to the game, once, and not to the step that it interrupted.
static bool charge_freeze(Stats *stats, int64_t since_us, int64_t now_us, FrozenSpan *span) {
    since_us = MAX(since_us, stats->freeze_charged_us);
    if (!freeze_detector_find(&stats->freezes, since_us, now_us, span)) return false;
    add_span(stats, "frozen", CAUSE_GAME, span->began_us, span->ended_us);
    stats->freeze_charged_us = span->ended_us;
    stats_mark(stats, MARK_STALL);
    return true;
}

void stats_leave(Stats *stats) {
    Profiler *profiler = &stats->profiler;
    const int64_t now_us = stats_now_us(stats);
    charge_freeze(stats, profiler->open[profiler->depth].began_us, now_us, &(FrozenSpan){0});
    profiler_leave(profiler, now_us);
}

void stats_note_present(Stats *stats, int64_t began_us, int64_t refresh_us) {
    const int64_t ended_us = stats_now_us(stats);
    const int64_t vsync_us = MIN(began_us + refresh_us, ended_us);
    add_span(stats, "vsync", CAUSE_NONE, began_us, vsync_us);
    FrozenSpan frozen;
    if (!charge_freeze(stats, vsync_us, ended_us, &frozen))
        frozen = (FrozenSpan){ended_us, ended_us};
    add_span(stats, "present", CAUSE_GPU, vsync_us, frozen.began_us);
    add_span(stats, "present", CAUSE_GPU, frozen.ended_us, ended_us);
}

void stats_end_frame(Stats *stats) { stats->frame_over = true; }
void stats_mark(Stats *stats, Mark mark) { stats->marks |= (uint8_t)mark; }

static void begin_frame(Stats *stats, MemoryCalls calls) {
    stats->frame_began_us = stats->pass_ended_us;
    stats->frame_over = false;
    stats->marks = 0;
    stats->calls_before = calls;
    for (ZoneId id = 1; id <= stats->profiler.last_zone; id++)
        stats->own_before_us[id] = stats->profiler.zones[id].own_us;
}

void stats_drop_frame(Stats *stats) {
    stats->pass_ended_us = stats->wake_us = stats_now_us(stats);
    begin_frame(stats, memory_calls());
}

static void add_cost(FrameCost *cost, int64_t time_us) {
    cost->time_us += time_us;
    cost->worst_us = MAX(cost->worst_us, time_us);
}

static int64_t step_us(const Stats *stats, ZoneId id) {
    // The start of a freeze is known only roughly, so a little too much may have been taken out.
    return MAX(stats->profiler.zones[id].own_us - stats->own_before_us[id], 0);
}

static FrameTime measure_frame(const Stats *stats) {
    FrameTime frame = {.ended_us = stats->pass_ended_us - stats->started_us,
                       .length_us = stats->pass_ended_us - stats->frame_began_us,
                       .marks = stats->marks};
    for (ZoneId id = 1; id <= stats->profiler.last_zone; id++)
        if (stats->causes[id] != CAUSE_NONE)
            frame.cause_us[stats->causes[id]] += step_us(stats, id);
    const Cause cause = frame_cause(&frame);
    for (ZoneId id = 1; id <= stats->profiler.last_zone; id++) {
        if (stats->causes[id] != cause || step_us(stats, id) <= frame.step_us) continue;
        frame.step_us = step_us(stats, id);
        memcpy(frame.step, stats->profiler.zones[id].name, sizeof frame.step);
    }
    return frame;
}

static void count_calls(Stats *stats, const MemoryCalls *calls, RecentFrame *recent) {
    for (Allocator allocator = 0; allocator < ALLOCATOR_COUNT; allocator++) {
        for (MemoryCall call = 0; call < CALL_COUNT; call++) {
            const uint64_t count =
                calls->counts[allocator][call] - stats->calls_before.counts[allocator][call];
            stats->gathering.calls.counts[allocator][call] += count;
            if (call != CALL_FREE) recent->allocations[allocator] += (uint32_t)count;
        }
    }
}

static void chart_frame(Stats *stats) {
    const FrameTime frame = measure_frame(stats);
    const MemoryCalls calls = memory_calls();
    RecentFrame *recent = &stats->recent[stats->charts.all.count % RECENT_FRAMES];
    *recent = (RecentFrame){.length_us = frame.length_us, .streaming = stats->streaming};
    count_calls(stats, &calls, recent);
    StatsSecond *second = &stats->gathering;
    second->frames++;
    add_cost(&second->length, frame.length_us);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        second->cause_us[cause] += recent->cause_us[cause] = frame.cause_us[cause];
    for (ZoneId id = 1; id <= stats->profiler.last_zone; id++)
        add_cost(&second->steps[id], step_us(stats, id));
    charts_add(&stats->charts, &frame);
    begin_frame(stats, calls);
}

static void charge_sleep(Stats *stats, int64_t woke_us) {
    if (stats->stalled)
        add_span(stats, "stalled", CAUSE_GAME, stats->pass_ended_us, woke_us);
    else
        add_span(stats, "woke late", CAUSE_GAME, stats->wake_us, woke_us);
    if (stats->stalled || woke_us - stats->wake_us >= STALL_MIN_US) stats_mark(stats, MARK_STALL);
}

enum { STEPS_PRINTED = 6 };

static void print_fps(const Stats *stats) {
    const StatsSecond *second = &stats->second;
    char drawing[128] = "";
    if (stats->program == PROGRAM_CLIENT)
        snprintf(drawing, sizeof drawing, ", render %.2f, gpu %.2f (" GPU_CAVEAT ")",
                 stats_ms_per_frame(stats, second->cause_us[CAUSE_RENDER]),
                 stats_ms_per_frame(stats, second->cause_us[CAUSE_GPU]));
    log_line(stats->log, "fps: %.1f, worst frame %.1f ms; ms a frame: game %.2f%s",
             stats_fps(stats), ms_from_us(second->length.worst_us),
             stats_ms_per_frame(stats, second->cause_us[CAUSE_GAME]), drawing);
}

static void print_hitches(const Stats *stats) {
    const Charts *charts = &stats->charts;
    const FrameTime *last = &charts->last_hitch, *worst = &charts->worst[0];
    if (charts->hitch_count == 0)
        log_line(stats->log, "hitches: 0");
    else
        log_line(stats->log, "hitches: %" PRIu64 "; last %.0f ms (%s: %s), worst %.0f ms (%s: %s)",
                 charts->hitch_count, ms_from_us(last->length_us), CAUSE_NAMES[frame_cause(last)],
                 last->step, ms_from_us(worst->length_us), CAUSE_NAMES[frame_cause(worst)],
                 worst->step);
}

static void print_memory(const Stats *stats) {
    char calls[ALLOCATOR_COUNT][64] = {""};
    for (Allocator who = 0; who < ALLOCATOR_COUNT; who++)
        if (who != ALLOCATOR_SDL || stats->program == PROGRAM_CLIENT)
            snprintf(calls[who], sizeof calls[who], "%s %s %.1f/%.1f/%.1f", who == 0 ? "" : ",",
                     ALLOCATOR_NAMES[who], stats_calls_per_frame(stats, who, CALL_MALLOC),
                     stats_calls_per_frame(stats, who, CALL_REALLOC),
                     stats_calls_per_frame(stats, who, CALL_FREE));
    log_line(stats->log,
             "memory: %.1f MiB physical, %.1f virtual, arena %zu B; malloc/realloc/free a "
             "frame:%s%s%s",
             mib_from_size(stats->process.physical_size),
             mib_from_size(stats->process.virtual_size), stats->arena.peak_size,
             calls[ALLOCATOR_OURS], calls[ALLOCATOR_ENET], calls[ALLOCATOR_SDL]);
}

static void print_tick(const Stats *stats) {
    ZoneId steps[STEPS_PRINTED];
    const size_t count = stats_costliest_steps(stats, steps, STEPS_PRINTED);
    char line[512] = " no frames";
    for (size_t i = 0, size = 0; i < count && size < sizeof line; i++)
        size += (size_t)snprintf(line + size, sizeof line - size, "%s %s %.3f", i == 0 ? "" : ",",
                                 stats->profiler.zones[steps[i]].name,
                                 stats_ms_per_frame(stats, stats->second.steps[steps[i]].time_us));
    log_line(stats->log, "tick: ms a frame:%s", line);
}

static void print_streaming(const Stats *stats) {
    const StreamingUse *use = &stats->streaming;
    log_line(stats->log, "streaming: %.1f of %.0f MiB, %" PRIu32 " chunks missing",
             mib_from_size(use->texture_size), mib_from_size(use->budget_size),
             use->missing_chunks);
}

// Prints the groups of `stat` that are shown as lines on the terminal.
static void print_groups(const Stats *stats) {
    if (stats->groups & STAT_FPS) print_fps(stats);
    if (stats->groups & STAT_HITCHES) print_hitches(stats);
    if (stats->groups & STAT_MEMORY) print_memory(stats);
    if (stats->groups & STAT_TICK) print_tick(stats);
    if (stats->groups & STAT_STREAMING) print_streaming(stats);
}

static void roll_second(Stats *stats, int64_t at_us) {
    if (at_us - stats->second_began_us < SECOND_US) return;
    stats->second_began_us = at_us;
    stats->second = stats->gathering;
    stats->gathering = (StatsSecond){0};
    print_groups(stats);
}

void stats_begin_pass(Stats *stats) {
    const int64_t began_us = stats_now_us(stats);
    frame_arena_reset(&stats->arena); // The allocator tick. Its counters roll over with the frame.
    if (stats->frame_over) chart_frame(stats); // The FPS and hitch charts.
    charge_sleep(stats, began_us);
    stats_enter(stats, "pass", CAUSE_GAME);
    memory_chart_tick(&stats->memory_chart, stats->settings->run.memory_chart_us,
                      began_us - stats->started_us, stats->streaming.texture_size);
    roll_second(stats, began_us);
}

void stats_end_pass(Stats *stats, int64_t wake_us) {
    stats_leave(stats);
    stats->pass_ended_us = stats_now_us(stats);
    stats->wake_us = MAX(wake_us, stats->pass_ended_us);
}

void stats_measure_memory(Stats *stats) {
    if (!(stats->groups & (STAT_MEMORY | STAT_WINDOW)) ||
        stats_now_us(stats) < stats->process_due_us)
        return;
    stats->process = process_size();
    stats->process_due_us = stats_now_us(stats) + PROCESS_SIZE_PERIOD_US;
}

const RecentFrame *stats_recent(const Stats *stats, size_t index) {
    return &stats->recent[(stats->charts.all.count + index) % RECENT_FRAMES];
}

double stats_fps(const Stats *stats) {
    return stats->second.frames / seconds_from_us(MAX(stats->second.length.time_us, 1));
}

double stats_ms_per_frame(const Stats *stats, int64_t total_us) {
    return ms_from_us(total_us) / MAX(stats->second.frames, 1);
}

double stats_calls_per_frame(const Stats *stats, Allocator allocator, MemoryCall call) {
    return (double)stats->second.calls.counts[allocator][call] / MAX(stats->second.frames, 1);
}

size_t stats_costliest_steps(const Stats *stats, ZoneId *steps, size_t count_max) {
    const FrameCost *costs = stats->second.steps;
    size_t count = 0;
    for (ZoneId id = 1; id <= stats->profiler.last_zone; id++) {
        if (stats->causes[id] == CAUSE_NONE || costs[id].time_us == 0) continue;
        size_t place = count;
        for (; place > 0 && costs[steps[place - 1]].time_us < costs[id].time_us; place--)
            if (place < count_max) steps[place] = steps[place - 1];
        if (place < count_max) steps[place] = id;
        count = MIN(count + 1, count_max);
    }
    return count;
}
