#include "shared/stats/stat_lines.h"

#include <inttypes.h>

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

void stat_lines_print(const Stats *stats) {
    if (stats->groups & STAT_FPS) print_fps(stats);
    if (stats->groups & STAT_HITCHES) print_hitches(stats);
    if (stats->groups & STAT_MEMORY) print_memory(stats);
    if (stats->groups & STAT_TICK) print_tick(stats);
    if (stats->groups & STAT_STREAMING) print_streaming(stats);
}
