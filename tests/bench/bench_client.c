// How play feels: how soon an input shows and how far others are corrected, on the virtual clock;
// and what a real window costs, drawing and minimised.
#include <string.h>

#include "shared/sim/rules/state.h"
#include "tests/bench/load.h"
#include "tests/bench/usage.h"
#include "tests/support/reaction.h"
#include "tests/support/x_display.h"

#define MATCH_US MINUTE_US
#define SPAN_US (2 * SECOND_US)

enum { SEATS = 8, SAMPLES_MAX = 1 << 16, GUESS_TICKS = 64, CROWD = 63, UNCAPPED_FPS = 1000 };

static RigClient *join_at(Rig *rig, int rtt_ms, const char *settings) {
    RigClient *client =
        rig_join(rig, path_format("client.net_sim=delay=%dms %s", rtt_ms / 2, settings).text);
    rig_run(rig, 3 * SECOND_US);
    return client;
}

static void report_reaction(int rtt_ms, int frames_per_second) {
    Row row = {.unit = "", .goal = GOAL_AT_MOST, .target = 1};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Rig *rig = rig_create(run, "url=hub");
        RigClient *client =
            join_at(rig, rtt_ms, path_format("client.max_fps=%d", frames_per_second).text);
        row.runs[run] = reaction_worst_frames(rig, client, 0);
        rig_destroy(rig);
    }
    row_print(&row, "Frames until own input shows, at worst, %d ms RTT, %d FPS", rtt_ms,
              frames_per_second);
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
    const Pawn *guess = &tally->guesses[world->tick % GUESS_TICKS][seat], *is = &world->pawns[seat];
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
        if (!prediction || !prediction->foresees) refuse("the client stopped predicting");
        const World *shown = prediction->coming;
        tally->ticks[shown->tick % GUESS_TICKS] = shown->tick;
        memcpy(tally->guesses[shown->tick % GUESS_TICKS], shown->pawns, sizeof *tally->guesses);
        for (uint16_t seat = 0; seat < rig->server->world->seat_count; seat++) {
            const double px = miss_px(tally, prediction->world, seat);
            add_sample(&tally->corrections, px);
            if (px > 0) add_sample(&tally->felt_corrections, px);
        }
    }
}

static void report_corrections(int rtt_ms, Goal goal) {
    Row corrections = {.unit = " px", .goal = goal, .target = PAWN_RADIUS_PX};
    Row felt = corrections, errors = {.unit = " px"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Rig *rig = rig_create(
            run, path_format("server.max_players=%d server.bots=%d", SEATS, SEATS - 1).text);
        Tally *tally = NEW(Tally, 1);
        tally_match(tally, rig, join_at(rig, rtt_ms, ""));
        corrections.runs[run] = percentile_95(&tally->corrections);
        felt.runs[run] = percentile_95(&tally->felt_corrections);
        errors.runs[run] = percentile_95(&tally->errors);
        rig_destroy(rig);
        memory_free(tally);
    }
    row_print(&corrections, "Correction of another player in a frame, p95, %d ms RTT", rtt_ms);
    row_print(&felt, "The same, of only the frames that correct them, %d ms RTT", rtt_ms);
    row_print(&errors, "Their distance from where they turn out to be, p95, %d ms RTT", rtt_ms);
}

// The frames of the next whole second, from `stat pacing`.
static double await_draws(Process *client) {
    const size_t seen = strlen(process_output(client));
    for (int64_t waited_us = 0; waited_us < 5 * SECOND_US; waited_us += 5 * MILLISECOND_US) {
        const char *figure = strstr(process_output(client) + seen, " ticks, ");
        if (figure) return strtod(figure + strlen(" ticks, "), NULL);
        sleep_for(5 * MILLISECOND_US);
    }
    refuse("the client printed no pacing:\n%s", process_output(client));
}

static void report_frames(Process *client, const char *which) {
    Row cpu = {.unit = " ms", .goal = GOAL_AT_MOST, .target = 16.7};
    Row rate = {.unit = " FPS", .goal = GOAL_AT_LEAST, .target = 60};
    await_draws(client);
    await_draws(client);
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const double before_ms = usage_cpu_ms(client->id);
        rate.runs[run] = await_draws(client);
        cpu.runs[run] = (usage_cpu_ms(client->id) - before_ms) / rate.runs[run];
    }
    row_print(&cpu, "Client CPU per frame, 1280 x 720 in software, %s", which);
    row_print(&rate, "Frame rate with no cap, %s", which);
}

static void report_minimised(const XDisplay *display, Process *client) {
    Row row = {.unit = "% of a core", .goal = GOAL_AT_MOST, .target = 1};
    if (!x_display_run(display, ARGS("xdotool", "search", "--name", "^Tickwarp", "windowminimize")))
        refuse("cannot minimise the window");
    process_await_output(client, "Stalled until the window is back");
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const double before_ms = usage_cpu_ms(client->id);
        sleep_for(SPAN_US);
        row.runs[run] = 100 * (usage_cpu_ms(client->id) - before_ms) * MILLISECOND_US / SPAN_US;
    }
    row_print(&row, "Client CPU, minimised");
}

static void report_window(void) {
    Load load = load_host("expanse", CROWD + VIEWPORTS_MAX);
    XDisplay display = {0};
    x_display_start(&display, &load.scratch, "1400x800");
    load_join(&load, load.server->address, CROWD);
    unsetenv("SDL_VIDEODRIVER");
    setenv("SDL_RENDER_DRIVER", "software", true);
    Process *client = process_start(
        &load.scratch, (ProcessDesc){.home = "player", .display = display.name}, "tickwarp",
        ARGS(load.server->address, "--bot", "--set", "client.bot_style=load", "--max-fps",
             path_format("%d", UNCAPPED_FPS).text, "--exec", "stat pacing"));
    process_await(client, "joined", 0);
    report_frames(client, "one player");
    process_type(client, "addplayer");
    process_await(client, "joined", 1);
    report_frames(client, "split screen");
    process_type(client, "removeplayer");
    process_await(load.server, "player change=left", 0);
    report_minimised(&display, client);
    check_in_step(load.server, client, 0);
    process_destroy(client);
    x_display_stop(&display);
    load_finish(&load);
}

int main(void) {
    static const int rtts_ms[] = {0, 100, 300};
    for (size_t i = 0; i < COUNT_OF(rtts_ms); i++) {
        report_reaction(rtts_ms[i], 60);
        report_reaction(rtts_ms[i], 144);
    }
    report_corrections(100, GOAL_AT_MOST);
    report_corrections(300, GOAL_NONE);
    report_window();
    return EXIT_SUCCESS;
}
