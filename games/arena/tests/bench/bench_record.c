// The size of a recording, the time to seek in it and to verify it, what recording costs the
// server's tick thread, and the time to start a rewind.
#include "games/arena/tests/bench/census.h"
#include "games/arena/tests/bench/load.h"
#include "shared/record/recorder.h"
#include "shared/record/recording.h"
#include "shared/record/verify.h"
#include "shared/sim/step.h"
#include "tests/bench/usage.h"

enum { MINUTE_TICKS = 60 * TICKS_PER_SECOND, SEEKS = 300, SMALL_MATCH = 8, TURNS = 8 };
#define TURN_US SECOND_US

static Path record(const Scratch *scratch, BotMatch *match, uint32_t minutes) {
    const Path path =
        scratch_path(scratch, path_format("%u-%u.twr", match->world->players_max, minutes).text);
    Error error;
    Recorder *recorder = recorder_open(path.text, &error);
    if (!recorder) refuse("%s", error.text);
    Events *events = NEW(Events, 1);
    for (uint32_t tick = 0; tick < minutes * MINUTE_TICKS; tick++) {
        events->count = 0;
        bot_match_plan(match);
        world_step(match->world, &match->tick_input, events);
        recorder_add_tick(recorder, match->world, &match->tick_input, events);
        while (recorder_is_behind(recorder))
            sleep_for(MILLISECOND_US);
    }
    memory_free(events);
    if (!recorder_close(recorder, &error)) refuse("%s", error.text);
    return path;
}

static void measure_size(const Path *path, double target_mb, const char *what) {
    Row row = {.unit = "MB", .goal = GOAL_AT_MOST, .target = target_mb, .headline = true};
    for (size_t run = 0; run < RUN_COUNT; run++)
        row.runs[run] = (double)file_version(path->text).size / 1e6;
    row_print(&row, "A recording of 10 minutes, %s", what);
}

static void measure_seeks(const Path *path, uint32_t minutes, double target_ms, const char *what) {
    Error error;
    const double before = proc_number("/proc/self/io", "rchar:");
    Recording *recording = recording_open(path->text, &error);
    if (!recording) refuse("%s", error.text);
    const double read_share =
        (proc_number("/proc/self/io", "rchar:") - before) / (double)file_version(path->text).size;
    if (recording_index(recording).tick_count != minutes * MINUTE_TICKS) refuse("ticks were lost");
    Row row = {.unit = "ms", .goal = GOAL_AT_MOST, .target = target_ms, .headline = true};
    Row opening = {.unit = "%"};
    Random random = {1};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        opening.runs[run] = 100 * read_share;
        for (int i = 0; i < SEEKS; i++) {
            const int64_t began_us = clock_thread_cpu_us();
            if (!recording_seek(recording, random_below(&random, minutes * MINUTE_TICKS), &error))
                refuse("%s", error.text);
            row.runs[run] = MAX(row.runs[run], ms_from_us(clock_thread_cpu_us() - began_us));
        }
    }
    row_print(&row, "The slowest of %d seeks in %u minutes, %s", SEEKS, minutes, what);
    row_print(&opening, "Read to open a recording of %u minutes, %s", minutes, what);
    recording_close(recording);
}

static void measure_verifying(const Path *path, const char *what) {
    Row row = {.unit = "x"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const int64_t began_us = clock_thread_cpu_us();
        uint32_t tick_count;
        Error error;
        if (!recording_verify(path->text, &tick_count, &error)) refuse("%s", error.text);
        row.runs[run] = (double)tick_count / TICKS_PER_SECOND /
                        seconds_from_us(clock_thread_cpu_us() - began_us);
    }
    row_print(&row, "`--verify` over real time, %s", what);
}

static void measure_rewind(Process *client, int seconds) {
    Row row = {.unit = "ms"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        const double before_ms = usage_tick_thread_ms(client->id);
        process_type(client, path_format("rewind %ds", seconds).text);
        process_status(client);
        row.runs[run] = usage_tick_thread_ms(client->id) - before_ms;
    }
    if (!strstr(process_output(client), path_format("the last %d.0 s", seconds).text))
        refuse("the rewind did not reach back %d s", seconds);
    row_print(&row, "Starting a rewind of %d s, %d players", seconds, DEFAULT_SEATS);
}

static double turn_cpu_ms(const Process *server) {
    const double before_ms = usage_tick_thread_ms(server->id);
    sleep_for(TURN_US);
    return usage_tick_thread_ms(server->id) - before_ms;
}

// A recording begins by compressing its map, which is no part of its steady cost.
static void await_first_write(const Path *file) {
    enum { POLL_US = 20 * MILLISECOND_US };
    for (int64_t waited_us = 0; file_version(file->text).size <= (int64_t)sizeof(FileHeader);
         waited_us += POLL_US) {
        if (waited_us > 10 * SECOND_US) refuse("nothing was recorded");
        sleep_for(POLL_US);
    }
}

// Recording is turned on and off in turns, so that a spell of noise falls on both alike.
static void measure_tick_thread(const Load *load) {
    Row row = {.unit = "%", .goal = GOAL_AT_MOST, .target = 5, .headline = true};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        double off_ms = 0, on_ms = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            const Path file =
                scratch_path(&load->scratch, path_format("%zu-%d.twr", run, turn).text);
            off_ms += turn_cpu_ms(load->server);
            process_type(load->server, path_format("record %s", file.text).text);
            await_first_write(&file);
            on_ms += turn_cpu_ms(load->server);
            process_type(load->server, "record stop");
        }
        row.runs[run] = 100 * (on_ms / off_ms - 1);
    }
    load_check(load);
    row_print(&row, "What recording adds to the server's tick thread, %d clients", DEFAULT_SEATS);
}

int main(void) {
    const Scratch scratch = scratch_create();
    Level *small = level_cook("foundry"), *reference = arena_reference(1);
    reference->art.cell_px = CELL_PX; // It has no art, but a level that is stored needs a scale.
    BotMatch *match = bot_match_create(
        small, &(WorldDesc){.game = &arena_game, .players_max = SMALL_MATCH, .seed = 1},
        BOT_STYLE_FIGHTER);
    Path path = record(&scratch, match, 10);
    measure_size(&path, 4, "8 players");
    measure_verifying(&path, "8 players");
    path = record(&scratch, match, 60);
    measure_seeks(&path, 60, 5, "8 players");
    bot_match_destroy(match);

    match = load_match_create(reference, REFERENCE_PLAYERS, MINUTE_TICKS / 3);
    path = record(&scratch, match, 10);
    measure_size(&path, 50, "the reference world");
    measure_seeks(&path, 10, 16, "the reference world");
    bot_match_destroy(match);
    level_destroy(small);
    arena_destroy(reference);
    scratch_destroy(&scratch);

    Load load = load_host_pinned(LARGE_MAP, DEFAULT_SEATS);
    Process *viewer = load_add(&load, "viewer", load.server->address, 1)->process;
    load_join(&load, DEFAULT_SEATS - 1);
    measure_tick_thread(&load);
    measure_rewind(viewer, 10);
    measure_rewind(viewer, 45);
    load_end(&load);
    return 0;
}
