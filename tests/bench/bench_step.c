// Catch-up speed: how fast recorded frames replay, hashes included, in the reference world and in
// one ten times its size.
#include <string.h>

#include "shared/base/clock.h"
#include "shared/base/memory.h"
#include "shared/sim/snapshot.h"
#include "tests/bench/table.h"
#include "tests/support/arena.h"

enum {
    WARM_UP_TICKS = 20 * TICKS_PER_SECOND,
    TIMED_TICKS = 60 * TICKS_PER_SECOND,
    HASH_PERIOD_TICKS = 30,
    LARGE_SCALE = 10,
    SHORTFALL_PERCENT_MAX = 5, // Of the population that the reference world claims.
};

typedef struct {
    uint16_t scale;
    Level *level;
    World *start;
    Input *inputs; // By tick, then by seat.
    uint64_t final_hash;
    double creatures, projectiles; // Alive and in flight, on average.
} Recording;

static uint32_t living_creatures(const World *world) {
    uint32_t count = 0;
    for (uint16_t i = 0; i < world->creature_count; i++)
        count += world->creatures[i].health > 0;
    return count;
}

static Recording record(uint16_t scale) {
    const uint16_t players = (uint16_t)(scale * REFERENCE_PLAYERS);
    Recording recording = {.scale = scale, .level = arena_reference(scale)};
    BotMatch *match = bot_match_create(
        recording.level, &(WorldDesc){.players_max = players, .seed = 1}, BOT_STYLE_LOAD);
    bot_match_run(match, WARM_UP_TICKS);
    recording.start = world_clone(match->world);
    recording.inputs = NEW(Input, (size_t)TIMED_TICKS * players);
    for (size_t tick = 0; tick < TIMED_TICKS; tick++) {
        bot_match_run(match, 1);
        memcpy(&recording.inputs[tick * players], match->frame.inputs, players * sizeof(Input));
        recording.creatures += (double)living_creatures(match->world) / TIMED_TICKS;
        recording.projectiles += (double)match->world->projectile_count / TIMED_TICKS;
    }
    recording.final_hash = world_hash(match->world);
    bot_match_destroy(match);
    return recording;
}

static void require(bool holds, const Recording *recording, const char *claim) {
    if (holds) return;
    refuse("at scale %d, with %.0f creatures and %.0f projectiles, %s", recording->scale,
           recording->creatures, recording->projectiles, claim);
}

static void check_population(const Recording *recording) {
    const double least = recording->scale * (100 - SHORTFALL_PERCENT_MAX) / 100.0;
    require(recording->creatures >= least * REFERENCE_CREATURES &&
                recording->projectiles >= least * REFERENCE_PROJECTILES,
            recording, "the world is emptier than it claims");
}

// As a multiple of real time.
static double replay_speed(const Recording *recording) {
    World *world = world_clone(recording->start);
    Frame frame = {.input_count = world->seat_count};
    uint64_t hash = 0;
    Clock clock = clock_real();
    const int64_t start_us = clock_now_us(&clock);
    for (size_t tick = 0; tick < TIMED_TICKS; tick++) {
        memcpy(frame.inputs, &recording->inputs[tick * frame.input_count],
               frame.input_count * sizeof(Input));
        world_step(world, &frame, NULL);
        if ((tick + 1) % HASH_PERIOD_TICKS == 0) hash = world_hash(world);
    }
    const int64_t elapsed_us = clock_now_us(&clock) - start_us;
    require(hash == recording->final_hash, recording, "the replay differs from the match");
    world_destroy(world);
    return (double)TIMED_TICKS / TICKS_PER_SECOND / seconds_from_us(elapsed_us);
}

static void print_speed(const Row *row, const Recording *recording) {
    row_print(row, "Catch-up speed over real time: %d players, %.0f creatures, %.0f projectiles",
              recording->start->seat_count, recording->creatures, recording->projectiles);
}

static void discard(Recording *recording) {
    memory_free(recording->inputs);
    world_destroy(recording->start);
    arena_destroy(recording->level);
}

int main(void) {
    Recording reference = record(1), large = record(LARGE_SCALE);
    check_population(&reference);
    check_population(&large);
    Row speed = {.unit = "x", .goal = GOAL_AT_LEAST, .target = 1000}, large_speed = {.unit = "x"};
    Row growth = {.unit = "x", .goal = GOAL_AT_MOST, .target = 12};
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
