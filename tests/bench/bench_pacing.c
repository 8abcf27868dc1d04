// Frame skipping on the real clock: logic must keep its rate, however slow drawing is.
#include "shared/base/pacing.h"
#include "tests/bench/parallel.h"

enum { LOGIC_HZ = 10, FRAMES_PER_SECOND_MAX = 1000 };
#define SPAN_US (4 * SECOND_US)

static const struct {
    int draw_ms;
    Goal goal;
    double passes_per_second;
} CASES[] = {{800, GOAL_ABOUT, 10},
             {200, GOAL_ABOUT, 10},
             {50, GOAL_ABOUT, 20},
             {20, GOAL_ABOUT, 50},
             {2, GOAL_AT_LEAST, 100}};

typedef struct {
    Row logic, passes;
} Rows;

// Counts from the start of one draw to the start of another, when no step is owed.
static void run_loop(void *shared, size_t index) {
    const size_t which = index / RUN_COUNT, run = index % RUN_COUNT;
    Clock clock = clock_real();
    Pacer pacer = pacer_start(clock_now_us(&clock), FRAMES_PER_SECOND_MAX);
    Rate logic = {.hz = LOGIC_HZ};
    int64_t first_draw_us = NEVER_US, span_us = 0;
    uint32_t passes = 0, steps = 0;
    while (span_us < SPAN_US) {
        rate_feed(&logic, pacer_begin_pass(&pacer, clock_now_us(&clock)));
        passes += first_draw_us != NEVER_US;
        steps += rate_take(&logic);
        if (pacer_should_draw(&pacer, rate_behind(&logic), clock_now_us(&clock))) {
            first_draw_us = MIN(first_draw_us, pacer.pass_us);
            span_us = pacer.pass_us - first_draw_us;
            clock_spend(&clock, CASES[which].draw_ms * MILLISECOND_US);
        }
        clock.sleep_until(&clock, MIN(pacer_deadline_us(&pacer, &logic),
                                      pacer_deadline_us(&pacer, &pacer.frames)));
    }
    Rows *rows = (Rows *)shared + which;
    rows->logic.runs[run] = steps / seconds_from_us(span_us);
    rows->passes.runs[run] = passes / seconds_from_us(span_us);
}

int main(void) {
    Rows *rows = shared_alloc(COUNT_OF(CASES) * sizeof *rows);
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        rows[i] =
            (Rows){{.unit = "Hz", .goal = GOAL_ABOUT, .target = LOGIC_HZ},
                   {.unit = "/s", .goal = CASES[i].goal, .target = CASES[i].passes_per_second}};
    side_by_side(COUNT_OF(CASES) * RUN_COUNT, run_loop, rows);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Path line = path_format("a draw of %d ms", CASES[i].draw_ms);
        cell_print(&rows[i].logic, "Logic rate", line.text);
        cell_print(&rows[i].passes, "Loop passes", line.text);
    }
    return EXIT_SUCCESS;
}
