// A thousand players in one world, with the server on one core: how many of its ticks are late as
// they join, play, freeze and return, and change map.
#include "games/arena/tests/bench/load.h"
#include "tests/bench/usage.h"

#define FREEZE_US (5 * SECOND_US)
#define AFTERMATH_US (2 * SECOND_US) // Part of each upheaval.
#define NEXT_MAP "glacier"

enum { PLAYERS = 1000, FREEZING = 100 };

typedef struct {
    Row joining, steady, freezing, travelling; // Late ticks.
    Row join_time, return_time, bots_cpu;
} Rows;

// Since load_watch(). The next phase starts at once, so that no tick goes uncounted.
static double end_phase(Load *load) {
    const json_t *first = load->first_status;
    load->first_status = load_check(load);
    return late_percent(first, load->first_status);
}

// Returns how long after waking the server had the last of them back, in seconds.
static double freeze(Load *load, Crowd *crowd) {
    const size_t backs_before = events_count(process_events(load->server), "player change=back");
    process_signal(crowd->process, SIGSTOP);
    sleep_for(FREEZE_US);
    const double woke = unix_seconds();
    process_signal(crowd->process, SIGCONT);
    sleep_for(AFTERMATH_US);
    const json_t *back =
        process_await(load->server, "player change=back", backs_before + crowd->bot_count - 1);
    crowd->troubles_before = crowd_troubles(crowd);
    return event_time(back) - woke;
}

static void change_map(Load *load) {
    process_type(load->server, "seamlesstravel " NEXT_MAP);
    sleep_for(AFTERMATH_US);
    process_await(load->server, "map how=seamless", 0);
    sleep_for(AFTERMATH_US);
    for (size_t i = 0; i < load->crowd_count; i++)
        process_await(load->crowds[i].process, "map how=seamless", 0);
}

// The minute is measured once, and its figures stand for every run of their rows.
static void hold_for_a_minute(Rows *rows, Load *load, const Crowd *crowd) {
    const double cpu_ms_per_s = usage_over(crowd->process->id, MINUTE_US).cpu_ms_per_s;
    const double late = end_phase(load);
    for (size_t run = 0; run < RUN_COUNT; run++) {
        rows->bots_cpu.runs[run] = cpu_ms_per_s;
        rows->steady.runs[run] = late;
    }
}

static void measure(void *shared, size_t run) {
    Rows *rows = shared;
    Load load = load_host_pinned(LARGE_MAP, PLAYERS);
    const json_t *empty = process_status(load.server);
    Crowd *freezing = load_add(&load, "freezing", load.server->address, FREEZING);
    const Crowd *others = load_add(&load, "load", load.server->address, PLAYERS - FREEZING);
    load_warm_up(&load);
    const json_t *events = process_events(others->process);
    rows->join_time.runs[run] = event_time(events_last(events, "joined resumed=false")) -
                                event_time(events_find(events, "handshake", 0));
    rows->joining.runs[run] = late_percent(empty, load.first_status);

    if (run == 0) hold_for_a_minute(rows, &load, others);
    rows->return_time.runs[run] = freeze(&load, freezing);
    rows->freezing.runs[run] = end_phase(&load);
    change_map(&load);
    rows->travelling.runs[run] = end_phase(&load);
    load_end(&load);
}

int main(void) {
    const Row late = {"%", GOAL_AT_MOST, 1, .headline = true}, time = {.unit = "s"};
    Rows *rows = shared_alloc(sizeof *rows);
    *rows = (Rows){{.unit = "%"}, late, late, late, time, time, {.unit = "ms/s"}};
    for (size_t run = 0; run < RUN_COUNT; run++)
        job_await(job_start(measure, rows, run)); // So that no pinning outlasts its run.
    row_print(&rows->steady,
              "Late ticks over a minute, %d players on one core (bots in two processes)", PLAYERS);
    row_print(&rows->freezing, "The same, while %d freeze and return at once", FREEZING);
    row_print(&rows->travelling, "The same, across a seamless change of map");
    row_print(&rows->joining, "Late ticks while they all join");
    row_print(&rows->join_time, "Time for %d to join", PLAYERS - FREEZING);
    row_print(&rows->return_time, "Time until all %d are back in play", FREEZING);
    row_print(&rows->bots_cpu, "CPU of the process that plays %d", PLAYERS - FREEZING);
    return EXIT_SUCCESS;
}
