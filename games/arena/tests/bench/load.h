// A real server with a crowd of load bots on it, and the checks that the load was real.
#pragma once

#include <sched.h>

#include "shared/base/text.h"
#include "shared/sim/tick_input.h"
#include "tests/bench/parallel.h"
#include "tests/support/process.h"

#define LOAD_BOT "--headless", "--bot", "--set", "client.bot_style=load"
#define RTT_100_MS "delay=50ms"
#define LARGE_MAP "expanse"
#define NO_DELAY "delay=0"
#define JOIN_PATIENCE_US MINUTE_US
#define JOIN_POLL_US (100 * MILLISECOND_US) // Reading a crowd's log takes time from the crowd.
#define LOAD_WARM_UP_US (2 * SECOND_US)
// Between runs, so that they do not all meet the server at the same point of its tick.
#define PHASE_STEP_US (SECOND_US / TICKS_PER_SECOND / RUN_COUNT)

enum {
    DEFAULT_SEATS = 64,
    CROWDS_MAX = DEFAULT_SEATS,
    MOVING_PERCENT_MIN = 80, // A few are dead, or back where they were.
    TICK_RATE_PERCENT_MIN = 97,
    SURE_TO_SCORE_BOTS = 60, // Fewer may all miss for a few seconds.
};

// One process of bots, which are called NAME-1 and so on. A lone bot is called NAME, and is an
// ordinary headless client, not the load generator.
typedef struct {
    Process *process;
    char name[NAME_SIZE];
    unsigned bot_count;
    size_t troubles_before;
} Crowd;

typedef struct {
    Scratch scratch;
    Process *server;
    Crowd crowds[CROWDS_MAX];
    size_t crowd_count;
    const json_t *first_status; // The server's, from when the watch began.
} Load;

static inline double event_time(const json_t *event) { return field_real(event, "time"); }
static inline double unix_seconds(void) { return seconds_from_us(clock_unix_us()); }

static inline Load load_host(const char *map, unsigned seats) {
    Load load = {.scratch = scratch_create()};
    load.server = process_start_server(&load.scratch,
                                       ARGS(map, "--max-players", path_format("%u", seats).text));
    return load;
}

typedef enum { ONE_CORE, OTHER_CORES } Cores;

// For this process and those that it starts from now on. `all` is what it had at first.
static inline void pin_to(Cores cores, const cpu_set_t *all) {
    if (CPU_COUNT(all) < 2) refuse("the server and its load need a core each");
    size_t first = 0;
    while (!CPU_ISSET(first, all))
        first++;
    cpu_set_t set = {0};
    CPU_SET(first, &set);
    if (cores == OTHER_CORES) CPU_XOR(&set, &set, all);
    if (sched_setaffinity(0, sizeof set, &set) != 0) refuse("cannot choose a core");
}

static inline cpu_set_t own_cores(void) {
    cpu_set_t all;
    if (sched_getaffinity(0, sizeof all, &all) != 0) refuse("cannot tell which cores there are");
    return all;
}

// The server has one core, and the caller the others for as long as it lives.
static inline Load load_host_pinned(const char *map, unsigned seats) {
    const cpu_set_t all = own_cores();
    pin_to(ONE_CORE, &all);
    const Load load = load_host(map, seats);
    pin_to(OTHER_CORES, &all);
    return load;
}

// How often a bot has dropped out of live play.
static inline size_t crowd_troubles(const Crowd *crowd) {
    const json_t *events = process_events(crowd->process);
    return events_count(events, "catch_up") + events_count(events, "joined resumed=true");
}

// `address` is the server's, or that of a relay to it.
static inline Crowd *crowd_start(Load *load, const char *name, const char *address,
                                 unsigned bot_count) {
    if (load->crowd_count == CROWDS_MAX) refuse("there are too many processes of bots");
    Crowd *crowd = &load->crowds[load->crowd_count++];
    *crowd = (Crowd){.bot_count = bot_count};
    text_copy(crowd->name, sizeof crowd->name, name);
    crowd->process =
        process_start(&load->scratch, (ProcessDesc){.home = name}, "tickwarp",
                      ARGS(address, LOAD_BOT, "--name", name, bot_count > 1 ? "--count" : NULL,
                           path_format("%u", bot_count).text));
    return crowd;
}

static inline void crowd_await_joined(const Crowd *crowd) {
    for (int64_t waited_us = 0;
         events_count(process_events(crowd->process), "joined resumed=false") < crowd->bot_count;
         waited_us += JOIN_POLL_US) {
        if (waited_us > JOIN_PATIENCE_US)
            refuse("not all of %u bots joined:\n%s", crowd->bot_count,
                   process_output(crowd->process));
        sleep_for(JOIN_POLL_US);
    }
}

// Adds bots that share one process. Returns once they all play.
static inline Crowd *load_add(Load *load, const char *name, const char *address,
                              unsigned bot_count) {
    Crowd *crowd = crowd_start(load, name, address, bot_count);
    crowd_await_joined(crowd);
    return crowd;
}

// Adds bots that have a process each. Returns once they all play.
static inline void load_add_separate(Load *load, const char *name, const char *address,
                                     unsigned bot_count) {
    const size_t first = load->crowd_count;
    for (unsigned number = 1; number <= bot_count; number++)
        crowd_start(load, path_format("%s-%u", name, number).text, address, 1);
    for (size_t i = first; i < load->crowd_count; i++)
        crowd_await_joined(&load->crowds[i]);
}

// What load_check() checks begins here.
static inline void load_watch(Load *load) {
    for (Crowd *crowd = load->crowds; crowd < load->crowds + load->crowd_count; crowd++)
        crowd->troubles_before = crowd_troubles(crowd);
    load->first_status = process_status(load->server);
}

static inline void load_warm_up(Load *load) {
    sleep_for(LOAD_WARM_UP_US);
    load_watch(load);
}

static inline void load_join(Load *load, unsigned bot_count) {
    load_add(load, "load", load->server->address, bot_count);
    load_warm_up(load);
}

// Refuses a client that has not had the server's world all along, and as late as `tick`.
static inline void check_in_step(Process *server, Process *client, int64_t tick) {
    const json_t *events = process_events(client);
    const Agreement agreement = events_compare(process_events(server), events);
    if (events_count(events, "failed") > 0) refuse("a client failed:\n%s", process_output(client));
    if (events_count(events, "desync") > 0 || agreement.differed > 0)
        refuse("a client's world differed from the server's");
    if (agreement.agreed == 0 || agreement.last_agreed_tick < tick)
        refuse("a client did not keep up with the server");
}

typedef struct {
    unsigned bots, moving, scoring;
} Activity;

static inline bool field_differs(const json_t *from, const json_t *to, const char *key) {
    return field_integer(from, key) != field_integer(to, key);
}

static inline void add_activity(Activity *activity, const Crowd *crowd, const json_t *first,
                                const json_t *last) {
    for (unsigned number = 1; number <= crowd->bot_count; number++) {
        const Path name = crowd->bot_count == 1 ? path_format("%s", crowd->name)
                                                : path_format("%s-%u", crowd->name, number);
        const json_t *from = status_player(first, name.text), *to = status_player(last, name.text);
        if (!from || !to || field_flag(from, "away") || field_flag(to, "away"))
            refuse("%s was not playing", name.text);
        activity->bots++;
        activity->moving += field_differs(from, to, "x") || field_differs(from, to, "y");
        activity->scoring += field_differs(from, to, "total");
    }
}

// Between two `status` events.
static inline double late_percent(const json_t *first, const json_t *last) {
    return 100.0 * (field_real(last, "late_ticks") - field_real(first, "late_ticks")) /
           (field_real(last, "tick") - field_real(first, "tick"));
}

// Refuses the figures unless the load held since load_watch(). Returns the server's status.
static inline const json_t *load_check(const Load *load) {
    const json_t *first = load->first_status, *last = process_status(load->server);
    const int64_t tick = field_integer(last, "tick");
    const double tick_rate =
        (double)(tick - field_integer(first, "tick") + 1) / (event_time(last) - event_time(first));
    if (100 * tick_rate < TICK_RATE_PERCENT_MIN * TICKS_PER_SECOND)
        refuse("the server made %.1f ticks a second (is the machine busy?)", tick_rate);
    Activity activity = {0};
    for (const Crowd *crowd = load->crowds; crowd < load->crowds + load->crowd_count; crowd++) {
        add_activity(&activity, crowd, first, last);
        if (crowd_troubles(crowd) > crowd->troubles_before)
            refuse("the bots did not stay live (is the machine busy?)");
        check_in_step(load->server, crowd->process, tick - 2 * TICKS_PER_SECOND);
    }
    if (activity.moving < activity.bots * MOVING_PERCENT_MIN / 100)
        refuse("only %u of %u bots moved", activity.moving, activity.bots);
    if (activity.bots >= SURE_TO_SCORE_BOTS && activity.scoring == 0)
        refuse("none of %u bots scored, so they cannot be firing", activity.bots);
    return last;
}

static inline void load_end(Load *load) {
    for (size_t i = 0; i < load->crowd_count; i++)
        process_destroy(load->crowds[i].process);
    process_destroy(load->server);
    scratch_destroy(&load->scratch);
}

static inline void load_finish(Load *load) {
    if (load->crowd_count > 0) load_check(load);
    load_end(load);
}
