// Whether what a player sees is what they hit, and what a stall costs them. All of it runs on the
// virtual clock and network, so the figures are the same on any machine.
#include "games/arena/tests/duel.h"
#include "tests/bench/parallel.h"

enum { SHOTS = 500, SEEN_HITS_MIN = 30, STALLS = 400, GOOD_HEALTH = 80 };
#define STALL_US (4 * SECOND_US) // Long enough for the player to be away.

static double percent(uint32_t part, uint32_t whole) { return 100.0 * part / whole; }

typedef struct {
    DuelDesc desc;
    DuelResult results[RUN_COUNT];
} Duels;

static void run_duel(void *shared, size_t run) {
    Duels *duels = shared;
    DuelDesc desc = duels->desc;
    desc.seed = run + 1;
    duels->results[run] = duel_run(&desc);
}

static void report_duels(int rtt_ms, bool rough, bool dashing) {
    const bool targeted = rtt_ms > 0, headline = rtt_ms == 250 && !dashing;
    const Goal at_most = targeted ? GOAL_AT_MOST : GOAL_NONE;
    Row hits = {.unit = "%",
                .goal = targeted ? GOAL_AT_LEAST : GOAL_NONE,
                .target = rough ? 95 : 99,
                .headline = headline};
    Row error = {.unit = "px", .goal = at_most, .target = 2, .headline = headline && !rough};
    Row speed = {.unit = "x", .goal = at_most, .target = 1.1, .headline = headline && !rough};
    Row unseen = {.unit = "%"}, warned = {.unit = "%"}, rewind = {.unit = "ms"},
        notice = {.unit = "ms"};
    const Path settings =
        path_format("client.net_sim=delay=%dms%s", rtt_ms / 2, rough ? ",jitter=20ms,loss=2%" : "");
    Duels *duels = shared_alloc(sizeof *duels);
    duels->desc = (DuelDesc){0, settings.text, dashing, SHOTS};
    side_by_side(RUN_COUNT, run_duel, duels);
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const DuelResult result = duels->results[run];
        if (result.by_shooter.seen < SEEN_HITS_MIN || result.counted == 0)
            refuse("the shooter hardly ever hit");
        hits.runs[run] = percent(result.by_shooter.seen_counted, result.by_shooter.seen);
        unseen.runs[run] = percent(result.counted - result.by_shooter.seen_counted, result.counted);
        warned.runs[run] = percent(result.by_target.seen_counted, result.counted);
        error.runs[run] = result.error_px;
        speed.runs[run] = result.speed_ratio;
        rewind.runs[run] = result.rewind_ms;
        notice.runs[run] = result.notice_ms;
    }
    const Path line = path_format("%s, %d ms RTT%s", dashing ? "dashing" : "strafing", rtt_ms,
                                  rough ? ", 20 ms jitter, 2% loss" : "");
    cell_print(&hits, "Seen hits that count", line.text);
    cell_print(&unseen, "Hits that the shooter did not see", line.text);
    cell_print(&warned, "Hits that the target saw land", line.text);
    cell_print(&error, "Drawn off the true path, p99", line.text);
    cell_print(&speed, "Peak drawn speed over true", line.text);
    cell_print(&rewind, "Hit after reaching cover", line.text);
    cell_print(&notice, "The same, as the target sees it", line.text);
}

typedef struct {
    uint32_t match_number;
    uint16_t deaths;
    uint8_t health;
} Vitals;

// The client's bot may walk into a portal, and then the server has a new world.
static Vitals vitals_of(const Rig *rig, const RigClient *client) {
    const World *world = rig->server->world;
    const uint16_t seat = rig_seat(client);
    return (Vitals){world->match.number, world->players[seat].standing.tallies[TALLY_DEATHS],
                    arena_of(world)->pawns[seat].health};
}

typedef struct {
    Row deaths, hurt;
} StallRows;

// The client is frozen with no warning, at a random moment of a bot's play.
static void count_stall_losses(void *shared, size_t run) {
    StallRows *rows = shared;
    const uint64_t seed = run + 1;
    Rig *rig = rig_create_from(
        &(RigDesc){&arena_game, NULL, seed,
                   "url=foundry server.max_players=8 server.bots=7 server.time_limit=0", NULL});
    RigClient *client =
        rig_join(rig, "client.bot=on client.catch_up=instant client.net_sim=delay=25ms");
    Random random = {seed};
    uint32_t fatal_count = 0, hurt_count = 0;
    for (uint32_t stall_count = 0; stall_count < STALLS;) {
        rig_run(rig, SECOND_US + random_below(&random, 4 * SECOND_US));
        const Vitals before = vitals_of(rig, client);
        if (before.health < GOOD_HEALTH || !rig_is_playing(rig, client)) continue;
        node_freeze(&client->node, STALL_US);
        rig_run(rig, STALL_US);
        if (rig_run_until_playing(rig, client, MINUTE_US) == NEVER_US)
            refuse("the client did not come back");
        const Vitals after = vitals_of(rig, client);
        if (after.match_number != before.match_number) continue;
        stall_count++;
        fatal_count += after.deaths != before.deaths;
        hurt_count += after.deaths != before.deaths || after.health < before.health;
    }
    rows->deaths.runs[run] = percent(fatal_count, STALLS);
    rows->hurt.runs[run] = percent(hurt_count, STALLS);
    rig_destroy(rig);
}

static void report_stalls(void) {
    StallRows *rows = shared_alloc(sizeof *rows);
    *rows = (StallRows){{"%", GOAL_AT_MOST, 1, .headline = true}, {.unit = "%"}};
    side_by_side(RUN_COUNT, count_stall_losses, rows);
    row_print(&rows->deaths, "Deaths in stalls that begin at %d health or more, among 7 bots",
              GOOD_HEALTH);
    row_print(&rows->hurt, "Those stalls that cost any health");
}

int main(void) {
    for (int dashing = 0; dashing <= 1; dashing++) {
        report_duels(0, false, dashing);
        for (int rough = 0; rough <= 1; rough++) {
            report_duels(100, rough, dashing);
            report_duels(250, rough, dashing);
        }
    }
    report_stalls();
    return EXIT_SUCCESS;
}
