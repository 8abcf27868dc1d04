// What a change of map costs a player who is drawing the game: ticks out of play, and the worst
// frame.
#include <string.h>

#include "games/arena/tests/bench/load.h"

#define SETTLE_US (300 * MILLISECOND_US)

static const struct {
    const char *name, *command, *then;
    double lost_ticks_max;
} KINDS[] = {{"seamless travel", "seamlesstravel", "", 0},
             {"prepare and commit", "preparemapchange", "commitmapchange", 0},
             {"server travel", "servertravel", "", 6}};
static const char *const MAPS[] = {"glacier", LARGE_MAP};

typedef struct {
    double lost_ticks, worst_frame_ms;
} Cost;

// From a transition screen's coming to its going, and any catch-up, after the first `skipped`
// events.
static double seconds_out_of_play(const json_t *events, size_t skipped) {
    double seconds = 0, since = 0;
    for (size_t i = skipped; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *name = field_text(event, "event");
        if (strcmp(name, "catch_up") == 0) seconds += field_real(event, "seconds");
        if (strcmp(name, "transition") != 0) continue;
        if (since > 0) seconds += event_time(event) - since;
        since = strcmp(field_text(event, "screen"), "none") == 0 ? 0 : event_time(event);
    }
    return seconds;
}

static Cost change_map(const Scratch *scratch, size_t kind, const char *map, bool cached) {
    Process *server =
        process_start_server(scratch, ARGS("--bots", "7", "--set", "server.countdown=500ms"));
    Process *client = process_start(scratch, (ProcessDesc){0}, "tickwarp",
                                    ARGS(server->address, "--bot", "--stall-on", "never"));
    process_await(client, "joined", 0);
    sleep_for(SETTLE_US);
    const size_t skipped = json_array_size(process_events(client));
    const size_t downloads = events_count(process_events(client), "download");
    process_type(server, path_format("%s %s; %s", KINDS[kind].command, map, KINDS[kind].then).text);
    const int64_t tick = field_integer(process_await(client, "map", 1), "tick");
    sleep_for(SETTLE_US);
    process_await_next(client, "checkpoint");
    process_stop(client);
    check_in_step(server, client, tick);

    const json_t *events = process_events(client);
    if ((events_count(events, "download") == downloads) != cached)
        refuse("the cache was not as claimed");
    const Cost cost = {seconds_out_of_play(events, skipped) * TICKS_PER_SECOND,
                       field_real(events_last(events, "exit"), "worst_frame_ms")};
    process_destroy(client);
    process_destroy(server);
    return cost;
}

typedef struct {
    size_t kind, map;
    Cost costs[RUN_COUNT][2]; // Cold, then warm.
} Job;

static void run_job(void *shared, size_t run) {
    Job *job = shared;
    const Scratch scratch = scratch_create();
    sleep_for((int64_t)run * SETTLE_US); // So that no two start up at once.
    for (int cached = 0; cached <= 1; cached++)
        job->costs[run][cached] = change_map(&scratch, job->kind, MAPS[job->map], cached);
    scratch_destroy(&scratch);
}

static void print_rows(const Job *job, int cached) {
    Row lost = {.unit = "ticks", .goal = GOAL_AT_MOST, .target = KINDS[job->kind].lost_ticks_max};
    Row worst = {.unit = "ms", .goal = lost.target == 0 ? GOAL_AT_MOST : GOAL_NONE, .target = 33.3};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        lost.runs[run] = job->costs[run][cached].lost_ticks;
        worst.runs[run] = job->costs[run][cached].worst_frame_ms;
    }
    lost.headline = !cached && strcmp(MAPS[job->map], LARGE_MAP) == 0 && !KINDS[job->kind].then[0];
    worst.headline = lost.headline && worst.goal != GOAL_NONE;
    const Path line = path_format("%s to `%s`, %s cache", KINDS[job->kind].name, MAPS[job->map],
                                  cached ? "warm" : "cold");
    cell_print(&lost, "Out of play", line.text);
    cell_print(&worst, "Worst frame", line.text);
}

int main(void) {
    // A window that draws and streams as a real one does, with no display.
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    Job *job = shared_alloc(sizeof(Job));
    for (job->kind = 0; job->kind < COUNT_OF(KINDS); job->kind++) {
        for (job->map = 0; job->map < COUNT_OF(MAPS); job->map++) {
            side_by_side(RUN_COUNT, run_job, job);
            print_rows(job, false);
            print_rows(job, true);
        }
    }
    return EXIT_SUCCESS;
}
