// Catch-up speed: how fast recorded frames replay, hashes included, in the reference world and in
// one ten times its size. Prints one line of JSON.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/clock.h"
#include "shared/base/memory.h"
#include "shared/base/util.h"
#include "shared/sim/snapshot.h"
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
    fprintf(stderr, "bench_step: at scale %d, with %.0f creatures and %.0f projectiles, %s\n",
            recording->scale, recording->creatures, recording->projectiles, claim);
    exit(EXIT_FAILURE);
}

static void check_population(const Recording *recording) {
    const double least = recording->scale * (100 - SHORTFALL_PERCENT_MAX) / 100.0;
    require(recording->creatures >= least * REFERENCE_CREATURES &&
                recording->projectiles >= least * REFERENCE_PROJECTILES,
            recording, "the world is emptier than it claims");
}

static double replay_step_us(const Recording *recording) {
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
    return (double)elapsed_us / TIMED_TICKS;
}

static double median_of_three(const double values[3]) {
    return CLAMP(values[2], MIN(values[0], values[1]), MAX(values[0], values[1]));
}

static void print_world(const char *name, const Recording *recording, double step_us) {
    printf("\"%s\": {\"players\": %d, \"creatures\": %.0f, \"projectiles\": %.0f, "
           "\"side_cells\": %d, \"step_us\": %.2f, \"times_real_time\": %.0f}, ",
           name, recording->start->seat_count, recording->creatures, recording->projectiles,
           recording->level->width_cells, step_us, (double)SECOND_US / TICKS_PER_SECOND / step_us);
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
    // In turns, so that a spell of noise falls on both alike.
    double reference_runs_us[3], large_runs_us[3];
    for (size_t run = 0; run < 3; run++) {
        reference_runs_us[run] = replay_step_us(&reference);
        large_runs_us[run] = replay_step_us(&large);
    }
    const double reference_us = median_of_three(reference_runs_us);
    const double large_us = median_of_three(large_runs_us);
    printf("{\"bench\": \"step\", ");
    print_world("reference", &reference, reference_us);
    print_world("large", &large, large_us);
    printf("\"cost_ratio\": %.1f}\n", large_us / reference_us);
    discard(&reference);
    discard(&large);
    return EXIT_SUCCESS;
}
