#include "games/hockey/hockey.h"
#include "tests/support/assert_text.h"
#include "tests/support/bot_match.h"
#include "tests/support/cook_fixture.h"
#include "tests/support/game_maps.h"
#include "tests/support/rig.h"
#include "tests/support/sandbox.h"
#include "tests/support/testing.h"

static Level *cook_map(size_t index) {
    return game_map_cook(&hockey_game, game_map_file(&hockey_game, index).text);
}

// Seats 0 and 2 are blue. Seat 0 has the puck, and seat 1 is out of the way.
static Sandbox *open_attack(void) {
    Sandbox *box = sandbox_open(&hockey_game, cook_map(0), 3);
    sandbox_run(box, FACE_OFF_TICKS);
    sandbox_place(box, 0, 17, 9);
    sandbox_place(box, 1, 6, 4);
    sandbox_place(box, 2, 26, 7);
    sandbox_run(box, 10);
    assert_true(has_puck(box->world, 0));
    return box;
}

static void close_attack(Sandbox *box) {
    Level *level = box->level;
    sandbox_close(box);
    level_destroy(level);
}

static HockeyInput *input_of(Sandbox *box, uint16_t seat) {
    return (void *)&box->tick_input.inputs[seat];
}

static void shoot(Sandbox *box, uint16_t seat) {
    input_of(box, seat)->shoot = true;
    sandbox_run(box, WIND_UP_TICKS);
    input_of(box, seat)->shoot = false;
    sandbox_run(box, TICKS_PER_SECOND);
}

static void a_pass_and_a_shot_earn_an_assist_a_goal_and_a_face_off(void **state) {
    (void)state;
    Sandbox *box = open_attack();
    const World *world = box->world;
    input_of(box, 0)->pass = true;
    sandbox_run(box, TICKS_PER_SECOND);
    assert_true(has_puck(world, 2));
    shoot(box, 2);
    assert_int_equal(world->match.team_scores[TEAM_BLUE], 1);
    assert_int_equal(world->players[2].standing.tallies[TALLY_GOALS], 1);
    assert_int_equal(world->players[0].standing.tallies[TALLY_ASSISTS], 1);
    assert_int_equal(world->players[0].standing.score, 1);
    sandbox_run(box, CHEER_TICKS);
    assert_int_equal(hockey_of(world)->puck.x_subpx, area_centre(rink_of(world)).x);
    assert_int_equal(place_of(world, 2).x, level_spawn(box->level, 2).x);
    assert_int_equal(sandbox_count(box, EVENT_GOAL), 1);
    close_attack(box);
}

static void a_predicted_shot_does_not_score(void **state) {
    (void)state;
    Sandbox *box = open_attack();
    box->tick_input.predicted = true;
    shoot(box, 0);
    assert_int_equal(sandbox_count(box, EVENT_SHOT), 1);
    assert_true(sandbox_count(box, EVENT_BOUNCE) > 0); // Off the back of the net.
    assert_int_equal(box->world->match.team_scores[TEAM_BLUE], 0);
    close_attack(box);
}

static void an_opponent_steals_the_puck(void **state) {
    (void)state;
    Sandbox *box = open_attack();
    sandbox_run(box, TICKS_PER_SECOND);
    sandbox_place(box, 1, 19, 9);
    sandbox_run(box, 2);
    assert_true(has_puck(box->world, 1));
    close_attack(box);
}

static void a_skater_moves_on_screen_before_the_server_hears_of_it(void **state) {
    (void)state;
    const Path settings = path_format("url=%s server.bots=0", game_map_file(&hockey_game, 0).text);
    Rig *rig = rig_create_from(
        &(RigDesc){.game = &hockey_game, .seed = 1, .server_settings = settings.text});
    RigClient *client = rig_join(rig, "client.net_sim=delay=100ms");
    rig_run(rig, SECONDS(3));
    ((HockeyInput *)&client->window.first.held)->move = move_of_angle(0);
    rig_run(rig, 4 * TICK_US);
    assert_true(client->picture.own_body.vx_subpx > 0);
    assert_int_equal(skater_of(rig->server->world, rig_seat(client))->body.vx_subpx, 0);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void a_map_with_no_goal_is_refused(void **state) {
    CookFixture *cooking = *state;
    cooking->game = &hockey_game;
    assert_false(cook_fixture_try_recipe(
        cooking,
        (Recipe){.body = "<objectgroup><object type='rink' width='6' height='4'/></objectgroup>"}));
    assert_text_contains(cooking->error.text, "needs an object of the class 'blue_goal'");
}

static void bots_of_both_teams_score_and_play_never_sticks(void **state) {
    (void)state;
    for (uint16_t players = 2; players <= 10; players += 2) {
        Level *level = cook_map(players / 2 % 2);
        const WorldDesc desc = {.game = &hockey_game, .players_max = players, .seed = players};
        BotMatch *match = bot_match_create(level, &desc, BOT_STYLE_FIGHTER);
        const World *world = match->world;
        for (int period = 0; period < 60; period++) {
            const Vec from = body_place(&hockey_of(world)->puck);
            bool moved = false;
            for (int tick = 0; tick < 5 * TICKS_PER_SECOND; tick++) {
                bot_match_run(match, 1);
                moved |= !vec_within(vec_sub(body_place(&hockey_of(world)->puck), from), PX(64));
            }
            if (!moved) fail_msg("with %d players, the puck stuck for 5 s", players);
        }
        assert_true(world->match.team_scores[TEAM_BLUE] > 0);
        assert_true(world->match.team_scores[TEAM_RED] > 0);
        bot_match_destroy(match);
        level_destroy(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_and_a_shot_earn_an_assist_a_goal_and_a_face_off),
        cmocka_unit_test(a_predicted_shot_does_not_score),
        cmocka_unit_test(an_opponent_steals_the_puck),
        cmocka_unit_test(a_skater_moves_on_screen_before_the_server_hears_of_it),
        COOK_TEST(a_map_with_no_goal_is_refused),
        cmocka_unit_test(bots_of_both_teams_score_and_play_never_sticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
