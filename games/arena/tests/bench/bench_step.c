// What the simulation costs, in processor time: catching up on recorded tick inputs, with their
// decoding and hashes, in the reference world and in harder ones; and bots, predictions and
// snapshots.
#include <inttypes.h>
#include <time.h>

#include "client/prediction/prediction.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/bench/census.h"
#include "protocol/tick_codec.h"
#include "shared/base/memory.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"

enum {
    WARM_UP_TICKS = 20 * TICKS_PER_SECOND,
    TIMED_TICKS = 60 * TICKS_PER_SECOND,
    SHORT_TICKS = 5 * TICKS_PER_SECOND, // For both, in the worlds that have no target.
    LARGE_SCALE = 10,
    THRONG = 1000,
    REPEATS = 20, // Of what is too quick to time once.
};

typedef struct {
    World *start;
    uint32_t tick_count;
    Bytes *tick_inputs;
    uint64_t final_hash;
    Census census;
} PlayedMatch;

static double cpu_us(void) { return (double)clock() * SECOND_US / CLOCKS_PER_SEC; }

static uint32_t check_of(const World *world) {
    return tick_is_checked(world->tick) ? (uint32_t)world_hash(world) : 0;
}

static void toggle_doors(BotMatch *match) {
    const World *world = match->world;
    TickInput *tick_input = &match->tick_input;
    for (uint8_t i = 0;
         i < arena_of(world)->door_count && tick_input->command_count < TICK_COMMANDS_MAX; i++)
        tick_input->commands[tick_input->command_count++] = (TickCommand){
            .kind = TICK_GAME,
            .action = arena_of(world)->doors[i].shut ? ARENA_OPEN_DOOR : ARENA_SHUT_DOOR,
            .object = arena_of(world)->doors[i].object};
}

// As if all were people, each on a different link.
static void give_view_lags(BotMatch *match) {
    for (uint16_t seat = 0; seat < match->tick_input.input_count; seat++)
        as_arena_input(&match->tick_input.inputs[seat])->view_lag_ticks =
            (uint8_t)(1 + seat % VIEW_LAG_MAX_TICKS);
}

// Plays the match on, and destroys it. `amend` may change each tick input, or be NULL.
static PlayedMatch record(BotMatch *match, uint32_t tick_count, void (*amend)(BotMatch *match)) {
    World *world = match->world;
    PlayedMatch recording = {world_clone(world), tick_count, NEW(Bytes, tick_count), 0, {0, 0}};
    for (uint32_t tick = 0; tick < tick_count; tick++) {
        bot_match_plan(match);
        if (amend) amend(match);
        uint8_t bytes[TICK_INPUT_SIZE_MAX];
        Wire wire = wire_writer(bytes, sizeof bytes);
        uint32_t check = check_of(world);
        if (!tick_input_wire(&wire, world, &match->tick_input, &check))
            refuse("a tick input cannot be written");
        recording.tick_inputs[tick] = bytes_copy(bytes, wire_size(&wire));
        world_step(world, &match->tick_input, NULL);
        census_count(&recording.census, world, tick_count);
    }
    recording.final_hash = world_hash(world);
    bot_match_destroy(match);
    return recording;
}

static void discard(PlayedMatch *recording) {
    for (uint32_t tick = 0; tick < recording->tick_count; tick++)
        bytes_free(&recording->tick_inputs[tick]);
    memory_free(recording->tick_inputs);
    world_destroy(recording->start);
}

static double replay_us_per_tick(const PlayedMatch *recording) {
    World *world = world_clone(recording->start);
    TickInput tick_input = {0};
    const double began_us = cpu_us();
    for (uint32_t tick = 0; tick < recording->tick_count; tick++) {
        Wire wire =
            wire_reader(recording->tick_inputs[tick].data, recording->tick_inputs[tick].size);
        uint32_t check = 0;
        if (!tick_input_wire(&wire, world, &tick_input, &check) || check != check_of(world))
            refuse("the replay differs from the match at tick %" PRIu32, world->tick);
        world_step(world, &tick_input, NULL);
    }
    const double elapsed_us = cpu_us() - began_us;
    if (world_hash(world) != recording->final_hash) refuse("the replay differs from the match");
    world_destroy(world);
    return elapsed_us / recording->tick_count;
}

static double replay_speed(const PlayedMatch *recording) {
    return (double)SECOND_US / TICKS_PER_SECOND / replay_us_per_tick(recording);
}

static void print_recording(const Row *row, const char *what, const PlayedMatch *recording) {
    row_print(row, "%s: %d players, %.0f creatures, %.0f projectiles", what,
              recording->start->seat_count, recording->census.creatures,
              recording->census.projectiles);
}

static PlayedMatch record_reference(const Level *level, uint16_t scale,
                                    void (*amend)(BotMatch *match)) {
    const PlayedMatch recording =
        record(load_match_create(level, (uint16_t)(scale * REFERENCE_PLAYERS), WARM_UP_TICKS),
               TIMED_TICKS, amend);
    census_require(&recording.census, scale);
    return recording;
}

static void measure_catch_up(void) {
    Level *level = arena_reference(1), *large_level = arena_reference(LARGE_SCALE);
    PlayedMatch reference = record_reference(level, 1, NULL),
                lagged = record_reference(level, 1, give_view_lags),
                large = record_reference(large_level, LARGE_SCALE, NULL);
    Row speed = {.unit = "x", .goal = GOAL_AT_LEAST, .target = 2000, .headline = true};
    Row lagged_speed = {.unit = "x", .goal = GOAL_AT_LEAST, .target = 2000};
    Row large_speed = {.unit = "x"};
    Row growth = {.unit = "x", .goal = GOAL_AT_MOST, .target = 12, .headline = true};
    // In turns, so that a spell of noise falls on both alike.
    for (size_t run = 0; run < RUN_COUNT; run++) {
        speed.runs[run] = replay_speed(&reference);
        lagged_speed.runs[run] = replay_speed(&lagged);
        large_speed.runs[run] = replay_speed(&large);
        growth.runs[run] = speed.runs[run] / large_speed.runs[run];
    }
    print_recording(&speed, "Catch-up speed over real time", &reference);
    print_recording(&lagged_speed, "The same with lag compensation for all", &lagged);
    print_recording(&large_speed, "Catch-up speed over real time", &large);
    row_print(&growth, "Cost of a tick at %d times the size", LARGE_SCALE);
    discard(&reference);
    discard(&lagged);
    discard(&large);
    arena_destroy(level);
    arena_destroy(large_level);
}

static BotMatch *warm_match(const Level *level, uint16_t players, GameMode mode, BotStyle style) {
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){.game = &arena_game, .players_max = players, .seed = 1, .mode = mode},
        style);
    bot_match_run(match, SHORT_TICKS);
    return match;
}

typedef struct {
    const char *what;
    const Level *level;
    uint16_t players;
    GameMode mode;
    bool toggling_doors;
} Stress;

static void measure_stress(Stress stress) {
    PlayedMatch recording =
        record(warm_match(stress.level, stress.players, stress.mode, BOT_STYLE_LOAD), SHORT_TICKS,
               stress.toggling_doors ? toggle_doors : NULL);
    Row row = {.unit = "us"};
    for (size_t run = 0; run < RUN_COUNT; run++)
        row.runs[run] = replay_us_per_tick(&recording);
    print_recording(&row, stress.what, &recording);
    discard(&recording);
}

// Allies neither kill each other nor stop shots, so it is in co-op that a crowd stays thickest.
static void measure_crowds(const Level *foundry) {
    Level *cell = arena_from_text("###\n#S#\n###\n");
    measure_stress((Stress){"A tick on foundry", foundry, THRONG, MODE_FREE_FOR_ALL, false});
    measure_stress((Stress){"A tick on foundry, in co-op", foundry, THRONG, MODE_COOP, false});
    measure_stress((Stress){"A tick in one cell, in co-op", cell, THRONG, MODE_COOP, false});
    arena_destroy(cell);
}

static void measure_limits(void) {
    Level *swarming = arena_generate(
        &(ArenaDesc){256, 64, 36, LEVEL_CREATURES_MAX / NEST_CREATURES_MAX, NEST_CREATURES_MAX, 1});
    Level *vast = arena_generate(&(ArenaDesc){LEVEL_SIDE_MAX_CELLS, 64, 36, 32, 15, 1});
    Level *gated = arena_reference(LARGE_SCALE);
    arena_add_set_pieces(gated);
    measure_stress((Stress){"A tick with the most creatures", swarming, REFERENCE_PLAYERS,
                            MODE_FREE_FOR_ALL, false});
    measure_stress(
        (Stress){"A tick on the largest map", vast, REFERENCE_PLAYERS, MODE_FREE_FOR_ALL, false});
    measure_stress((Stress){"A tick in which 32 doors open or shut", gated,
                            LARGE_SCALE * REFERENCE_PLAYERS, MODE_FREE_FOR_ALL, true});
    arena_destroy(swarming);
    arena_destroy(vast);
    arena_destroy(gated);
}

// The scent is spread in one tick of every few, and in co-op it covers most of the map.
static void measure_scent(void) {
    Level *level = arena_generate(&(ArenaDesc){LEVEL_SIDE_MAX_CELLS, THRONG, 360, 320, 15, 1});
    BotMatch *match = warm_match(level, THRONG, MODE_COOP, BOT_STYLE_LOAD);
    Row row = {.unit = "us"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        for (uint32_t tick = 0; tick < TICKS_PER_SECOND; tick++) {
            bot_match_plan(match);
            const double began_us = cpu_us();
            world_step(match->world, &match->tick_input, NULL);
            const double elapsed_us = cpu_us() - began_us;
            row.runs[run] = MAX(row.runs[run], elapsed_us);
        }
    }
    row_print(&row, "The slowest tick of a second on the largest map, in co-op: %d players",
              THRONG);
    bot_match_destroy(match);
    arena_destroy(level);
}

static void measure_bots(const Level *level) {
    BotMatch *match = warm_match(level, THRONG, MODE_FREE_FOR_ALL, BOT_STYLE_FIGHTER);
    Row row = {.unit = "us"};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        for (uint32_t tick = 0; tick < SHORT_TICKS; tick++) {
            const double began_us = cpu_us();
            bot_match_plan(match);
            row.runs[run] += (cpu_us() - began_us) / SHORT_TICKS;
            world_step(match->world, &match->tick_input, NULL);
        }
    }
    row_print(&row, "A tick's thinking by %d fighter bots on %s", THRONG, level->name);
    bot_match_destroy(match);
}

static double prediction_us(const BotMatch *match, uint32_t ticks) {
    World *guess = world_clone(match->world);
    TickInput tick_input = match->tick_input;
    tick_input.predicted = true;
    const double began_us = cpu_us();
    for (int i = 0; i < REPEATS; i++) {
        world_copy(guess, match->world);
        for (uint32_t tick = 0; tick < ticks; tick++)
            world_step(guess, &tick_input, NULL);
    }
    const double elapsed_us = cpu_us() - began_us;
    world_destroy(guess);
    return elapsed_us / REPEATS;
}

static void time_snapshots(const World *world, double *save_us, double *load_us) {
    for (int i = 0; i < REPEATS; i++) {
        const double began_us = cpu_us();
        Bytes snapshot = snapshot_save(world);
        const double saved_us = cpu_us();
        Error error;
        World *loaded = snapshot_load(&arena_game, world->level, snapshot, &error);
        *save_us += (saved_us - began_us) / REPEATS;
        *load_us += (cpu_us() - saved_us) / REPEATS;
        if (!loaded) refuse("%s", error.text);
        world_destroy(loaded);
        bytes_free(&snapshot);
    }
}

static void measure_copies(const Level *level) {
    BotMatch *match = warm_match(level, THRONG, MODE_FREE_FOR_ALL, BOT_STYLE_LOAD);
    Row copy = {.unit = "us"}, prediction = copy, save = copy, load = copy;
    for (size_t run = 0; run < RUN_COUNT; run++) {
        copy.runs[run] = prediction_us(match, 0);
        prediction.runs[run] = prediction_us(match, PREDICTION_MAX_TICKS);
        time_snapshots(match->world, &save.runs[run], &load.runs[run]);
    }
    row_print(&copy, "Copying a world of %d players on %s", THRONG, level->name);
    row_print(&prediction, "The same, and predicting %d ticks", PREDICTION_MAX_TICKS);
    row_print(&save, "Saving a snapshot of it");
    row_print(&load, "Loading the snapshot");
    bot_match_destroy(match);
}

int main(void) {
    measure_catch_up();
    Level *foundry = level_cook("foundry"), *expanse = level_cook("expanse");
    measure_crowds(foundry);
    measure_limits();
    measure_scent();
    measure_stress((Stress){"A tick on expanse", expanse, THRONG, MODE_FREE_FOR_ALL, false});
    measure_bots(expanse);
    measure_copies(expanse);
    level_destroy(foundry);
    level_destroy(expanse);
    return EXIT_SUCCESS;
}
