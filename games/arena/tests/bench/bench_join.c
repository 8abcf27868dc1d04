// How soon a client that has the map in its cache is playing in a full game.
#include "games/arena/tests/bench/load.h"

typedef struct {
    double from_launch, from_first_packet; // In seconds.
    bool downloaded;
} Join;

static Join join(const Load *load, const char *link, size_t run) {
    sleep_for((int64_t)run * PHASE_STEP_US); // The last one left on a tick.
    const double launched = unix_seconds();
    Process *client = process_start(&load->scratch, (ProcessDesc){.home = "joiner"}, "tickwarp",
                                    ARGS(load->server->address, LOAD_BOT, "--net-sim", link));
    const double joined = event_time(process_await(client, "joined resumed=false", 0));
    // Logged in the pass that sends the first packet; Hello follows a round trip later.
    const double dialled = event_time(process_await(client, "transition screen=connecting", 0));
    const Join result = {joined - launched, joined - dialled,
                         events_count(process_events(client), "download") > 0};

    // The next one must find the seat free, or it would be resuming.
    const size_t left_before = events_count(process_events(load->server), "player change=left");
    if (process_stop(client) != 0) refuse("a client failed:\n%s", process_output(client));
    process_await(load->server, "player change=left", left_before);
    process_destroy(client);
    return result;
}

int main(void) {
    Load load = load_host(LARGE_MAP, DEFAULT_SEATS);
    load_join(&load, DEFAULT_SEATS - 1);
    join(&load, NO_DELAY, 0); // Fills the cache.
    Row launch = {.unit = "ms"};
    Row near = {.unit = "ms", .goal = GOAL_AT_MOST, .target = 100, .headline = true};
    Row far = {.unit = "ms", .goal = GOAL_AT_MOST, .target = 600, .headline = true};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const Join direct = join(&load, NO_DELAY, run), delayed = join(&load, RTT_100_MS, run);
        if (direct.downloaded || delayed.downloaded) refuse("the content was not cached");
        launch.runs[run] = 1e3 * direct.from_launch;
        near.runs[run] = 1e3 * direct.from_first_packet;
        far.runs[run] = 1e3 * delayed.from_first_packet;
    }
    load_finish(&load);
    row_print(&launch, "Launch to control, content cached, loopback");
    row_print(&near, "First packet to control, content cached, loopback");
    row_print(&far, "First packet to control, content cached, 100 ms RTT");
    return EXIT_SUCCESS;
}
