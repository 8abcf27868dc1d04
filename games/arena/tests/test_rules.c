// The rules of the game, one at a time.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/sandbox.h"
#include "shared/geometry/walls.h"

enum { EAST = 0, SOUTH = QUARTER_TURN, WEST = HALF_TURN, SECOND = TICKS_PER_SECOND };

// clang-format off
static const char HALL[] = "........................................\n"
                           ".S....................................S.\n"
                           "........................................\n"
                           "....................#...................\n"
                           "....................#...................\n"
                           "....................#...................\n"
                           "..H..G..R...........#...................\n";
// clang-format on

static int32_t speed_of(const Pawn *pawn) { return vec_length(body_velocity(&pawn->body)); }

static const Standing *standing(const Sandbox *box, uint16_t seat) {
    return &box->world->players[seat].standing;
}

// Seat 0 has seat 1 to its east, three cells away.
static Sandbox *duel(void) {
    Sandbox *box = sandbox_create(HALL, 2);
    sandbox_put(box, 0, 10, 2);
    sandbox_put(box, 1, 13, 2);
    return box;
}

static void test_a_pawn_gathers_speed_and_coasts_to_rest(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 1);
    const Pawn *pawn = sandbox_put(box, 0, 1, 1);
    as_arena_input(&box->tick_input.inputs[0])->move = move_of_angle(EAST);
    sandbox_run(box, 1);
    assert_in_range(speed_of(pawn), 1, PAWN_SPEED / 4);
    sandbox_run(box, SECOND);
    assert_int_equal(pawn->body.vx_subpx, PAWN_SPEED);
    as_arena_input(&box->tick_input.inputs[0])->move = 0;
    sandbox_run(box, 2);
    assert_in_range(speed_of(pawn), PAWN_SPEED / 2, PAWN_SPEED - 1);
    sandbox_run(box, SECOND);
    assert_int_equal(speed_of(pawn), 0);
    sandbox_destroy(box);
}

static void test_a_pawn_stops_at_a_wall_and_slides_along_it(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 1);
    const Pawn *pawn = sandbox_put(box, 0, 18, 3);
    box->tick_input.inputs[0] =
        arena_to_input((ArenaInput){.move = move_of_angle(SOUTH / 2), .dash = true});
    sandbox_run(box, 2 * SECOND);
    assert_int_equal(pawn->body.x_subpx, 20 * CELL_SUBPX - PAWN_RADIUS);
    assert_int_equal(pawn->body.y_subpx, 7 * CELL_SUBPX - PAWN_RADIUS);
    assert_int_equal(speed_of(pawn), 0);
    sandbox_destroy(box);
}

static void test_a_dash_is_fast_and_has_to_cool_down(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 1);
    const Pawn *pawn = sandbox_put(box, 0, 1, 1);
    for (int32_t tick = 0; tick <= DASH_COOLDOWN_TICKS; tick++) {
        as_arena_input(&box->tick_input.inputs[0])->dash = true;
        sandbox_run(box, 1);
        const bool dashing = tick % DASH_COOLDOWN_TICKS < DASH_TICKS;
        assert_int_equal(pawn->body.vx_subpx == DASH_SPEED, dashing);
    }
    assert_int_equal(sandbox_count(box, EVENT_DASH), 2);
    sandbox_destroy(box);
}

static void test_pawns_block_each_other_and_part_when_stacked(void **state) {
    (void)state;
    Sandbox *box = duel();
    const Pawn *pawns = arena_of(box->world)->pawns;
    as_arena_input(&box->tick_input.inputs[0])->move = move_of_angle(EAST);
    as_arena_input(&box->tick_input.inputs[1])->move = move_of_angle(WEST);
    sandbox_run(box, 2 * SECOND);
    assert_true(pawns[1].body.x_subpx - pawns[0].body.x_subpx > PAWN_RADIUS);

    as_arena_input(&box->tick_input.inputs[0])->move =
        as_arena_input(&box->tick_input.inputs[1])->move = 0;
    sandbox_put(box, 0, 10, 2);
    sandbox_put(box, 1, 10, 2);
    sandbox_run(box, SECOND);
    assert_true(abs(pawns[1].body.x_subpx - pawns[0].body.x_subpx) >= 2 * PAWN_RADIUS);
    sandbox_destroy(box);
}

static void test_a_tap_fires_one_shot_of_each_weapon(void **state) {
    (void)state;
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++) {
        const WeaponSpec *spec = &WEAPONS[weapon];
        assert_true(spec->speed + spec->speed_spread <= PROJECTILE_SPEED_MAX);
        Sandbox *box = sandbox_create(HALL, 1);
        const Pawn *pawn = sandbox_put(box, 0, 10, 2);
        sandbox_shoot(box, 0, weapon, EAST);
        assert_int_equal(arena_of(box->world)->projectile_count, spec->pellets);
        assert_int_equal(pawn->body.vx_subpx, -spec->recoil);
        assert_int_equal(pawn->ammo[weapon], MAX(spec->ammo_at_spawn - 1, 0));
        sandbox_run(box, spec->life_ticks);
        assert_int_equal(sandbox_count(box, EVENT_SHOT), 1);
        assert_int_equal(arena_of(box->world)->projectile_count, 0);
        sandbox_destroy(box);
    }
}

static void test_a_held_trigger_repeats_and_falls_back_to_the_pulse_gun(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 1);
    const Pawn *pawn = sandbox_put(box, 0, 10, 2);
    const WeaponSpec *scatter = &WEAPONS[WEAPON_SCATTER];
    box->tick_input.inputs[0] =
        arena_to_input((ArenaInput){.weapon = WEAPON_SCATTER, .fire = true});
    sandbox_run(box, (uint32_t)scatter->ammo_at_spawn * scatter->reload_ticks);
    assert_int_equal(sandbox_count(box, EVENT_SHOT), scatter->ammo_at_spawn);
    assert_int_equal(pawn->weapon, WEAPON_PULSE);
    sandbox_run(box, 10U * WEAPONS[WEAPON_PULSE].reload_ticks);
    assert_int_equal(sandbox_count(box, EVENT_SHOT), scatter->ammo_at_spawn + 10);
    sandbox_destroy(box);
}

static void test_no_order_of_weapons_fills_the_projectile_pool(void **state) {
    (void)state;
    // A knapsack. most[age] is how many shots can be in flight that were fired that long ago or
    // more.
    uint32_t most[2 * (UINT8_MAX + 1)] = {0};
    for (int32_t age = UINT8_MAX; age >= 0; age--) {
        most[age] = most[age + 1];
        for (const WeaponSpec *spec = WEAPONS; spec < WEAPONS + WEAPON_COUNT; spec++) {
            // The shot before this one left it time to reload; the newest leaves none.
            const int32_t fired = age == 0 ? 0 : age + spec->reload_ticks - 1;
            if (fired < spec->life_ticks)
                most[age] = MAX(most[age], spec->pellets + most[fired + 1]);
        }
    }
    assert_in_range(most[0], PROJECTILES_PER_SEAT / 2, PROJECTILES_PER_SEAT);
}

static void test_a_shot_hurts_the_first_body_and_stops_at_a_wall(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 3);
    sandbox_put(box, 0, 16, 4);
    const Pawn *near = sandbox_put(box, 1, 18, 4), *far = sandbox_put(box, 2, 19, 4);
    sandbox_shoot(box, 0, WEAPON_PULSE, EAST);
    sandbox_run(box, SECOND);
    assert_int_equal(near->health, PAWN_HEALTH_MAX - WEAPONS[WEAPON_PULSE].damage);
    assert_int_equal(far->health, PAWN_HEALTH_MAX);
    assert_int_equal(sandbox_count(box, EVENT_HIT), 1);

    sandbox_put(box, 1, 1, 1);
    sandbox_put(box, 2, 21, 4);
    sandbox_shoot(box, 0, WEAPON_PULSE, EAST);
    sandbox_run(box, SECOND);
    assert_int_equal(far->health, PAWN_HEALTH_MAX);
    assert_int_equal(sandbox_count(box, EVENT_IMPACT), 1);
    sandbox_destroy(box);
}

static void test_splash_fades_knocks_back_and_stops_at_walls(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 4);
    sandbox_put(box, 0, 12, 4);
    const Pawn *near = sandbox_put(box, 1, 19, 3), *far = sandbox_put(box, 2, 19, 6);
    const Pawn *sheltered = sandbox_put(box, 3, 21, 4);
    sandbox_shoot(box, 0, WEAPON_ROCKET, EAST);
    sandbox_run(box, SECOND);
    assert_int_equal(sandbox_count(box, EVENT_EXPLOSION), 1);
    assert_true(near->health < far->health && far->health < PAWN_HEALTH_MAX);
    assert_true(near->body.y_subpx < 3 * CELL_SUBPX);
    assert_int_equal(sheltered->health, PAWN_HEALTH_MAX);
    assert_int_equal(sheltered->body.x_subpx, cell_centre((Cell){21, 4}).x);
    sandbox_destroy(box);
}

static void test_a_kill_scores_and_the_victim_returns_far_away_and_shielded(void **state) {
    (void)state;
    Sandbox *box = duel();
    Pawn *victim = &arena_of(box->world)->pawns[1];
    victim->health = 1;
    sandbox_shoot(box, 0, WEAPON_SCATTER, EAST);
    sandbox_run(box, SECOND);
    assert_int_equal(victim->health, 0);
    assert_int_equal(sandbox_count(box, EVENT_KILL), 1);
    assert_int_equal(standing(box, 0)->score, SCORE_KILL);
    assert_int_equal(standing(box, 0)->tallies[TALLY_KILLS], 1);
    assert_int_equal(standing(box, 1)->tallies[TALLY_DEATHS], 1);

    sandbox_run(box, victim->respawn_ticks);
    assert_int_equal(victim->health, PAWN_HEALTH_MAX);
    assert_int_equal(cell_at(body_place(&victim->body)).x, 38);
    sandbox_put(box, 1, 13, 2);
    sandbox_shoot(box, 0, WEAPON_SCATTER, EAST);
    sandbox_run(box, SECOND);
    assert_int_equal(victim->health, PAWN_HEALTH_MAX);
    sandbox_shoot(box, 1, WEAPON_PULSE, EAST);
    assert_int_equal(victim->shield_ticks, 0);
    sandbox_destroy(box);
}

static void test_players_who_join_together_take_different_spawns(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("S.........S\n", 2);
    const Pawn *pawns = arena_of(box->world)->pawns;
    assert_true(abs(pawns[0].body.x_subpx - pawns[1].body.x_subpx) > 9 * CELL_SUBPX);
    sandbox_destroy(box);
}

static void test_dying_by_ones_own_rocket_costs_points_down_to_the_limit(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 1);
    sandbox_put(box, 0, 19, 4)->health = 10;
    box->world->players[0].standing =
        (Standing){.score = 1 - SCORE_MAX, .tallies[TALLY_DEATHS] = UINT16_MAX};
    sandbox_shoot(box, 0, WEAPON_ROCKET, EAST);
    sandbox_run(box, 10);
    assert_int_equal(standing(box, 0)->score, -SCORE_MAX);
    assert_int_equal(standing(box, 0)->tallies[TALLY_KILLS], 0);
    assert_int_equal(standing(box, 0)->tallies[TALLY_DEATHS], UINT16_MAX);
    sandbox_destroy(box);
}

static void test_a_pickup_goes_to_one_who_needs_it_and_comes_back(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 1);
    Pawn *pawn = sandbox_put(box, 0, 2, 6);
    sandbox_run(box, 1);
    assert_int_equal(sandbox_count(box, EVENT_PICKUP), 0);
    pawn->health = 10;
    sandbox_run(box, 1 + PICKUP_RESPAWN_TICKS);
    assert_int_equal(pawn->health, 10 + HEALTH_PICKUP_AMOUNT);
    sandbox_run(box, 1);
    assert_int_equal(pawn->health, PAWN_HEALTH_MAX);
    assert_int_equal(sandbox_count(box, EVENT_PICKUP), 2);
    sandbox_destroy(box);
}

static void test_a_weapon_is_noted_when_found_and_in_hand_when_asked_for(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 1);
    const Pawn *pawn = sandbox_put(box, 0, 5, 6);
    sandbox_run(box, 1);
    assert_int_equal(pawn->found_weapon, WEAPON_SCATTER);
    assert_int_equal(pawn->ammo[WEAPON_SCATTER], WEAPONS[WEAPON_SCATTER].ammo_at_spawn +
                                                     WEAPONS[WEAPON_SCATTER].ammo_in_pickup);
    sandbox_put(box, 0, 8, 6);
    sandbox_run(box, 1);
    assert_int_equal(pawn->found_weapon, WEAPON_ROCKET);
    assert_int_equal(pawn->weapon, WEAPON_PULSE);

    as_arena_input(&box->tick_input.inputs[0])->weapon = WEAPON_SCATTER;
    sandbox_run(box, 1);
    assert_int_equal(pawn->weapon, WEAPON_SCATTER);
    as_arena_input(&box->tick_input.inputs[0])->weapon = WEAPON_PULSE;
    sandbox_run(box, 2 * PICKUP_RESPAWN_TICKS);
    assert_true(sandbox_count(box, EVENT_PICKUP) > 2);
    assert_int_equal(pawn->weapon, WEAPON_PULSE);
    sandbox_destroy(box);
}

static void test_an_away_pawn_is_out_of_the_game_until_it_is_back(void **state) {
    (void)state;
    Sandbox *box = sandbox_create(HALL, 2);
    const Pawn *other = sandbox_put(box, 0, 0, 6);
    Pawn *away = sandbox_put(box, 1, 2, 6); // On the health.
    away->health = 40;
    const Pawn before = *away;
    box->tick_input.inputs[1] = arena_to_input((ArenaInput){.move = 1, .fire = true, .dash = true});
    sandbox_command(box, TICK_AWAY, 1);
    box->tick_input.inputs[0] =
        arena_to_input((ArenaInput){.move = move_of_angle(EAST), .fire = true});
    sandbox_run(box, SECOND);
    assert_memory_equal(&away->body, &before.body, sizeof(Body));
    assert_int_equal(away->health, 40);
    assert_true(other->body.x_subpx > away->body.x_subpx + 3 * CELL_SUBPX);

    sandbox_command(box, TICK_BACK, 1);
    sandbox_run(box, 1);
    assert_int_equal(away->health, 40 + HEALTH_PICKUP_AMOUNT);
    assert_true(speed_of(away) > 0);
    sandbox_destroy(box);
}

static void test_a_leavers_shots_leave_too(void **state) {
    (void)state;
    Sandbox *box = duel();
    sandbox_shoot(box, 0, WEAPON_SCATTER, WEST);
    sandbox_shoot(box, 1, WEAPON_PULSE, EAST);
    sandbox_command(box, TICK_LEAVE, 0);
    sandbox_run(box, 1);
    assert_int_equal(arena_of(box->world)->pawns[0].health, 0);
    assert_int_equal(arena_of(box->world)->projectile_count, 1);
    assert_int_equal(arena_of(box->world)->projectiles[0].owner, 1);
    sandbox_destroy(box);
}

static void test_a_prediction_knocks_back_but_hurts_nobody(void **state) {
    (void)state;
    Sandbox *box = sandbox_create("S..S.4......\n", 2);
    sandbox_put(box, 0, 0, 0);
    const Pawn *target = sandbox_put(box, 1, 3, 0);
    box->tick_input.predicted = true;
    sandbox_shoot(box, 0, WEAPON_ROCKET, EAST);
    sandbox_run(box, SECOND / 2);
    assert_int_equal(arena_of(box->world)->projectile_count, 0);
    assert_true(target->body.x_subpx > 4 * CELL_SUBPX);
    sandbox_run(box, 2 * SECOND);
    assert_int_equal(target->health, PAWN_HEALTH_MAX);
    for (uint16_t i = 0; i < arena_of(box->world)->creature_count; i++)
        assert_int_equal(arena_of(box->world)->creatures[i].health, CREATURE_HEALTH);
    assert_int_equal(standing(box, 0)->score, 0);
    assert_int_equal(box->events.count, 2); // The shot and the explosion.
    sandbox_destroy(box);
}

static void test_a_match_ends_rests_and_begins_again_but_never_in_a_prediction(void **state) {
    (void)state;
    Sandbox *box = duel();
    Match *match = &box->world->match;
    match->limit_ticks = SECOND;
    box->world->players[0].standing.score = 500;
    arena_of(box->world)->pawns[1].health = 1;
    box->tick_input.predicted = true;
    sandbox_run(box, 2 * SECOND);
    assert_int_equal(match->intermission_ticks, 0);
    box->tick_input.predicted = false;
    sandbox_run(box, 1);
    assert_int_equal(match->elapsed_ticks, SECOND);
    assert_int_equal(match->intermission_ticks, INTERMISSION_TICKS);

    sandbox_shoot(box, 0, WEAPON_SCATTER, EAST);
    sandbox_run(box, INTERMISSION_TICKS - 2);
    box->tick_input.predicted = true;
    sandbox_run(box, SECOND);
    assert_int_equal(arena_of(box->world)->pawns[1].health, 1);
    assert_int_equal(standing(box, 0)->score, 500);
    assert_int_equal(match->number, 1);

    box->tick_input.predicted = false;
    sandbox_run(box, 1);
    assert_int_equal(match->number, 2);
    assert_int_equal(match->elapsed_ticks, 0);
    assert_int_equal(standing(box, 0)->score, 0);
    assert_int_equal(arena_of(box->world)->pawns[1].health, PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_pawn_gathers_speed_and_coasts_to_rest),
        cmocka_unit_test(test_a_pawn_stops_at_a_wall_and_slides_along_it),
        cmocka_unit_test(test_a_dash_is_fast_and_has_to_cool_down),
        cmocka_unit_test(test_pawns_block_each_other_and_part_when_stacked),
        cmocka_unit_test(test_a_tap_fires_one_shot_of_each_weapon),
        cmocka_unit_test(test_a_held_trigger_repeats_and_falls_back_to_the_pulse_gun),
        cmocka_unit_test(test_no_order_of_weapons_fills_the_projectile_pool),
        cmocka_unit_test(test_a_shot_hurts_the_first_body_and_stops_at_a_wall),
        cmocka_unit_test(test_splash_fades_knocks_back_and_stops_at_walls),
        cmocka_unit_test(test_a_kill_scores_and_the_victim_returns_far_away_and_shielded),
        cmocka_unit_test(test_players_who_join_together_take_different_spawns),
        cmocka_unit_test(test_dying_by_ones_own_rocket_costs_points_down_to_the_limit),
        cmocka_unit_test(test_a_pickup_goes_to_one_who_needs_it_and_comes_back),
        cmocka_unit_test(test_a_weapon_is_noted_when_found_and_in_hand_when_asked_for),
        cmocka_unit_test(test_an_away_pawn_is_out_of_the_game_until_it_is_back),
        cmocka_unit_test(test_a_leavers_shots_leave_too),
        cmocka_unit_test(test_a_prediction_knocks_back_but_hurts_nobody),
        cmocka_unit_test(test_a_match_ends_rests_and_begins_again_but_never_in_a_prediction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
