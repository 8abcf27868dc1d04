// How soon a client is live again after a stall of its main thread, or a freeze of the whole
// process. Every run is a client of its own on one busy server; they wait together and wake in
// turn.
#include <string.h>

#include "games/arena/tests/bench/load.h"

// From a client's launch to its stall. With 5 s more, launches fall half way between wakings.
#define PLAY_US (1750 * MILLISECOND_US)
#define TURN_US                                                                                    \
    (1500 * MILLISECOND_US + PHASE_STEP_US) // From one client's waking to the next one's.

enum { BOT_COUNT = DEFAULT_SEATS - 1, BEHIND_PERCENT_MIN = 95 };

typedef enum { STALL, FREEZE } Halt;

typedef struct {
    Halt halt;
    int seconds;
    const char *mode;
    const char *method; // What the mode must turn out to do.
    bool delayed;       // By a round trip of 100 ms.
    double target_ms;
} Case;

// Shortest first.
static const Case CASES[] = {
    {STALL, 5, "fast-forward", "fast-forward", false, 600},
    {STALL, 5, "instant", "instant", false, 15},
    {FREEZE, 5, "fast-forward", "fast-forward", false, 600},
    {FREEZE, 5, "instant", "instant", false, 15},
    {FREEZE, 25, "fast-forward", "fast-forward", false, 800}, // Past ENet's timeout.
    {FREEZE, 25, "fast-forward", "fast-forward", true, 1200},
    {FREEZE, 70, "fast-forward", "skip", false, 800}, // Past the server's history.
    {FREEZE, 70, "fast-forward", "skip", true, 1200},
};
enum { TRIAL_COUNT = COUNT_OF(CASES) * RUN_COUNT };

typedef struct {
    Process *server;
    Row rows[COUNT_OF(CASES)];
} Trials;

// Counted from the start of them all.
static int64_t halt_time_us(size_t trial) {
    int64_t wake_us = 0, length_us = 0;
    for (size_t i = 0; i <= trial; i++) {
        length_us = CASES[i / RUN_COUNT].seconds * SECOND_US;
        wake_us = MAX(wake_us + TURN_US, PLAY_US + length_us);
    }
    return wake_us - length_us;
}

static Process *launch(const Scratch *scratch, const char *address, const Case *test) {
    const Path stall = path_format("%gs:%ds", seconds_from_us(PLAY_US), test->seconds);
    // A NULL ends the arguments early.
    return process_start(scratch, (ProcessDesc){0}, "tickwarp",
                         ARGS(address, LOAD_BOT, "--catch-up", test->mode, "--net-sim",
                              test->delayed ? RTT_100_MS : NO_DELAY,
                              test->halt == STALL ? "--stall" : NULL, stall.text));
}

// Returns, at about that time, the Unix time at which the client could run again.
static double sit_out(Process *client, const Case *test) {
    sleep_for(PLAY_US);
    const json_t *joined = events_find(process_events(client), "joined", 0);
    if (!joined) refuse("a client was slow to join:\n%s", process_output(client));
    if (test->halt == FREEZE) process_signal(client, SIGSTOP);
    sleep_for(test->seconds * SECOND_US);
    if (test->halt == STALL) return event_time(joined) + seconds_from_us(PLAY_US) + test->seconds;
    const double now = unix_seconds();
    process_signal(client, SIGCONT);
    return now;
}

static void check_return(Process *server, Process *client, const Case *test,
                         const json_t *catch_up) {
    const int64_t behind_ticks = field_integer(catch_up, "behind_ticks");
    const char *method = field_text(catch_up, "method");
    if (100 * behind_ticks < BEHIND_PERCENT_MIN * test->seconds * TICKS_PER_SECOND ||
        strcmp(method, test->method) != 0)
        refuse("after %d s a client caught up %d ticks by %s, where %s was expected", test->seconds,
               (int)behind_ticks, method, test->method);

    // It must go on to play the server's game, in the seat that it had.
    const size_t checked = events_count(process_events(client), "checkpoint");
    const int64_t tick = field_integer(process_await(client, "checkpoint", checked + 1), "tick");
    process_await(server, path_format("checkpoint tick=%d", (int)tick).text, 0);
    check_in_step(server, client, tick);
    if (events_count(process_events(client), "joined resumed=false") != 1)
        refuse("a client lost its seat in %d s", test->seconds);
    if (events_count(process_events(client), "catch_up") != 1)
        refuse("a client fell behind again after %d s (is the machine busy?)", test->seconds);
}

static void run_trial(void *shared, size_t trial) {
    Trials *trials = shared;
    const Case *test = &CASES[trial / RUN_COUNT];
    sleep_for(halt_time_us(trial) - PLAY_US);
    const Scratch scratch = scratch_create();
    Process *client = launch(&scratch, trials->server->address, test);
    const double woke = sit_out(client, test);
    sleep_for(TURN_US / 2); // Reading logs would compete with it, or with the next to wake.
    const json_t *catch_up = process_await(client, "catch_up", 0);
    // The end of a stall is known only roughly from outside, so never take less than it says.
    trials->rows[trial / RUN_COUNT].runs[trial % RUN_COUNT] =
        1e3 * fmax(event_time(catch_up) - woke, field_real(catch_up, "seconds"));
    check_return(trials->server, client, test, catch_up);
    process_stop(client);
    process_destroy(client);
    scratch_destroy(&scratch);
}

int main(void) {
    Load load = load_host(LARGE_MAP, BOT_COUNT + TRIAL_COUNT);
    load_join(&load, BOT_COUNT);
    Trials *trials = shared_alloc(sizeof *trials);
    trials->server = load.server;
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        trials->rows[i] = (Row){.unit = "ms",
                                .goal = GOAL_AT_MOST,
                                .target = CASES[i].target_ms,
                                .headline = CASES[i].halt == FREEZE && CASES[i].seconds == 5};
    side_by_side(TRIAL_COUNT, run_trial, trials);
    load_finish(&load);
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        row_print(&trials->rows[i], "Live after a %d s %s, by `%s`%s", CASES[i].seconds,
                  CASES[i].halt == STALL ? "stall" : "freeze", CASES[i].method,
                  CASES[i].delayed ? ", 100 ms RTT" : "");
    return EXIT_SUCCESS;
}
