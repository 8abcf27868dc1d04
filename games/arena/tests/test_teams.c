// The arena's rules in a match of teams.
#include "client/ranking.h"
#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/levels.h"
#include "games/arena/tests/sandbox.h"
#include "shared/sim/step.h"
#include "tests/support/testing.h"

enum { EAST = 0, SECOND = TICKS_PER_SECOND };

static const char HALL[] = "..............................\n"
                           ".S..........................S.\n"
                           "..............................\n";

static void swap(Sandbox *box, SwapKind kind, GameMode mode) {
    World *left = box->world;
    box->world = world_travel(left, box->level, &(Swap){.kind = kind, .mode = mode});
    world_destroy(left);
}

// Even seats are blue, and odd ones red. They stand in a row, with their shields down.
static Sandbox *two_against_two(void) {
    Sandbox *box = sandbox_create(HALL, 4);
    swap(box, SWAP_SEAMLESS, MODE_TEAMS);
    for (uint16_t seat = 0; seat < 4; seat++) {
        assert_int_equal(box->world->players[seat].team, seat % 2 ? TEAM_RED : TEAM_BLUE);
        sandbox_put(box, seat, 4 + 6 * seat, 1)->shield_ticks = 0;
    }
    return box;
}

static void shots_pass_a_team_mate_and_score_for_the_team(void **state) {
    (void)state;
    Sandbox *box = two_against_two();
    const Pawn *mate = sandbox_put(box, 2, 8, 1);
    arena_of(box->world)->pawns[1].health = 1;
    sandbox_shoot(box, 0, WEAPON_ROCKET, EAST);
    sandbox_run(box, SECOND);
    assert_int_equal(box->world->players[1].standing.tallies[TALLY_DEATHS], 1);
    assert_int_equal(mate->health, PAWN_HEALTH_MAX);
    assert_int_equal(mate->body.x_subpx, 8 * CELL_SUBPX + CELL_SUBPX / 2);
    sandbox_command(box, TICK_LEAVE, 0);
    sandbox_run(box, 1);
    assert_int_equal(box->world->match.team_scores[TEAM_BLUE], SCORE_KILL);
    assert_int_equal(ranking_winner(box->world).team, TEAM_BLUE);
    sandbox_destroy(box);
}

static void splash_hurts_whoever_fired_and_spares_the_mate_beside_them(void **state) {
    (void)state;
    Sandbox *box = two_against_two();
    const Pawn *shooter = sandbox_put(box, 0, 1, 1), *mate = sandbox_put(box, 2, 2, 1);
    sandbox_shoot(box, 0, WEAPON_ROCKET, HALF_TURN);
    sandbox_run(box, SECOND);
    assert_in_range(shooter->health, 1, PAWN_HEALTH_MAX - 1);
    assert_int_equal(mate->health, PAWN_HEALTH_MAX);
    sandbox_destroy(box);
}

static void a_bot_fires_only_at_the_other_side(void **state) {
    (void)state;
    for (Team other = TEAM_BLUE; other <= TEAM_RED; other++) {
        Sandbox *box = sandbox_create(HALL, 2);
        box->world->players[0].team = TEAM_BLUE;
        box->world->players[1].team = (uint8_t)other;
        sandbox_put(box, 0, 4, 1);
        sandbox_put(box, 1, 8, 1);
        Bots *bots = bots_create(box->world, BOT_STYLE_FIGHTER, 1);
        bool fired = false;
        for (int tick = 0; tick < 2 * SECOND; tick++)
            fired |= as_arena_input((Input[]){bots_think(bots, box->world, 0)})->fire;
        assert_int_equal(fired, other == TEAM_RED);
        bots_destroy(bots);
        sandbox_destroy(box);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shots_pass_a_team_mate_and_score_for_the_team),
        cmocka_unit_test(splash_hurts_whoever_fired_and_spares_the_mate_beside_them),
        cmocka_unit_test(a_bot_fires_only_at_the_other_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
