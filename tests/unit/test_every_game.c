// What the engine needs of any game's rules, checked on every game in games/ and on the tests' own.
// Each plays its default map, with bots, random inputs, pauses, and players who come and go.
#include "shared/base/compress.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"
#include "shared/sim/world_diff.h"
#include "tests/support/bot_match.h"
#include "tests/support/game_maps.h"
#include "tests/support/testing.h"

enum { SEATS = 6, MATCH_TICKS = 500, TICKS = 1500 };

typedef struct {
    Level *level;
    BotMatch *match;
    World *world;
    Random random;
} Fixture;

static int set_up(void **state) {
    const Game *game = *state;
    Error error;
    if (!game_check(game, &error)) fail_msg("%s", error.text);
    Fixture *f = *state = NEW(Fixture, 1);
    f->level = game_map_cook(game, game_map_file(game, 0).text);
    f->match = bot_match_create(f->level, &(WorldDesc){game, SEATS, MATCH_TICKS, 1, MODE_TEAMS},
                                BOT_STYLE_FIGHTER);
    f->world = f->match->world;
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    bot_match_destroy(f->match);
    level_destroy(f->level);
    memory_free(f);
    return 0;
}

// Returns the tick input that it played.
static const TickInput *play_tick(Fixture *f) {
    TickInput *tick_input = &f->match->tick_input;
    bot_match_plan(f->match);
    bot_match_disturb(f->match, &f->random);
    tick_input->inputs[0] = f->world->tick % 10 == 0
                                ? random_input(f->world->game->input, &f->random)
                                : f->world->inputs[0];
    world_step(f->world, tick_input, NULL);
    return tick_input;
}

static void assert_agree(const World *here, const World *there) {
    WorldDifference difference;
    if (world_differs(here, there, &difference))
        fail_msg("tick %u: %s", there->tick, difference.text);
    assert_int_equal(world_hash(here), world_hash(there));
}

static World *reload(const World *world) {
    Bytes snapshot = snapshot_save(world);
    Error error;
    World *loaded = snapshot_load(world->game, world->level, snapshot, &error);
    bytes_free(&snapshot);
    if (!loaded) fail_msg("tick %u: %s", world->tick, error.text);
    return loaded;
}

static void every_state_of_a_match_is_within_its_schema(void **state) {
    Fixture *f = *state;
    for (int tick = 0; tick < TICKS; tick++) {
        play_tick(f);
        World *loaded = reload(f->world);
        assert_int_equal(world_hash(loaded), world_hash(f->world));
        world_destroy(loaded);
    }
    assert_true(f->world->match.number > 1);
}

// It fails if the rules keep state that the schema calls derived, or that is outside the world.
static void a_snapshot_keeps_in_step_with_its_original(void **state) {
    enum { PERIOD_TICKS = 97 }; // A prime, so that snapshots fall on every phase of the rules.
    Fixture *f = *state;
    World *follower = reload(f->world);
    for (int tick = 1; tick <= TICKS; tick++) {
        world_step(follower, play_tick(f), NULL);
        if (tick % PERIOD_TICKS != 0) continue;
        assert_agree(follower, f->world);
        world_destroy(follower);
        follower = reload(f->world);
    }
    world_destroy(follower);
}

// As a client does: copy, run ahead on guesses, and copy again.
static void a_copy_that_has_run_ahead_steps_like_its_original(void **state) {
    Fixture *f = *state;
    World *copy = world_clone(f->world);
    Events *events = NEW(Events, 1); // Never emptied, so it overflows too.
    TickInput *guess = NEW(TickInput, 1);
    for (int tick = 0; tick < TICKS; tick++) {
        world_copy(copy, f->world);
        *guess = *play_tick(f);
        world_step(copy, guess, events);
        assert_agree(copy, f->world);
        guess->predicted = true;
        for (int ahead = 0; ahead < 3; ahead++)
            world_step(copy, guess, events);
    }
    memory_free(guess);
    memory_free(events);
    world_destroy(copy);
}

// A server may send any snapshot. The sanitizers judge whether a step is safe.
static void whatever_loads_is_safe_to_step(void **state) {
    enum { ROUNDS = 3000 };
    Fixture *f = *state;
    for (int tick = 0; tick < 300; tick++)
        play_tick(f);
    Bytes snapshot = snapshot_save(f->world), raw;
    assert_true(decompress_bytes(snapshot.data, snapshot.size, SIZE_MAX, &raw, &(Error){""}));
    bytes_free(&snapshot);
    unsigned loaded_count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t *byte = &raw.data[random_below(&f->random, (uint32_t)raw.size)], original = *byte;
        *byte = (uint8_t[]){0, UINT8_MAX, (uint8_t)random_below(&f->random, 32)}[round % 3];
        snapshot = compress_bytes(raw.data, raw.size, COMPRESS_FAST);
        *byte = original;
        World *world = snapshot_load(f->world->game, f->level, snapshot, &(Error){""});
        bytes_free(&snapshot);
        loaded_count += world != NULL;
        for (int tick = 0; world && tick < 4; tick++)
            world_step(world, &f->match->tick_input, NULL);
        world_destroy(world);
    }
    assert_in_range(loaded_count, ROUNDS / 4, ROUNDS - 1);
    bytes_free(&raw);
}

#define TEST(test) cmocka_unit_test_prestate_setup_teardown(test, set_up, tear_down, (void *)*game)

int main(void) {
    int failures = 0;
    for (const Game *const *game = GAMES; *game; game++) {
        const struct CMUnitTest tests[] = {
            TEST(every_state_of_a_match_is_within_its_schema),
            TEST(a_snapshot_keeps_in_step_with_its_original),
            TEST(a_copy_that_has_run_ahead_steps_like_its_original),
            TEST(whatever_loads_is_safe_to_step),
        };
        print_message("The game %s:\n", (*game)->name);
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
