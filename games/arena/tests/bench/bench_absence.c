// Freezes that are too long to sit through, on the virtual clock: how long one can be and keep the
// player, and how soon they are live again. That clock counts every wait but no computing.
#include "games/arena/tests/rig.h"
#include "tests/bench/parallel.h"

#define PATIENCE_US (10 * SECOND_US)

enum { TARGET_MINUTES = 30, MINUTES_MAX = 64 };

// From waking to being live; NEVER_US if the player's seat was not kept for them.
static int64_t return_us(uint64_t seed, const char *server_settings, int minutes, int rtt_ms) {
    Rig *rig = arena_rig_create(seed, server_settings, NULL);
    RigClient *client = rig_join(rig, path_format("client.net_sim=delay=%dms", rtt_ms / 2).text);
    rig_run(rig, SECOND_US + (int64_t)seed * SECOND_US / TICKS_PER_SECOND / RUN_COUNT);
    node_freeze(&client->node, minutes * MINUTE_US);
    rig_run(rig, minutes * MINUTE_US);
    const int64_t took_us = rig_run_until_event(rig, &client->node, "catch_up", PATIENCE_US);
    const bool kept = rig_run_until_playing(rig, client, PATIENCE_US) != NEVER_US &&
                      rig_agrees(rig, client) &&
                      events_count(node_events(&rig->host), "player change=left bot=false") == 0;
    rig_destroy(rig);
    return kept ? took_us : NEVER_US;
}

static void find_longest(void *shared, size_t run) {
    int kept = 0;
    for (int step = MINUTES_MAX / 2; step > 0; step /= 2)
        if (return_us(run, "", kept + step, 0) != NEVER_US) kept += step;
    ((Row *)shared)->runs[run] = kept;
}

static void report_return(int rtt_ms, double target_ms) {
    Row row = {"ms", GOAL_AT_MOST, target_ms, .headline = true};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const int64_t took_us = return_us(run, "server.bots=3", TARGET_MINUTES, rtt_ms);
        if (took_us == NEVER_US) refuse("a freeze of %d minutes lost the player", TARGET_MINUTES);
        row.runs[run] = ms_from_us(took_us);
    }
    row_print(&row, "Live after a %d min freeze, %d ms RTT (virtual clock)", TARGET_MINUTES,
              rtt_ms);
}

int main(void) {
    Row *longest = shared_alloc(sizeof *longest);
    *longest = (Row){"min", GOAL_AT_LEAST, TARGET_MINUTES, .headline = true};
    side_by_side(RUN_COUNT, find_longest, longest);
    row_print(longest, "Longest freeze that keeps the player (virtual clock)");
    report_return(0, 800);
    report_return(100, 1200);
    return EXIT_SUCCESS;
}
