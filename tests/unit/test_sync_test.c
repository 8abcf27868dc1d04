// --sync-test passes every game, and names each of the usual mistakes in a game that makes it.
#include "server/sync_test/sync_test.h"
#include "shared/base/memory.h"
#include "tests/support/assert_text.h"
#include "tests/support/game_maps.h"
#include "tests/support/levels.h"
#include "tests/support/testing.h"

enum { BUG_TICK = 40 };

typedef struct {
    uint32_t number;
} Cache;

typedef struct {
    Body body;
    uint32_t total;
    uint32_t hidden;
    Cache *cache;
} State;

static const Field STATE_FIELDS[] = {FIELD_BODY(State, body), FIELD_ANY(State, total),
                                     FIELD_DERIVED(State, hidden), FIELD_DERIVED(State, cache),
                                     FIELD_END};
static const Field NO_FIELDS[] = {FIELD_END};

static State *state_of(const World *world) { return world_state(world); }
static void start(World *world, Events *events) { (void)world, (void)events; }
static void on_player(World *world, uint16_t seat, PlayerChange change) {
    (void)world, (void)seat, (void)change;
}
static const Body *body(const World *world, uint16_t seat) {
    return (void)seat, &state_of(world)->body;
}
static void create_cache(World *world) { state_of(world)->cache = NEW(Cache, 1); }
static void destroy_cache(World *world) { memory_free(state_of(world)->cache); }
static void rebuild_cache(World *world) { state_of(world)->cache->number = state_of(world)->total; }
static void copy_cache(World *to, const World *from) {
    *state_of(to)->cache = *state_of(from)->cache;
}

static void step_with_cache(World *world, bool predicted, Events *events) {
    (void)predicted, (void)events;
    if (world->tick >= BUG_TICK) state_of(world)->total = ++state_of(world)->cache->number;
}

static void step_with_static(World *world, bool predicted, Events *events) {
    static uint32_t shots_fired;
    (void)predicted, (void)events;
    if (world->tick >= BUG_TICK) state_of(world)->total = ++shots_fired;
}

// The assembly hides the mistake from the compiler, which would refuse it.
__attribute__((no_sanitize("address"))) static void step_uninitialised(World *world, bool predicted,
                                                                       Events *events) {
    (void)predicted, (void)events;
    uint32_t speeds[256];
    __asm__ volatile("" : "=m"(speeds));
    if (world->tick >= BUG_TICK) state_of(world)->total = speeds[0];
}

// No field of the schema ever differs.
static void step_with_hidden_state(World *world, bool predicted, Events *events) {
    (void)predicted, (void)events;
    if (world->tick >= BUG_TICK) state_of(world)->hidden++;
}

static const Game SOUND_GAME = {.name = "small",
                                .input = NO_FIELDS,
                                .state = STATE_FIELDS,
                                .state_size = sizeof(State),
                                .start = start,
                                .step = step_with_cache,
                                .on_player = on_player,
                                .player_body = body,
                                .cache = {create_cache, copy_cache, rebuild_cache, destroy_cache}};

static Error verdict_on(const Game *game) {
    Level *level = level_of_square(8, 2);
    Error error = {""};
    const bool passed =
        sync_test_run(&(SyncTestDesc){level, {.game = game, .players_max = 2}, 100}, &error);
    assert_int_equal(passed, error.text[0] == '\0');
    level_free(level);
    return error;
}

static void a_sound_game_passes(void **state) {
    (void)state;
    assert_string_equal(verdict_on(&SOUND_GAME).text, "");
}

static void a_static_variable_is_named(void **state) {
    (void)state;
    Game game = SOUND_GAME;
    game.step = step_with_static;
    const Error error = verdict_on(&game);
    assert_text_contains(error.text, "tick 40 differs");
    assert_text_contains(error.text, ": total: ");
    assert_text_contains(error.text, "the static variable");
    assert_text_contains(error.text, "shots_fired");
}

static void an_uninitialised_field_is_named(void **state) {
    (void)state;
    Game game = SOUND_GAME;
    game.step = step_uninitialised;
    const Error error = verdict_on(&game);
    assert_text_contains(error.text, "tick 40 differs when the stack holds other bytes: total: ");
    assert_text_contains(error.text, "uninitialised");
}

static void state_outside_the_schema_is_named(void **state) {
    (void)state;
    Game game = SOUND_GAME;
    game.step = step_with_hidden_state;
    const Error error = verdict_on(&game);
    assert_text_contains(error.text, ": hidden, which is FIELD_DERIVED");
    assert_text_contains(error.text, "outside the schema");
}

static void a_cache_that_a_copy_forgets_is_named(void **state) {
    (void)state;
    Game game = SOUND_GAME;
    game.cache.copy = NULL;
    const Error error = verdict_on(&game);
    assert_text_contains(error.text, "differs in a copy: total: ");
    assert_text_contains(error.text, "a cache that the copy forgets");
}

// Each match is short, so that an intermission and a second match are played too.
static void every_game_is_in_sync(void **state) {
    (void)state;
    for (const Game *const *game = GAMES; *game; game++) {
        Level *level = game_map_cook(*game, game_map_file(*game, 0).text);
        const SyncTestDesc desc = {
            level, {*game, 6, 15 * TICKS_PER_SECOND, 1, MODE_FREE_FOR_ALL}, 30 * TICKS_PER_SECOND};
        Error error;
        if (!sync_test_run(&desc, &error)) fail_msg("%s: %s", (*game)->name, error.text);
        level_destroy(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_game_passes),
        cmocka_unit_test(a_static_variable_is_named),
        cmocka_unit_test(an_uninitialised_field_is_named),
        cmocka_unit_test(state_outside_the_schema_is_named),
        cmocka_unit_test(a_cache_that_a_copy_forgets_is_named),
        cmocka_unit_test(every_game_is_in_sync),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
