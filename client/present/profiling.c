#include "client/present/profiling.h"

#include <time.h>

#include "shared/stats/timeline_text.h"
#include "shared/system/process.h"

#define ANIM_SAVE_PERIOD_US (10 * MINUTE_US)

Profiling profiling_start(const ClientDesc *desc, Stats *stats, int64_t now_us) {
    Profiling profiling = {.log = desc->log, .stats = stats, .printing.hz = 1};
    if (!desc->settings->client.trace_anim_usage) return profiling;
    if (desc->state_folder.text[0] == '\0') {
        log_warning(desc->log, "There is no state folder to write animation usage to.");
        return profiling;
    }
    const time_t now = (time_t)(clock_unix_us() / SECOND_US);
    char date[32] = "";
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&now, &(struct tm){0}));
    profiling.anim_usage = NEW(AnimUsage, 1);
    profiling.anim_usage_path =
        path_format("%s/anim-usage-%s-%d.csv", desc->state_folder.text, date, process_id());
    profiling.anim_usage_saved_us = now_us;
    return profiling;
}

static void save_anim_usage(Profiling *profiling) {
    Error error;
    if (anim_usage_save(profiling->anim_usage, profiling->anim_usage_path.text, &error))
        log_line(profiling->log, "Saved %s", profiling->anim_usage_path.text);
    else
        log_warning(profiling->log, "Animation usage: %s", error.text);
}

// A stall is printed once it has been caught up, or else when the game ends.
static void print_stalls(Profiling *profiling) {
    const Stats *stats = profiling->stats;
    const uint64_t oldest =
        timeline_stall_total(stats->timeline, true) - timeline_stall_count(stats->timeline);
    for (; profiling->stalls_seen < timeline_stall_total(stats->timeline, false);
         profiling->stalls_seen++)
        if (stats->groups & STAT_TIMELINE && profiling->stalls_seen >= oldest)
            timeline_print_stall(stats->timeline, (size_t)(profiling->stalls_seen - oldest),
                                 profiling->log);
}

void profiling_stop(Profiling *profiling) {
    print_stalls(profiling);
    if (profiling->anim_usage) save_anim_usage(profiling);
    memory_free(profiling->anim_usage);
}

void profiling_tick_anim_usage(Profiling *profiling, int64_t now_us) {
    if (!profiling->anim_usage || now_us - profiling->anim_usage_saved_us < ANIM_SAVE_PERIOD_US)
        return;
    profiling->anim_usage_saved_us = now_us;
    save_anim_usage(profiling);
}

void profiling_note_draw(Profiling *profiling, const Scene *scene, bool after_stall) {
    stats_end_frame(profiling->stats);
    if (!scene->world) return;
    // No animation plays through a stall.
    const int64_t shown_us = after_stall ? 0 : scene->elapsed_us;
    if (profiling->anim_usage)
        anim_usage_end_frame(profiling->anim_usage, scene->world->level->name, shown_us);
    if (scene->catch_up.phase == PHASE_WAITING || scene->catch_up.phase == PHASE_CATCHING_UP)
        stats_mark(profiling->stats, MARK_CATCH_UP);
}

void profiling_print_stats(Profiling *profiling, const PacingCounts *pacing, const NetView *net,
                           Detail detail, int64_t elapsed_us) {
    print_stalls(profiling);
    rate_feed(&profiling->printing, elapsed_us);
    rate_forgive(&profiling->printing, SECOND_US);
    if (!rate_take(&profiling->printing)) return;
    const Log *log = profiling->log;
    const NetSample *last = &net->samples[NET_SAMPLES - 1];
    if (profiling->stats->groups & STAT_PACING)
        log_line(log, "pacing: %u passes, %u ticks, %u draws, %u skips a second; detail %s",
                 pacing->passes, pacing->ticks, pacing->draws, pacing->skips, DETAIL_NAMES[detail]);
    if (profiling->stats->groups & STAT_NET)
        log_line(log,
                 "net: rtt %.0f ms, loss %.0f%%, backlog %.0f, late inputs %u, correction %.1f px, "
                 "repeats %u, lead %u ticks",
                 last->rtt_ms, last->loss_percent, last->backlog_ticks, net->late_inputs,
                 last->correction_px, net->repeats, net->lead_ticks);
}
