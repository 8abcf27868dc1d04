// How play feels: how soon an input shows, on the virtual clock.
#include "games/arena/tests/rig.h"
#include "tests/bench/table.h"
#include "tests/support/reaction.h"

static RigClient *join_at(Rig *rig, int rtt_ms, const char *settings) {
    RigClient *client =
        rig_join(rig, path_format("client.net_sim=delay=%dms %s", rtt_ms / 2, settings).text);
    rig_run(rig, 3 * SECOND_US);
    return client;
}

static void report_reaction(int rtt_ms, int frames_per_second) {
    Row row = {.unit = "frame", .goal = GOAL_AT_MOST, .target = 1};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Rig *rig = arena_rig_create(run, "url=hub", NULL);
        RigClient *client =
            join_at(rig, rtt_ms, path_format("client.max_fps=%d", frames_per_second).text);
        row.runs[run] = reaction_worst_frames(rig, client, 0);
        rig_destroy(rig);
    }
    row.headline = rtt_ms == 300 && frames_per_second == 60;
    cell_print(&row, path_format("Own input to picture at %d FPS", frames_per_second).text,
               path_format("%d ms RTT", rtt_ms).text);
}

int main(void) {
    static const int rtts_ms[] = {0, 100, 300};
    for (size_t i = 0; i < COUNT_OF(rtts_ms); i++) {
        report_reaction(rtts_ms[i], 60);
        report_reaction(rtts_ms[i], 144);
    }
    return EXIT_SUCCESS;
}
