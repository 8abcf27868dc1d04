// A player's shots are tested against the others as that player saw them.
#include "games/arena/rules/tuning.h"
#include "games/arena/tests/duel.h"
#include "games/arena/tests/sandbox.h"
#include "shared/sim/snapshot.h"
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

// The target stands in the line of fire, and then runs out of it for `ticks`.
static Sandbox *run_for_cover(uint32_t ticks) {
    Sandbox *box = sandbox_create(ROOM, 2);
    sandbox_put(box, SHOOTER, 4, 1);
    sandbox_put(box, TARGET, 5, 1);
    sandbox_run(box, HISTORY_TICKS);
    input_of(box, TARGET)->move = move_of_angle(QUARTER_TURN);
    sandbox_run(box, ticks);
    return box;
}

static void fire(Sandbox *box, Weapon weapon, uint8_t lag_ticks) {
    *input_of(box, SHOOTER) =
        (ArenaInput){.weapon = (uint8_t)weapon, .fire = true, .view_lag_ticks = lag_ticks};
    sandbox_run(box, 1);
    input_of(box, SHOOTER)->fire = false;
}

// Destroys the sandbox.
static int damage_of_shot(Sandbox *box, Weapon weapon, uint8_t lag_ticks) {
    fire(box, weapon, lag_ticks);
    sandbox_run(box, 5);
    const int damage = PAWN_HEALTH_MAX - arena_of(box->world)->pawns[TARGET].health;
    sandbox_destroy(box);
    return damage;
}

static void a_shot_hits_where_its_owner_saw_the_target(void **state) {
    (void)state;
    assert_int_equal(damage_of_shot(run_for_cover(14), WEAPON_PULSE, 0), 0);
    assert_int_equal(damage_of_shot(run_for_cover(14), WEAPON_PULSE, 14),
                     WEAPONS[WEAPON_PULSE].damage);
    assert_int_equal(damage_of_shot(run_for_cover(30), WEAPON_PULSE, VIEW_LAG_MAX_TICKS), 0);
}

static void a_blast_reaches_where_its_owner_saw_the_target(void **state) {
    (void)state;
    const WeaponSpec *rocket = &WEAPONS[WEAPON_ROCKET];
    assert_in_range(damage_of_shot(run_for_cover(14), WEAPON_ROCKET, VIEW_LAG_MAX_TICKS),
                    rocket->damage + rocket->splash_damage - 4,
                    rocket->damage + rocket->splash_damage);
}

static void a_shot_misses_where_the_target_has_yet_to_be_seen(void **state) {
    (void)state;
    for (int lag_ticks = 0; lag_ticks <= VIEW_LAG_MAX_TICKS; lag_ticks += VIEW_LAG_MAX_TICKS) {
        Sandbox *box = run_for_cover(25);
        arena_of(box->world)->pawns[SHOOTER].body.y_subpx =
            arena_of(box->world)->pawns[TARGET].body.y_subpx;
        assert_int_equal(damage_of_shot(box, WEAPON_PULSE, (uint8_t)lag_ticks) > 0, lag_ticks == 0);
    }
}

static void nobody_is_hit_as_they_were_before_a_teleport_or_a_respawn(void **state) {
    (void)state;
    for (uint32_t wait_ticks = 0; wait_ticks < 3; wait_ticks++) {
        Sandbox *box = run_for_cover(0);
        input_of(box, SHOOTER)->view_lag_ticks = VIEW_LAG_MAX_TICKS;
        sandbox_put(box, SHOOTER, 4, 1)->body.x_subpx += PX(7); // So near that a shot hits at once.
        sandbox_run(box, 1);
        sandbox_put(box, TARGET, 15, 5);
        sandbox_run(box, wait_ticks);
        assert_int_equal(damage_of_shot(box, WEAPON_PULSE, VIEW_LAG_MAX_TICKS), 0);
    }
    Sandbox *box = run_for_cover(0);
    arena_of(box->world)->pawns[TARGET].health = 0;
    sandbox_run(box, 1);
    arena_of(box->world)->pawns[TARGET].shield_ticks = 0;
    assert_int_equal(damage_of_shot(box, WEAPON_PULSE, VIEW_LAG_MAX_TICKS), 0);
}

static void a_change_of_map_leaves_no_history(void **state) {
    (void)state;
    Sandbox *box = run_for_cover(0);
    World *next = world_travel(box->world, box->level, &(Swap){.kind = SWAP_COMMIT});
    assert_int_equal(box->world->histories[TARGET].tick_count, HISTORY_TICKS);
    assert_int_equal(next->histories[TARGET].tick_count, 0);
    world_destroy(next);
    sandbox_destroy(box);
}

static void a_loaded_world_rewinds_as_the_saved_one_does(void **state) {
    (void)state;
    Sandbox *box = run_for_cover(14);
    Bytes snapshot = snapshot_save(box->world);
    world_destroy(box->world);
    box->world = snapshot_load(&arena_game, box->level, snapshot, &(Error){""});
    bytes_free(&snapshot);
    assert_int_equal(damage_of_shot(box, WEAPON_PULSE, 14), WEAPONS[WEAPON_PULSE].damage);
}

static void what_the_shooter_sees_is_what_they_hit(void **state) {
    (void)state;
    static const char *const LINKS[] = {"client.net_sim=delay=50ms client.max_fps=144",
                                        "client.net_sim=delay=125ms"};
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        const DuelResult result = duel_run(&(DuelDesc){1, LINKS[i], false, 80});
        assert_in_range(result.by_shooter.seen, 5, 80);
        assert_int_equal(result.by_shooter.seen_counted, result.by_shooter.seen);
        assert_int_equal(result.counted, result.by_shooter.seen);
        assert_between(result.error_px, 0, 2);
        assert_between(result.speed_ratio, 0.9, 1.1);
        assert_between(result.muzzle_px, 0, 48);
        if (i == 0) assert_int_equal(result.by_target.seen_counted, result.counted);
    }
}

static void guessing_ahead_draws_players_where_they_never_were(void **state) {
    (void)state;
    const DuelResult result = duel_run(
        &(DuelDesc){1, "client.net_sim=delay=125ms client.prediction=extrapolate", false, 10});
    assert_true(result.error_px > PAWN_RADIUS_PX);
    assert_true(result.rewind_ms == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_hits_where_its_owner_saw_the_target),
        cmocka_unit_test(a_blast_reaches_where_its_owner_saw_the_target),
        cmocka_unit_test(a_shot_misses_where_the_target_has_yet_to_be_seen),
        cmocka_unit_test(nobody_is_hit_as_they_were_before_a_teleport_or_a_respawn),
        cmocka_unit_test(a_change_of_map_leaves_no_history),
        cmocka_unit_test(a_loaded_world_rewinds_as_the_saved_one_does),
        cmocka_unit_test(what_the_shooter_sees_is_what_they_hit),
        cmocka_unit_test(guessing_ahead_draws_players_where_they_never_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
