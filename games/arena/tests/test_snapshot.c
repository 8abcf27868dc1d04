// The arena's snapshots: they continue exactly, refuse what is broken, and say where two worlds
// differ.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "games/arena/rules/state.h"
#include "games/arena/rules/tuning.h"
#include "games/arena/tests/levels.h"
#include "shared/base/compress.h"
#include "shared/sim/schema.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"
#include "shared/sim/world_diff.h"
#include "tests/support/assert_text.h"

typedef struct {
    Level *level;
    BotMatch *match;
    Random disturbances;
} Playthrough;

static void plan(Playthrough *game) {
    bot_match_plan(game->match);
    bot_match_disturb(game->match, &game->disturbances);
}

static void play(Playthrough *game, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        plan(game);
        world_step(game->match->world, &game->match->tick_input, NULL);
    }
}

// Short matches, with comings, goings and pauses.
static Playthrough start(uint64_t seed, uint32_t ticks) {
    Playthrough game = {.level = arena_generate(&(ArenaDesc){40, 4, 6, 3, 5, seed}),
                        .disturbances = {seed}};
    arena_chain_balls(game.level);
    arena_add_set_pieces(game.level);
    game.match = bot_match_create(
        game.level, &(WorldDesc){&arena_game, 6, 700, seed, MODE_FREE_FOR_ALL}, BOT_STYLE_FIGHTER);
    play(&game, ticks);
    return game;
}

static void finish(Playthrough *game) {
    bot_match_destroy(game->match);
    arena_destroy(game->level);
}

static World *reload(const World *world, const Level *level) {
    Bytes snapshot = snapshot_save(world);
    Error error;
    World *loaded = snapshot_load(&arena_game, level, snapshot, &error);
    if (!loaded) fail_msg("tick %u: %s", world->tick, error.text);
    bytes_free(&snapshot);
    return loaded;
}

static void assert_agree(const World *here, const World *there) {
    WorldDifference difference;
    if (world_differs(here, there, &difference)) fail_msg("%s", difference.text);
    assert_int_equal(world_hash(here), world_hash(there));
}

static Bytes unpacked_snapshot(const World *world) {
    Bytes snapshot = snapshot_save(world), raw;
    Error error;
    assert_true(decompress_bytes(snapshot.data, snapshot.size, SIZE_MAX, &raw, &error));
    bytes_free(&snapshot);
    return raw;
}

static World *load_unpacked(const Level *level, const uint8_t *data, size_t size, Error *error) {
    Bytes snapshot = compress_bytes(data, size, COMPRESS_FAST);
    World *world = snapshot_load(&arena_game, level, snapshot, error);
    bytes_free(&snapshot);
    return world;
}

// The period shares no factor with the rules' own, so snapshots fall on every phase of them. The
// loaded worlds get a level of their own, and a game on another map runs in between.
static void test_a_snapshot_from_any_tick_agrees_600_ticks_later(void **state) {
    (void)state;
    enum { PERIOD_TICKS = 25, FOLLOWERS = 600 / PERIOD_TICKS };
    Playthrough game = start(1, 0), twin = start(1, 0), other = start(2, 0);
    World *world = game.match->world, *followers[FOLLOWERS] = {0};
    for (uint32_t tick = 0; tick < 2000; tick++) {
        if (tick % PERIOD_TICKS == 0) {
            World **oldest = &followers[tick / PERIOD_TICKS % FOLLOWERS];
            if (*oldest) assert_agree(*oldest, world);
            world_destroy(*oldest);
            *oldest = reload(world, twin.level);
        }
        play(&other, 1);
        play(&game, 1);
        for (size_t i = 0; i < FOLLOWERS && followers[i]; i++)
            world_step(followers[i], &game.match->tick_input, NULL);
    }
    assert_true(world->match.number > 1);
    for (size_t i = 0; i < FOLLOWERS; i++)
        world_destroy(followers[i]);
    finish(&game);
    finish(&twin);
    finish(&other);
}

static void test_every_state_of_a_match_loads(void **state) {
    (void)state;
    Playthrough game = start(3, 0);
    const World *world = game.match->world;
    for (int32_t tick = 0; tick < 1500; tick++) {
        World *loaded = reload(world, game.level);
        assert_int_equal(world_hash(loaded), world_hash(world));
        world_destroy(loaded);
        play(&game, 1);
    }
    finish(&game);
}

// A save may put a pawn so near the edge that its muzzle would be off the map.
static void test_a_shot_from_the_edge_of_the_map_leaves_a_world_that_loads(void **state) {
    (void)state;
    Level *level = arena_from_text("S....\n.....\n");
    World *world = world_create(level, &(WorldDesc){.game = &arena_game, .players_max = 1});
    const TickInput tick_input = {
        .command_count = 1,
        .commands = {{.kind = TICK_JOIN,
                      .arrival = {.inventory = kit_to_inventory((Kit){.health = PAWN_HEALTH_MAX}),
                                  .spot = {40, 1}}}},
        .input_count = 1,
        .inputs = {arena_to_input((ArenaInput){.aim = AIM_STEPS - 30, .fire = true})}};
    world_step(world, &tick_input, NULL);
    assert_true(arena_of(world)->pawns[0].reload_ticks > 0);
    assert_int_equal(arena_of(world)->projectile_count, 0);
    world_destroy(reload(world, level));
    world_destroy(world);
    arena_destroy(level);
}

static void test_the_fullest_world_loads(void **state) {
    (void)state;
    Level *level = arena_generate(
        &(ArenaDesc){64, 1, 4000, LEVEL_CREATURES_MAX / NEST_CREATURES_MAX, NEST_CREATURES_MAX, 1});
    World *world =
        world_create(level, &(WorldDesc){.game = &arena_game, .players_max = PLAYERS_MAX});
    assert_int_equal(arena_of(world)->creature_count, LEVEL_CREATURES_MAX);
    world->seat_count = world->input_count = PLAYERS_MAX;
    for (; arena_of(world)->projectile_count < PLAYERS_MAX * PROJECTILES_PER_SEAT;
         arena_of(world)->projectile_count++)
        arena_of(world)->projectiles[arena_of(world)->projectile_count].life_ticks = 1;
    World *loaded = reload(world, level);
    assert_agree(loaded, world);
    world_destroy(loaded);
    world_destroy(world);
    arena_destroy(level);
}

static void test_a_snapshot_does_not_grow_with_age(void **state) {
    (void)state;
    Playthrough game = start(4, 600);
    World *world = game.match->world;
    size_t sizes[2];
    for (size_t i = 0; i < 2; i++) {
        arena_of(world)->projectile_count = 0; // They come and go, and the pool bounds them.
        Bytes raw = unpacked_snapshot(world);
        sizes[i] = raw.size;
        bytes_free(&raw);
        play(&game, 10000);
    }
    assert_int_equal(sizes[0], sizes[1]);
    finish(&game);
}

static void assert_refused(const World *loaded, const Error *error, const char *reason) {
    assert_null(loaded);
    assert_text_contains(error->text, reason);
}

static void assert_unloadable(const World *world, const Level *level, const char *reason) {
    Bytes snapshot = snapshot_save(world);
    Error error;
    assert_refused(snapshot_load(&arena_game, level, snapshot, &error), &error, reason);
    bytes_free(&snapshot);
}

static void test_a_bad_snapshot_is_refused_with_the_reason(void **state) {
    (void)state;
    Playthrough game = start(5, 100), other = start(6, 0);
    World *world = game.match->world;
    Error error;
    assert_refused(snapshot_load(&arena_game, game.level, (Bytes){(uint8_t[]){"junk"}, 4}, &error),
                   &error, "zstd");
    Bytes raw = unpacked_snapshot(world);
    for (size_t size = 0; size < raw.size; size += 7)
        assert_refused(load_unpacked(game.level, raw.data, size, &error), &error, "bad snapshot");
    raw.data = memory_resize(raw.data, raw.size + 1, 1);
    raw.data[raw.size] = 0;
    assert_refused(load_unpacked(game.level, raw.data, raw.size + 1, &error), &error, "too many");
    bytes_free(&raw);

    assert_unloadable(world, other.level, "another level");
    arena_of(world)->pawns[3].health = 101;
    assert_unloadable(world, game.level, "pawns[3].health is 101, outside 0 to 100");
    arena_of(world)->pawns[2].body.x_subpx = -1;
    assert_unloadable(world, game.level, "pawns[2].body.x_subpx");
    world->players[1].name[0] = '\n';
    assert_unloadable(world, game.level, "players[1].name is not plain text");
    finish(&game);
    finish(&other);
}

// The sanitizers are the judges of "safe".
static void test_whatever_loads_is_safe_to_step(void **state) {
    (void)state;
    Playthrough game = start(7, 300);
    Bytes raw = unpacked_snapshot(game.match->world);
    Random random = {7};
    uint32_t loaded_count = 0;
    for (size_t round = 0; round < 3 * raw.size; round++) {
        Bytes mutant = bytes_copy(raw.data, raw.size);
        static const uint8_t EDGES[] = {0, UINT8_MAX};
        const size_t pass = round / raw.size;
        mutant.data[round % raw.size] = pass < 2 ? EDGES[pass] : (uint8_t)random_below(&random, 32);
        Error error;
        World *world = load_unpacked(game.level, mutant.data, mutant.size, &error);
        bytes_free(&mutant);
        if (!world) continue;
        loaded_count++;
        plan(&game);
        for (int32_t tick = 0; tick < SCENT_PERIOD_TICKS; tick++)
            world_step(world, &game.match->tick_input, NULL);
        world_destroy(world);
    }
    assert_in_range(loaded_count, raw.size, 3 * raw.size - 1);
    bytes_free(&raw);
    finish(&game);
}

static void test_a_change_to_any_field_changes_the_hash_and_is_named(void **state) {
    (void)state;
    Playthrough game = start(8, 200);
    const World *world = game.match->world;
    World *changed = world_clone(world);
    for (const Table *table = changed->tables; table < changed->tables + changed->table_count;
         table++) {
        assert_true(table_row_count(table, world) > 0);
        for (const Field *field = table->fields; field->name; field++) {
            if (!field_is_stored(field)) continue;
            const FieldRef ref = {table, field, table_row_count(table, world) - 1,
                                  (uint32_t)field->length - 1};
            uint8_t *low_byte = field_address(ref);
            const uint8_t original = *low_byte;
            *low_byte = original ? (uint8_t)(original - 1) : 1; // Down, as it may be a count.
            WorldDifference difference;
            assert_true(world_differs(changed, world, &difference));
            assert_ptr_equal(strstr(difference.text, field_name(ref).text), difference.text);
            assert_int_not_equal(world_hash(changed), world_hash(world));
            *low_byte = original;
        }
    }
    world_destroy(changed);
    finish(&game);
}

static void test_a_difference_and_a_dump_read_as_text(void **state) {
    (void)state;
    Playthrough game = start(9, 100);
    World *here = game.match->world, *there = world_clone(here);
    arena_of(here)->pawns[3].health = 80;
    arena_of(there)->pawns[3].health = 75;
    there->random.state++;
    WorldDifference difference;
    assert_true(world_differs(here, there, &difference));
    assert_string_equal(difference.text, "pawns[3].health: 80 here, 75 there");

    here->players[2].standing.score = -50;
    memcpy(here->players[2].name, "Ada", sizeof "Ada");
    char dump[1 << 16] = {0};
    FILE *out = fmemopen(dump, sizeof dump - 1, "w");
    assert_non_null(out);
    world_dump(here, out);
    fclose(out);
    assert_text_contains(dump, "\ntick = 100\n");
    assert_text_contains(dump, "\npawns[3].health = 80\n");
    assert_text_contains(dump, "\nplayers[2].standing.score = -50\n");
    assert_text_contains(dump, "\nplayers[2].name = \"Ada\"\n");
    assert_text_contains(dump, "\nrandom.state = 0x");
    world_destroy(there);
    finish(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_snapshot_from_any_tick_agrees_600_ticks_later),
        cmocka_unit_test(test_every_state_of_a_match_loads),
        cmocka_unit_test(test_a_shot_from_the_edge_of_the_map_leaves_a_world_that_loads),
        cmocka_unit_test(test_the_fullest_world_loads),
        cmocka_unit_test(test_a_snapshot_does_not_grow_with_age),
        cmocka_unit_test(test_a_bad_snapshot_is_refused_with_the_reason),
        cmocka_unit_test(test_whatever_loads_is_safe_to_step),
        cmocka_unit_test(test_a_change_to_any_field_changes_the_hash_and_is_named),
        cmocka_unit_test(test_a_difference_and_a_dump_read_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
