// How play feels: how soon an input shows and how far others are corrected, on the virtual clock.
#include <string.h>

#include "games/arena/tests/rig.h"
#include "tests/bench/table.h"
#include "tests/support/reaction.h"

#define MATCH_US MINUTE_US

enum { SEATS = 8, SAMPLES_MAX = 1 << 16, GUESS_TICKS = 64 };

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

typedef struct {
    size_t count;
    double px[SAMPLES_MAX];
} Samples;

static void add_sample(Samples *samples, double px) {
    if (px >= 0 && samples->count < SAMPLES_MAX) samples->px[samples->count++] = px;
}

static int compare_samples(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double percentile_95(Samples *samples) {
    if (samples->count < MATCH_US / SECOND_US) refuse("the bots were hardly ever corrected");
    qsort(samples->px, samples->count, sizeof *samples->px, compare_samples);
    return samples->px[samples->count * 95 / 100];
}

// What a client showed of each tick, until the server has played that tick.
typedef struct {
    uint16_t own_seat;
    uint32_t ticks[GUESS_TICKS];
    Pawn guesses[GUESS_TICKS][SEATS];
    Samples corrections, felt_corrections, errors; // Felt ones leave out the zeros.
} Tally;

// How far `world` has a living other player from the guess for its tick; negative if there is none.
static double miss_px(const Tally *tally, const World *world, uint16_t seat) {
    const Pawn *guess = &tally->guesses[world->tick % GUESS_TICKS][seat],
               *is = &arena_of(world)->pawns[seat];
    if (tally->ticks[world->tick % GUESS_TICKS] != world->tick || seat == tally->own_seat ||
        guess->health == 0 || is->health == 0)
        return -1;
    return hypot(guess->body.x_subpx - is->body.x_subpx, guess->body.y_subpx - is->body.y_subpx) /
           SUBPX_PER_PX;
}

static void judge_guesses(Rig *rig, void *context) {
    Tally *tally = context;
    for (uint16_t seat = 0; seat < rig->server->world->seat_count; seat++)
        add_sample(&tally->errors, miss_px(tally, rig->server->world, seat));
}

static void tally_match(Tally *tally, Rig *rig, const RigClient *client) {
    tally->own_seat = rig_seat(client);
    rig->after_server_tick = judge_guesses;
    rig->context = tally;
    for (const int64_t end_us = rig->net.now_us + MATCH_US; rig->net.now_us < end_us;) {
        const uint32_t frame_count = client->picture.frame_count;
        rig_run(rig, MILLISECOND_US);
        if (client->picture.frame_count == frame_count) continue;
        const Prediction *prediction = client->core->game->prediction;
        if (!prediction || !prediction->has_coming) refuse("the client stopped predicting");
        const World *shown = prediction->coming;
        tally->ticks[shown->tick % GUESS_TICKS] = shown->tick;
        memcpy(tally->guesses[shown->tick % GUESS_TICKS], arena_of(shown)->pawns,
               sizeof *tally->guesses);
        for (uint16_t seat = 0; seat < rig->server->world->seat_count; seat++) {
            const double px = miss_px(tally, prediction->world, seat);
            add_sample(&tally->corrections, px);
            if (px > 0) add_sample(&tally->felt_corrections, px);
        }
    }
}

static void report_corrections(int rtt_ms, Goal goal) {
    Row corrections = {.unit = "px", .goal = goal, .target = PAWN_RADIUS_PX};
    Row felt = corrections, errors = {.unit = "px"};
    corrections.headline = goal != GOAL_NONE;
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Rig *rig = arena_rig_create(
            run, path_format("server.max_players=%d server.bots=%d", SEATS, SEATS - 1).text, NULL);
        Tally *tally = NEW(Tally, 1);
        tally_match(tally, rig, join_at(rig, rtt_ms, ""));
        corrections.runs[run] = percentile_95(&tally->corrections);
        felt.runs[run] = percentile_95(&tally->felt_corrections);
        errors.runs[run] = percentile_95(&tally->errors);
        rig_destroy(rig);
        memory_free(tally);
    }
    const Path line = path_format("%d ms RTT", rtt_ms);
    cell_print(&corrections, "Correction of others, p95", line.text);
    cell_print(&felt, "The same, when corrected", line.text);
    cell_print(&errors, "Their error, p95", line.text);
}

int main(void) {
    static const int rtts_ms[] = {0, 100, 300};
    for (size_t i = 0; i < COUNT_OF(rtts_ms); i++) {
        report_reaction(rtts_ms[i], 60);
        report_reaction(rtts_ms[i], 144);
    }
    report_corrections(100, GOAL_AT_MOST);
    report_corrections(300, GOAL_NONE);
    return EXIT_SUCCESS;
}
