// What the statistics cost when nothing is shown: a loop of empty steps on the real clock.
#include "shared/stats/stats.h"
#include "tests/bench/table.h"

// A little more than a client does: its passes wake for the tick and for the draw.
enum { FRAMES = 20000, PASSES_PER_FRAME = 3, STEPS = 24, ALLOCATOR_CALLS_PER_FRAME = 100 };

// As in live play, with a packet and a tick for each frame.
static void feed_timeline(Timeline *timeline, int pass) {
    const uint32_t tick = (uint32_t)(2 + pass / PASSES_PER_FRAME);
    const int64_t now_us = (pass + 1) * SECOND_US / 60 / PASSES_PER_FRAME;
    const bool draws = pass % PASSES_PER_FRAME == 0;
    if (draws) timeline_note_packet(timeline, now_us, 40, tick);
    timeline_note_server(timeline, tick, now_us);
    timeline_advance(timeline, now_us);
    timeline_note_run(timeline, tick);
    if (draws) timeline_note_draw(timeline, tick);
}

static double frame_cost_us(void) {
    static Settings settings;
    char names[STEPS][SPAN_NAME_SIZE];
    for (int i = 0; i < STEPS; i++)
        snprintf(names[i], sizeof names[i], "step %d", i);
    Clock clock = clock_real();
    const Log log = {0};
    Stats *stats = stats_create(PROGRAM_CLIENT, &settings, &log, &clock);
    timeline_begin(stats->timeline, 0, 1, 1);
    const int64_t began_us = clock_now_us(&clock);
    for (int pass = 0; pass < FRAMES * PASSES_PER_FRAME; pass++) {
        stats_begin_pass(stats);
        for (int i = 0; i < STEPS; i++)
            STEP(stats, names[i], 0);
        stats_measure_memory(stats);
        feed_timeline(stats->timeline, pass);
        if (pass % PASSES_PER_FRAME == 0) {
            for (int i = 0; i < ALLOCATOR_CALLS_PER_FRAME; i++)
                memory_count(ALLOCATOR_SDL, CALL_MALLOC);
            stats_end_frame(stats);
        }
        stats_end_pass(stats, 0);
    }
    const int64_t took_us = clock_now_us(&clock) - began_us;
    if (stats->charts.all.count != FRAMES) refuse("not every frame was charted");
    stats_destroy(stats);
    return (double)took_us / FRAMES;
}

int main(void) {
    Row time = {.unit = "us"}, share = {.unit = "%", .goal = GOAL_AT_MOST, .target = 1};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        time.runs[run] = frame_cost_us();
        share.runs[run] = 100 * time.runs[run] / (1e6 / 60);
    }
    row_print(&time, "Statistics, nothing shown: time a frame");
    row_print(&share, "Statistics, nothing shown: share of a frame at 60 FPS");
    return EXIT_SUCCESS;
}
