// Balls on chains, from Tiled's objects to the world's constraints.
#include "games/arena/rules/actors.h"
#include "games/arena/rules/play.h"
#include "games/arena/tests/cooking.h"
#include "games/arena/tests/levels.h"
#include "games/arena/tests/sandbox.h"
#include "shared/geometry/walls.h"
#include "shared/sim/snapshot.h"
#include "tests/support/testing.h"

#include "games/arena/rules/state.h"
#include "shared/sim/step.h"
#include "tests/support/assert_text.h"

enum { EAST = 0, SECOND = TICKS_PER_SECOND, ANCHOR = 0, BALL = 1, CHAIN = 3 * CELL_SUBPX };

static const char YARD[] = "S...........\n"
                           "............\n"
                           "............\n"
                           "............\n"
                           "............\n"
                           "............\n"
                           "............\n"
                           "............\n"
                           "...........S\n";

static void travel(Sandbox *box, SwapKind kind) {
    World *left = box->world;
    box->world = world_travel(left, box->level, &(Swap){.kind = kind});
    world_destroy(left);
}

// The ball hangs three cells south of its anchor, and seat 0 stands to its west.
static Sandbox *yard(void) {
    Sandbox *box = sandbox_create(YARD, 2);
    arena_add_ball(box->level, (Cell){6, 7}, arena_add_anchor(box->level, (Cell){6, 4}));
    travel(box, SWAP_SEAMLESS);
    sandbox_put(box, 0, 4, 7);
    sandbox_put(box, 1, 0, 0);
    return box;
}

static Vec place_of(const World *world, uint8_t end) {
    return body_place(&arena_of(world)->weights[end].body);
}

static void a_shot_ball_swings_round_its_anchor_and_comes_to_rest(void **state) {
    (void)state;
    Sandbox *box = yard();
    sandbox_shoot(box, 0, WEAPON_SCATTER, EAST);
    sandbox_put(box, 0, 0, 8);
    bool passed_north = false;
    for (int tick = 0; tick < 15 * SECOND; tick++) {
        sandbox_run(box, 1);
        const Vec span = vec_sub(place_of(box->world, BALL), cell_centre((Cell){6, 4}));
        assert_true(vec_within(span, CHAIN + PX(1)));
        passed_north |= span.y < -CHAIN / 2;
    }
    assert_true(passed_north);
    assert_true(vec_is_zero(body_velocity(&arena_of(box->world)->weights[BALL].body)));
    assert_int_equal(box->world->players[0].standing.score, 0);
    sandbox_destroy(box);
}

static void a_fast_ball_throws_a_pawn_without_hurting_it(void **state) {
    (void)state;
    Sandbox *box = yard();
    Pawn *pawn = sandbox_put(box, 1, 8, 6);
    pawn->shield_ticks = 0;
    body_set_velocity(&arena_of(box->world)->weights[BALL].body, (Vec){PX(8), 0});
    int32_t top_speed = 0;
    for (int tick = 0; tick < SECOND; tick++) {
        sandbox_run(box, 1);
        top_speed = MAX(top_speed, vec_length(body_velocity(&pawn->body)));
    }
    assert_true(top_speed > 2 * PAWN_SPEED);
    assert_int_equal(pawn->health, PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

static void frames_are_built_only_after_a_load_a_commit_or_a_snapshot(void **state) {
    (void)state;
    Sandbox *box = yard();
    box->world->match.limit_ticks = SECOND;
    sandbox_shoot(box, 0, WEAPON_SCATTER, EAST);
    World *guess = world_clone(box->world);
    while (box->world->match.number < 3) {
        sandbox_run(box, 1);
        world_copy(guess, box->world);
        world_step(guess, &box->tick_input, NULL);
    }
    assert_int_equal(arena_of(box->world)->cache->constraint_builds, 1);
    assert_int_equal(arena_of(guess)->cache->constraint_builds, 0);
    world_destroy(guess);

    travel(box, SWAP_COMMIT);
    body_set_velocity(&arena_of(box->world)->weights[BALL].body, (Vec){PX(2), -PX(5)});
    sandbox_run(box, 10); // The chain is slack when it is saved, and taut again afterwards.
    Bytes saved = snapshot_save(box->world);
    Error error;
    World *loaded = snapshot_load(&arena_game, box->level, saved, &error);
    assert_non_null(loaded);
    for (int tick = 0; tick < 2 * SECOND; tick++) {
        world_step(loaded, &box->tick_input, NULL);
        sandbox_run(box, 1);
        assert_int_equal(world_hash(loaded), world_hash(box->world));
    }
    assert_int_equal(arena_of(box->world)->cache->constraint_builds, 1);
    assert_int_equal(arena_of(loaded)->cache->constraint_builds, 1);
    world_destroy(loaded);
    bytes_free(&saved);
    sandbox_destroy(box);
}

#define OBJECTS(objects) ((Recipe){.body = "<objectgroup>" objects "</objectgroup>"})
#define BALL_AT(x, id, holder)                                                                     \
    "<object id='" id "' type='ball' x='" x "' y='1'>" PROPERTY("tether", holder) "</object>"
#define ANCHOR_7 "<object id='7' type='anchor' x='1' y='1'/>"

static void tethers_are_cooked_from_object_properties(void **state) {
    const Level *level =
        cook_fixture_cook(*state, OBJECTS(BALL_AT("5", "3", "4") BALL_AT("3", "4", "7") ANCHOR_7));
    assert_int_equal(level_count_objects(level, CLASS_BALL), 2);
    assert_int_equal(level->objects[0].area.x_cell, 2);
    assert_int_equal(level->objects[0].properties[BALL_HOLDER], 1);
    assert_int_equal(level->objects[1].properties[BALL_HOLDER], 2);
    assert_int_equal(level->objects[2].class_index, CLASS_ANCHOR);
    for (size_t i = 0; i < 2; i++) {
        CookFixture *cooking = *state;
        assert_true(cook_fixture_try(cooking, i ? "foundry" : "glacier"));
        assert_int_equal(level_count_objects(cooking->level, CLASS_BALL) +
                             level_count_objects(cooking->level, CLASS_ANCHOR),
                         8);
    }
}

static void a_bad_tether_is_explained(void **state) {
    CookFixture *cooking = *state;
    assert_false(cook_fixture_try_recipe(cooking, OBJECTS(BALL_AT("3", "4", "9") ANCHOR_7)));
    assert_text_contains(cooking->error.text, "names object 9");
    assert_false(cook_fixture_try_recipe(cooking, OBJECTS(BALL_AT("3", "4", "4"))));
    assert_text_contains(cooking->error.text, "from 1 to 16 cells");
    assert_false(cook_fixture_try_recipe(cooking, OBJECTS(BALL_AT("90", "4", "7") ANCHOR_7)));
    assert_text_contains(cooking->error.text, "off the map");
    assert_int_equal(level_count_objects(
                         cook_fixture_cook(cooking, OBJECTS("<object type='ball'/>")), CLASS_BALL),
                     0);
    assert_text_contains(cooking->warnings, "'tether'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_ball_swings_round_its_anchor_and_comes_to_rest),
        cmocka_unit_test(a_fast_ball_throws_a_pawn_without_hurting_it),
        cmocka_unit_test(frames_are_built_only_after_a_load_a_commit_or_a_snapshot),
        ARENA_COOK_TEST(tethers_are_cooked_from_object_properties),
        ARENA_COOK_TEST(a_bad_tether_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
