// The client's own statistics: animation usage, the marks on frames, and what `stat` prints to the
// log.
#pragma once

#include "client/desc.h"

typedef struct {
    const Log *log;
    Stats *stats;
    Rate printing;
    uint64_t stalls_seen;  // The stalls that `stat timeline` has printed or skipped.
    AnimUsage *anim_usage; // NULL unless it is traced.
    Path anim_usage_path;
    int64_t anim_usage_saved_us;
} Profiling;

Profiling profiling_start(const ClientDesc *desc, Stats *stats, int64_t now_us);
void profiling_stop(Profiling *profiling);

void profiling_tick_anim_usage(Profiling *profiling, int64_t now_us); // Saves it every ten minutes.
void profiling_note_draw(Profiling *profiling, const Scene *scene, bool after_stall);
// `stat pacing` and `stat net` as lines in the log, once a second; and the plots of `stat
// timeline`.
void profiling_print_stats(Profiling *profiling, const PacingCounts *pacing, const NetView *net,
                           Detail detail, int64_t elapsed_us);
