// The rules of the swarms.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/sandbox.h"
#include "shared/geometry/walls.h"

enum { EAST = 0, SECOND = TICKS_PER_SECOND };

// clang-format off
static const char LAIR[] = "............................\n"
                           "..####......................\n"
                           "..4..#......................\n"
                           "..####....................S.\n"
                           "............................\n";
// clang-format on

static void test_creatures_roam_near_their_nest_until_they_smell_a_player(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(LAIR, 1);
    const Creature *creature = &arena_of(box->world)->creatures[0];
    const Vec nest = cell_centre((Cell){2, 2});
    for (int32_t second = 0; second < 20; second++) {
        sandbox_run(box, SECOND);
        assert_false(creature->hunting);
        assert_true(
            vec_within(vec_sub(body_place(&creature->body), nest), 3 * CREATURE_ROAM_DISTANCE));
    }
    sandbox_destroy(box);
}

static void test_creatures_find_their_way_out_of_a_dead_end_and_bite(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(LAIR, 1);
    const Pawn *pawn = sandbox_put(box, 0, 6, 2);
    for (uint16_t i = 0; i < arena_of(box->world)->creature_count; i++)
        arena_of(box->world)->creatures[i].body = body_at(cell_centre((Cell){4, 2}), (Vec){0, 0});
    sandbox_run(box, SECOND);
    assert_int_equal(pawn->health, PAWN_HEALTH_MAX);
    sandbox_run(box, 3 * SECOND);
    for (uint16_t i = 0; i < arena_of(box->world)->creature_count; i++)
        assert_true(cell_at(body_place(&arena_of(box->world)->creatures[i].body)).x >= 5);
    assert_in_range(pawn->health, 1, PAWN_HEALTH_MAX - BITE_DAMAGE);
    assert_int_equal(box->events.items[0].actor, NO_SEAT);
    sandbox_run(box, 4 * SECOND);
    assert_int_equal(box->world->players[0].standing.tallies[TALLY_DEATHS], 1);
    assert_int_equal(box->world->players[0].standing.score, 0);
    sandbox_destroy(box);
}

static void test_a_creature_thinks_on_every_second_tick(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(LAIR, 1);
    uint32_t turns[2] = {0};
    for (int32_t i = 0; i < SECOND; i++) {
        const uint16_t heading = arena_of(box->world)->creatures[0].heading;
        sandbox_run(box, 1);
        turns[box->world->tick % 2] += arena_of(box->world)->creatures[0].heading != heading;
    }
    assert_in_range(turns[0], 25, 30);
    assert_int_equal(turns[1], 0);
    sandbox_destroy(box);
}

static void test_a_creature_is_worth_little_and_its_nest_replaces_it(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("S...1.....\n", 1);
    const Creature *creature = &arena_of(box->world)->creatures[0];
    sandbox_shoot(box, 0, WEAPON_ROCKET, EAST);
    sandbox_run(box, SECOND);
    assert_int_equal(sandbox_count(box, EVENT_CREATURE_KILL), 1);
    assert_int_equal(box->world->players[0].standing.score, SCORE_CREATURE);
    assert_int_equal(box->world->players[0].standing.tallies[TALLY_KILLS], 0);
    assert_int_equal(creature->health, 0);
    sandbox_run(box, creature->respawn_ticks);
    assert_int_equal(creature->health, CREATURE_HEALTH);
    sandbox_destroy(box);
}

static void test_an_away_pawn_is_not_hunted(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("S..4\n", 1);
    sandbox_command(box, TICK_AWAY, 0);
    sandbox_run(box, 5 * SECOND);
    assert_false(arena_of(box->world)->creatures[0].hunting);
    assert_int_equal(arena_of(box->world)->pawns[0].health, PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_creatures_roam_near_their_nest_until_they_smell_a_player),
        cmocka_unit_test(test_creatures_find_their_way_out_of_a_dead_end_and_bite),
        cmocka_unit_test(test_a_creature_thinks_on_every_second_tick),
        cmocka_unit_test(test_a_creature_is_worth_little_and_its_nest_replaces_it),
        cmocka_unit_test(test_an_away_pawn_is_not_hunted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
