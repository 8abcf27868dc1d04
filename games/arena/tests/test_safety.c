// What protects a player who has stalled, or has just spawned.
#include "client/catch_up/meanwhile.h"
#include "games/arena/rules/tuning.h"
#include "games/arena/tests/sandbox.h"
#include "shared/sim/step.h"
#include "tests/support/testing.h"

// clang-format off
static const char ROOM[] = "....................\n"
                           ".S................S.\n"
                           "....................\n"
                           "....................\n"
                           "....................\n"
                           "....................\n"
                           "....................\n"
                           "....................\n";
// clang-format on

enum { SHOOTER, TARGET };

static ArenaInput *input_of(Sandbox *box, uint16_t seat) {
    return as_arena_input(&box->tick_input.inputs[seat]);
}

static Pawn *target_of(Sandbox *box) { return &arena_of(box->world)->pawns[TARGET]; }

static Sandbox *face_off(int32_t distance_cells) {
    Sandbox *box = sandbox_create(ROOM, 2);
    sandbox_put(box, SHOOTER, 19 - distance_cells, 4);
    sandbox_put(box, TARGET, 19, 4);
    return box;
}

static void stall_under_fire(Sandbox *box) {
    input_of(box, TARGET)->silent = true;
    sandbox_run(box, NEUTRAL_AFTER_TICKS);
    input_of(box, SHOOTER)->fire = true;
    sandbox_run(box, 2 * TICKS_PER_SECOND);
}

static Sandbox *begin_duel(uint8_t health) {
    Sandbox *box = face_off(2);
    sandbox_shoot(box, SHOOTER, WEAPON_PULSE, 0);
    sandbox_run(box, 10);
    target_of(box)->health = health;
    return box;
}

static void
a_stall_outside_a_duel_costs_nothing_and_protects_no_longer_than_it_lasts(void **state) {
    (void)state;
    Sandbox *box = face_off(2);
    stall_under_fire(box);
    assert_int_equal(target_of(box)->health, PAWN_HEALTH_MAX);
    input_of(box, TARGET)->silent = false;
    sandbox_run(box, 5);
    assert_true(target_of(box)->health < PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

static void a_stall_in_a_duel_loses_the_duel(void **state) {
    (void)state;
    for (int health = STALL_SPARED_HEALTH; health <= STALL_SPARED_HEALTH + 1; health++) {
        Sandbox *box = begin_duel((uint8_t)health);
        stall_under_fire(box);
        assert_int_equal(target_of(box)->health,
                         health > STALL_SPARED_HEALTH ? STALL_HEALTH_FLOOR : 0);
        assert_int_equal(box->world->players[SHOOTER].standing.score, SCORE_KILL);
        sandbox_destroy(box);
    }
}

static void the_player_is_told_what_a_stall_cost(void **state) {
    (void)state;
    Sandbox *box = begin_duel(40);
    const PlayerSummary before = player_summary(box->world, TARGET);
    stall_under_fire(box);
    const PlayerSummary after = player_summary(box->world, TARGET);
    assert_string_equal(meanwhile_describe(&arena_game, &before, &after).text,
                        ". Meanwhile: deaths 0 to 1, health 40 to 0.");
    sandbox_destroy(box);
}

static void a_stall_is_no_escape_from_a_rocket_in_flight(void **state) {
    (void)state;
    Sandbox *box = face_off(15);
    target_of(box)->health = 80;
    sandbox_shoot(box, SHOOTER, WEAPON_ROCKET, 0);
    input_of(box, TARGET)->silent = true;
    sandbox_run(box, 90);
    assert_int_equal(target_of(box)->health, 0);
    sandbox_destroy(box);
}

static void short_silences_do_not_shield_a_pawn_that_still_acts(void **state) {
    (void)state;
    Sandbox *box = face_off(1);
    input_of(box, SHOOTER)->fire = true;
    for (uint32_t tick = 0; tick < 2 * TICKS_PER_SECOND; tick++) {
        input_of(box, TARGET)->silent = tick % 9 != 8;
        sandbox_run(box, 1);
    }
    assert_int_equal(box->world->players[TARGET].standing.tallies[TALLY_DEATHS], 1);
    sandbox_destroy(box);
}

static void creatures_leave_a_new_pawn_alone_until_it_acts(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("9S9\n999\n", 1);
    World *next = world_travel(box->world, box->level, &(Swap){.kind = SWAP_TRAVEL});
    world_destroy(box->world);
    box->world = next;
    sandbox_run(box, 15 * TICKS_PER_SECOND);
    assert_int_equal(arena_of(next)->pawns[0].health, PAWN_HEALTH_MAX);
    sandbox_shoot(box, 0, WEAPON_PULSE, 0);
    sandbox_run(box, TICKS_PER_SECOND);
    assert_true(arena_of(next)->pawns[0].health < PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

static void a_pawn_spawns_away_from_creatures(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("S9....................S\n", 1);
    Pawn *pawn = &arena_of(box->world)->pawns[0];
    for (int i = 0; i < 10; i++) {
        pawn->health = 0;
        sandbox_run(box, 1);
        assert_int_equal(cell_at(body_place(&pawn->body)).x, 22);
    }
    sandbox_destroy(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_outside_a_duel_costs_nothing_and_protects_no_longer_than_it_lasts),
        cmocka_unit_test(a_stall_in_a_duel_loses_the_duel),
        cmocka_unit_test(the_player_is_told_what_a_stall_cost),
        cmocka_unit_test(a_stall_is_no_escape_from_a_rocket_in_flight),
        cmocka_unit_test(short_silences_do_not_shield_a_pawn_that_still_acts),
        cmocka_unit_test(creatures_leave_a_new_pawn_alone_until_it_acts),
        cmocka_unit_test(a_pawn_spawns_away_from_creatures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
