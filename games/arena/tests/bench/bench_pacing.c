// Frame skipping in the real client: the world must keep its rate, however slow drawing is. The
// figures are those that `stat pacing` prints.
#include <string.h>

#include "games/arena/tests/bench/load.h"

#define LINE_START "pacing: "

enum { WARM_UP_LINES = 3, MEASURED_LINES = 4 };

// While a draw takes longer than a tick, each pass takes one tick, so there are as many of both.
static const struct {
    int draw_ms;
    Goal goal;
    double passes_per_second;
} CASES[] = {{800, GOAL_ABOUT, TICKS_PER_SECOND},
             {200, GOAL_ABOUT, TICKS_PER_SECOND},
             {50, GOAL_ABOUT, TICKS_PER_SECOND},
             {20, GOAL_ABOUT, TICKS_PER_SECOND},
             {2, GOAL_AT_LEAST, 100}};

typedef struct {
    Process *server;
    Row logic[COUNT_OF(CASES)], passes[COUNT_OF(CASES)];
} Trials;

// Waits for the line with this index, and returns what follows LINE_START.
static const char *await_line(Process *client, size_t index) {
    for (int64_t waited_us = 0; waited_us < JOIN_PATIENCE_US; waited_us += JOIN_POLL_US) {
        const char *line = strstr(process_output(client), LINE_START);
        for (size_t i = 0; line && i < index; i++)
            line = strstr(line + 1, LINE_START);
        if (line && strchr(line, '\n')) return line + strlen(LINE_START);
        sleep_for(JOIN_POLL_US);
    }
    refuse("a client printed too few figures:\n%s", process_output(client));
}

static void run_trial(void *shared, size_t trial) {
    Trials *trials = shared;
    const size_t which = trial / RUN_COUNT, run = trial % RUN_COUNT;
    const Scratch scratch = scratch_create();
    const Path cost = path_format("%dms", CASES[which].draw_ms);
    Process *client = process_start(&scratch, (ProcessDesc){0}, "tickwarp",
                                    ARGS(trials->server->address, LOAD_BOT, "--max-fps", "1000",
                                         "--draw-cost", cost.text, "--exec", "stat pacing"));
    for (size_t i = 0; i < MEASURED_LINES; i++) {
        const char *line = await_line(client, WARM_UP_LINES + i); // "N passes, N ticks, ..."
        trials->passes[which].runs[run] += strtod(line, NULL) / MEASURED_LINES;
        trials->logic[which].runs[run] += strtod(strchr(line, ',') + 1, NULL) / MEASURED_LINES;
    }
    if (events_count(process_events(client), "catch_up") > 0)
        refuse("a client with a draw of %s left live play (is the machine busy?)", cost.text);
    process_stop(client);
    process_destroy(client);
    scratch_destroy(&scratch);
}

int main(void) {
    Load load = load_host("foundry", DEFAULT_SEATS);
    Trials *trials = shared_alloc(sizeof *trials);
    trials->server = load.server;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        trials->logic[i] = (Row){.unit = "Hz", .goal = GOAL_ABOUT, .target = TICKS_PER_SECOND};
        trials->passes[i] =
            (Row){.unit = "/s", .goal = CASES[i].goal, .target = CASES[i].passes_per_second};
    }
    side_by_side(COUNT_OF(CASES) * RUN_COUNT, run_trial, trials);
    load_finish(&load);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Path line = path_format("a draw of %d ms", CASES[i].draw_ms);
        cell_print(&trials->logic[i], "Logic rate", line.text);
        cell_print(&trials->passes[i], "Loop passes", line.text);
    }
    return EXIT_SUCCESS;
}
