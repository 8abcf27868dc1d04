// A real server with a crowd of load bots on it, and the checks that the load was real.
#pragma once

#include "shared/sim/frame.h"
#include "tests/bench/parallel.h"
#include "tests/support/process.h"

#define LOAD_BOT "--headless", "--bot", "--set", "client.bot_style=load"
#define RTT_100_MS "delay=50ms"
#define NO_DELAY "delay=0"
#define LOAD_WARM_UP_US (2 * SECOND_US)
// Between runs, so that they do not all meet the server at the same point of its tick.
#define PHASE_STEP_US (SECOND_US / TICKS_PER_SECOND / RUN_COUNT)

enum {
    DEFAULT_SEATS = 64,
    MOVING_PERCENT_MIN = 85, // A few are dead, or back where they were.
    TICK_RATE_PERCENT_MIN = 97,
};

typedef struct {
    Scratch scratch;
    Process *server, *crowd;
    unsigned bot_count;
    const json_t *first_status; // The server's, from when the warm-up ended.
    size_t troubles_before;
} Load;

static inline double event_time(const json_t *event) { return field_real(event, "time"); }
static inline double unix_seconds(void) { return seconds_from_us(clock_unix_us()); }

static inline Load load_host(const char *map, unsigned seats) {
    Load load = {.scratch = scratch_create()};
    load.server = process_start_server(&load.scratch,
                                       ARGS(map, "--max-players", path_format("%u", seats).text));
    return load;
}

// How often a bot has dropped out of live play.
static inline size_t load_troubles(const Load *load) {
    const json_t *events = process_events(load->crowd);
    return events_count(events, "catch_up") + events_count(events, "joined resumed=true");
}

// `address` is the server's, or that of a relay to it. Returns once the bots are warmed up.
static inline void load_join(Load *load, const char *address, unsigned bot_count) {
    load->bot_count = bot_count;
    load->crowd = process_start(
        &load->scratch, (ProcessDesc){0}, "tickwarp",
        ARGS(address, LOAD_BOT, "--name", "load", "--count", path_format("%u", bot_count).text));
    process_await(load->crowd, "joined resumed=false", bot_count - 1);
    sleep_for(LOAD_WARM_UP_US);
    load->first_status = process_status(load->server);
    load->troubles_before = load_troubles(load);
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

static inline unsigned count_moving(const json_t *first, const json_t *last, unsigned bot_count) {
    unsigned moving = 0;
    for (unsigned number = 1; number <= bot_count; number++) {
        const Path name = path_format("load-%u", number);
        const json_t *from = status_player(first, name.text), *to = status_player(last, name.text);
        if (!from || !to || field_flag(from, "away") || field_flag(to, "away"))
            refuse("%s was not playing", name.text);
        moving += field_integer(from, "x") != field_integer(to, "x") ||
                  field_integer(from, "y") != field_integer(to, "y");
    }
    return moving;
}

static inline void load_check(const Load *load) {
    const json_t *first = load->first_status, *last = process_status(load->server);
    const int64_t tick = field_integer(last, "tick");
    const double tick_rate =
        (double)(tick - field_integer(first, "tick")) / (event_time(last) - event_time(first));
    if (100 * tick_rate < TICK_RATE_PERCENT_MIN * TICKS_PER_SECOND)
        refuse("the server made %.1f ticks a second (is the machine busy?)", tick_rate);
    const unsigned moving = count_moving(first, last, load->bot_count);
    if (100 * moving < MOVING_PERCENT_MIN * load->bot_count)
        refuse("only %u of %u bots moved", moving, load->bot_count);
    if (load_troubles(load) > load->troubles_before)
        refuse("the bots did not stay live (is the machine busy?)");
    check_in_step(load->server, load->crowd, tick - 2 * TICKS_PER_SECOND);
}

// Ends the programs, and refuses the figures unless the load held since the warm-up.
static inline void load_finish(Load *load) {
    if (load->crowd) {
        load_check(load);
        process_destroy(load->crowd);
    }
    process_destroy(load->server);
    scratch_destroy(&load->scratch);
}
