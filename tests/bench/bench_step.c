// Catch-up speed: how fast recorded frames replay, hashes included, in the reference world and in
// one ten times its size.
#include <string.h>
#include <time.h>

#include "shared/base/memory.h"
#include "shared/sim/snapshot.h"
#include "tests/bench/census.h"

enum {
    WARM_UP_TICKS = 20 * TICKS_PER_SECOND,
    TIMED_TICKS = 60 * TICKS_PER_SECOND,
    HASH_PERIOD_TICKS = 30,
    LARGE_SCALE = 10,
};

typedef struct {
    Level *level;
    World *start;
    Input *inputs; // By tick, then by seat.
    uint64_t final_hash;
    Census census;
} Recording;

static Recording record(uint16_t scale) {
    const uint16_t players = (uint16_t)(scale * REFERENCE_PLAYERS);
    Recording recording = {.level = arena_reference(scale)};
    BotMatch *match = load_match_create(recording.level, players, WARM_UP_TICKS);
    recording.start = world_clone(match->world);
    recording.inputs = NEW(Input, (size_t)TIMED_TICKS * players);
    for (size_t tick = 0; tick < TIMED_TICKS; tick++) {
        census_step(&recording.census, match, TIMED_TICKS);
        memcpy(&recording.inputs[tick * players], match->frame.inputs, players * sizeof(Input));
    }
    recording.final_hash = world_hash(match->world);
    bot_match_destroy(match);
    census_require(&recording.census, scale);
    return recording;
}

// As a multiple of real time, by the processor time that it takes.
static double replay_speed(const Recording *recording) {
    World *world = world_clone(recording->start);
    Frame frame = {.input_count = world->seat_count};
    uint64_t hash = 0;
    const clock_t began = clock();
    for (size_t tick = 0; tick < TIMED_TICKS; tick++) {
        memcpy(frame.inputs, &recording->inputs[tick * frame.input_count],
               frame.input_count * sizeof(Input));
        world_step(world, &frame, NULL);
        if ((tick + 1) % HASH_PERIOD_TICKS == 0) hash = world_hash(world);
    }
    const double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    if (hash != recording->final_hash) refuse("the replay differs from the match");
    world_destroy(world);
    return (double)TIMED_TICKS / TICKS_PER_SECOND / seconds;
}

static void print_speed(const Row *row, const Recording *recording) {
    row_print(row, "Catch-up speed over real time: %d players, %.0f creatures, %.0f projectiles",
              recording->start->seat_count, recording->census.creatures,
              recording->census.projectiles);
}

static void discard(Recording *recording) {
    memory_free(recording->inputs);
    world_destroy(recording->start);
    arena_destroy(recording->level);
}

int main(void) {
    Recording reference = record(1), large = record(LARGE_SCALE);
    Row speed = {.unit = "x", .goal = GOAL_AT_LEAST, .target = 1000, .headline = true};
    Row large_speed = {.unit = "x"};
    Row growth = {.unit = "x", .goal = GOAL_AT_MOST, .target = 12, .headline = true};
    // In turns, so that a spell of noise falls on both alike.
    for (size_t run = 0; run < RUN_COUNT; run++) {
        speed.runs[run] = replay_speed(&reference);
        large_speed.runs[run] = replay_speed(&large);
        growth.runs[run] = speed.runs[run] / large_speed.runs[run];
    }
    print_speed(&speed, &reference);
    print_speed(&large_speed, &large);
    row_print(&growth, "Cost of a tick at %d times the size", LARGE_SCALE);
    discard(&reference);
    discard(&large);
    return EXIT_SUCCESS;
}
