// The engine's part of a step: inputs, commands, teams and matches.
#include "client/ranking.h"
#include "shared/sim/step.h"
#include "tests/game/state.h"
#include "tests/support/levels.h"
#include "tests/support/sandbox.h"
#include "tests/support/testing.h"

static Sandbox *open_room(uint16_t player_count) {
    Sandbox *box = sandbox_open(&test_game, level_of_square(16, 4), player_count);
    sandbox_run(box, 1);
    return box;
}

static void close_room(Sandbox *box) {
    Level *level = box->level;
    sandbox_close(box);
    level_free(level);
}

static int32_t turn_of(const World *world, size_t seat) {
    return angle_between(as_test_input(&world->earlier_inputs[seat])->aim,
                         as_test_input(&world->inputs[seat])->aim);
}

static void inputs_are_stored_whether_the_seat_is_empty_or_the_world_paused(void **state) {
    (void)state;
    Sandbox *box = open_room(1);
    box->tick_input.input_count = 3;
    as_test_input(&box->tick_input.inputs[0])->aim =
        as_test_input(&box->tick_input.inputs[2])->aim =
            as_test_input(&box->tick_input.inputs[3])->aim = 1000;
    sandbox_run(box, 1);
    as_test_input(&box->tick_input.inputs[0])->aim = 6;
    box->tick_input.inputs[2] =
        test_to_input((TestInput){.aim = 990, .move = 3, .colour = 2, .fire = true, .dash = true});
    sandbox_command(box, TICK_PAUSE, NO_SEAT);
    sandbox_run(box, 1);
    assert_int_equal(turn_of(box->world, 0), 30);
    assert_int_equal(turn_of(box->world, 2), -10);
    assert_int_equal(test_input(box->world, 2)->move, 3);
    assert_true(test_input(box->world, 2)->dash);
    assert_int_equal(test_input(box->world, 3)->aim, 0);

    box->tick_input.input_count = 0;
    sandbox_command(box, TICK_LEAVE, 0);
    sandbox_command(box, TICK_JOIN, 2);
    sandbox_run(box, 1);
    assert_int_equal(test_input(box->world, 0)->aim, 6);
    assert_int_equal(turn_of(box->world, 0), 30);
    assert_int_equal(test_input(box->world, 2)->aim, 990);
    assert_int_equal(turn_of(box->world, 2), -10);
    close_room(box);
}

static void commands_that_make_no_sense_are_ignored(void **state) {
    (void)state;
    Sandbox *box = open_room(1), *control = open_room(1);
    sandbox_command(box, TICK_JOIN, 0)->serial = 9;
    sandbox_command(box, TICK_JOIN, SANDBOX_SEATS);
    sandbox_command(box, TICK_LEAVE, NO_SEAT);
    sandbox_command(box, TICK_LEAVE, 1);
    sandbox_command(box, TICK_AWAY, 1);
    sandbox_command(box, TICK_BACK, 0);
    sandbox_command(box, TICK_RESUME, 0);
    sandbox_run(box, 1);
    sandbox_run(control, 1);
    assert_int_equal(world_hash(box->world), world_hash(control->world));
    close_room(box);
    close_room(control);
}

static void a_join_seats_a_player_and_tells_the_game(void **state) {
    (void)state;
    Sandbox *box = open_room(0);
    *sandbox_command(box, TICK_JOIN, 2) = (TickCommand){.kind = TICK_JOIN,
                                                        .seat = 2,
                                                        .serial = 7,
                                                        .bot = true,
                                                        .arrival.standing = {-40, 0, {3, 4}},
                                                        .name = "Ada\0junk"};
    sandbox_run(box, 1);
    const Player *player = &box->world->players[2];
    assert_int_equal(box->world->seat_count, 3);
    assert_true(player->present && player->bot);
    assert_int_equal(player->serial, 7);
    assert_int_equal(player->standing.score, -40);
    assert_memory_equal(player->name, (char[NAME_SIZE]){"Ada"}, NAME_SIZE);
    assert_int_equal(robot_of(box->world, 2)->health, ROBOT_HEALTH_MAX);
    close_room(box);
}

static void a_pause_freezes_all_but_the_tick(void **state) {
    (void)state;
    Sandbox *box = open_room(2);
    box->tick_input.inputs[0] = test_to_input((TestInput){.move = 1, .fire = true});
    sandbox_run(box, 10);
    sandbox_command(box, TICK_PAUSE, NO_SEAT);
    sandbox_run(box, 1);
    World *frozen = world_clone(box->world);
    sandbox_run(box, 100);
    frozen->tick += 100;
    assert_int_equal(world_hash(box->world), world_hash(frozen));
    sandbox_command(box, TICK_RESUME, NO_SEAT);
    sandbox_run(box, 1);
    assert_int_equal(box->world->match.elapsed_ticks, frozen->match.elapsed_ticks + 1);
    world_destroy(frozen);
    close_room(box);
}

static void swap(Sandbox *box, SwapKind kind, GameMode mode) {
    World *left = box->world;
    box->world = world_travel(left, box->level, &(Swap){.kind = kind, .mode = mode});
    world_destroy(left);
}

// Even seats are blue, and odd ones red.
static Sandbox *two_against_two(void) {
    Sandbox *box = open_room(4);
    swap(box, SWAP_SEAMLESS, MODE_TEAMS);
    for (uint16_t seat = 0; seat < 4; seat++)
        assert_int_equal(box->world->players[seat].team, seat % 2 ? TEAM_RED : TEAM_BLUE);
    return box;
}

static void a_bot_evens_the_sides_at_once_and_a_person_when_dead(void **state) {
    (void)state;
    for (int bot = 0; bot < 2; bot++) {
        Sandbox *box = two_against_two();
        const Player *players = box->world->players;
        box->world->players[2].bot = bot;
        sandbox_command(box, TICK_LEAVE, 1);
        sandbox_command(box, TICK_LEAVE, 3);
        sandbox_run(box, TICKS_PER_SECOND);
        assert_int_equal(players[2].team, bot ? TEAM_RED : TEAM_BLUE);
        robot_of(box->world, 0)->health = 0;
        sandbox_run(box, 1);
        assert_int_equal(players[0].team, bot ? TEAM_BLUE : TEAM_RED);
        sandbox_command(box, TICK_JOIN, 1);
        sandbox_command(box, TICK_JOIN, 3);
        sandbox_run(box, 1);
        assert_int_equal(players[1].team + players[3].team, TEAM_BLUE + TEAM_RED);
        close_room(box);
    }
}

static void the_mode_lasts_until_a_swap_begins_another_match(void **state) {
    (void)state;
    Sandbox *box = two_against_two();
    box->world->match.team_scores[TEAM_RED] = 5;
    swap(box, SWAP_COMMIT, MODE_FREE_FOR_ALL);
    assert_int_equal(ranking_winner(box->world).team, TEAM_RED);
    box->world->match.intermission_ticks = 1;
    sandbox_run(box, 1);
    assert_int_equal(box->world->match.mode, MODE_TEAMS);
    assert_int_equal(ranking_winner(box->world).team, TEAM_NONE);
    swap(box, SWAP_TRAVEL, MODE_FREE_FOR_ALL);
    assert_int_equal(box->world->players[1].team, TEAM_NONE);
    assert_int_equal(ranking_winner(box->world).seat, NO_SEAT);
    box->world->players[3].standing.score = 1;
    assert_int_equal(ranking_winner(box->world).seat, 3);
    assert_int_equal(ranking_place(box->world, 0), 2);
    close_room(box);
}

static void living_people_change_sides_only_between_matches(void **state) {
    (void)state;
    Sandbox *box = two_against_two();
    const Player *players = box->world->players;
    sandbox_command(box, TICK_LEAVE, 1);
    sandbox_command(box, TICK_LEAVE, 3);
    sandbox_command(box, TICK_END_MATCH, NO_SEAT);
    sandbox_run(box, INTERMISSION_TICKS - 1);
    assert_true(players[0].team == TEAM_BLUE && players[2].team == TEAM_BLUE);
    sandbox_run(box, 1);
    assert_int_equal(box->world->match.number, 3);
    assert_int_equal(players[0].team + players[2].team, TEAM_BLUE + TEAM_RED);
    close_room(box);
}

static void a_newcomer_joins_the_smaller_team_then_the_less_human_then_the_losing(void **state) {
    (void)state;
    for (Team weaker = TEAM_BLUE; weaker <= TEAM_RED; weaker++) {
        for (int reason = 0; reason < 3; reason++) {
            Sandbox *box = two_against_two();
            const uint16_t member = weaker == TEAM_BLUE ? 0 : 1;
            box->world->players[member].bot = reason == 1;
            box->world->match.team_scores[weaker] = reason == 2 ? -1 : 1;
            if (reason == 0) sandbox_command(box, TICK_LEAVE, member);
            sandbox_command(box, TICK_LEAVE, 2);
            sandbox_command(box, TICK_LEAVE, 3);
            sandbox_command(box, TICK_JOIN, 3);
            sandbox_run(box, 1);
            assert_int_equal(box->world->players[3].team, weaker);
            close_room(box);
        }
    }
}

static void a_games_own_mode_overrules_the_levels_and_the_servers(void **state) {
    (void)state;
    Level *level = level_of_square(8, 1);
    level->has_mode = true;
    level->mode = MODE_COOP;
    Game game = test_game;
    game.mode = MODE_TEAMS;
    for (int has_mode = 0; has_mode < 2; has_mode++) {
        game.has_mode = has_mode;
        World *world = world_create(level, &(WorldDesc){.game = &game, .players_max = 1});
        assert_int_equal(world->match.mode, has_mode ? MODE_TEAMS : MODE_COOP);
        world_destroy(world);
    }
    level_free(level);
}

static void the_engine_places_arrivals_for_a_game_that_does_not(void **state) {
    (void)state;
    Game game = test_game;
    game.on_arrival = NULL;
    game.on_travel = NULL;
    Level *room = level_from_text("#####\n#S..#\n#####\n");
    Level level = *room;
    level.portals = &(Portal){.x_cell = 3, .y_cell = 1};
    level.portal_count = 1;
    Sandbox *box = sandbox_open(&game, &level, 3);
    box->tick_input.commands[0].arrival = (Arrival){.spot = {80, 48}, .portal = 1};
    box->tick_input.commands[1].arrival = (Arrival){.spot = {5, 5}, .portal = 1}; // In a wall.
    box->tick_input.commands[2].arrival = (Arrival){.spot = {900, 900}, .portal = 2};
    sandbox_run(box, 1);
    assert_int_equal(world_player_body(box->world, 0)->x_subpx, PX(80));
    assert_int_equal(world_player_body(box->world, 1)->x_subpx, PX(112));
    assert_int_equal(world_player_body(box->world, 2)->x_subpx, PX(48));
    World *next = world_travel(box->world, &level, &(Swap){.kind = SWAP_TRAVEL, .portal = 1});
    assert_int_equal(world_player_body(next, 2)->x_subpx, PX(112));
    world_destroy(next);
    sandbox_close(box);
    level_free(room);
}

static void only_important_events_are_kept_once_the_list_is_full(void **state) {
    (void)state;
    Sandbox *box = open_room(1);
    for (size_t i = 0; i <= EVENTS_MAX; i++)
        world_emit(box->world, &box->events, (Event){.kind = TEST_EVENT_SHOT});
    for (size_t i = 0; i <= IMPORTANT_EVENTS_MAX; i++)
        world_emit(box->world, &box->events, (Event){.kind = TEST_EVENT_KILL});
    assert_int_equal(sandbox_count(box, TEST_EVENT_SHOT), EVENTS_MAX);
    assert_int_equal(sandbox_count(box, TEST_EVENT_KILL), IMPORTANT_EVENTS_MAX);
    close_room(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_are_stored_whether_the_seat_is_empty_or_the_world_paused),
        cmocka_unit_test(commands_that_make_no_sense_are_ignored),
        cmocka_unit_test(a_join_seats_a_player_and_tells_the_game),
        cmocka_unit_test(a_pause_freezes_all_but_the_tick),
        cmocka_unit_test(a_bot_evens_the_sides_at_once_and_a_person_when_dead),
        cmocka_unit_test(the_mode_lasts_until_a_swap_begins_another_match),
        cmocka_unit_test(living_people_change_sides_only_between_matches),
        cmocka_unit_test(a_newcomer_joins_the_smaller_team_then_the_less_human_then_the_losing),
        cmocka_unit_test(a_games_own_mode_overrules_the_levels_and_the_servers),
        cmocka_unit_test(the_engine_places_arrivals_for_a_game_that_does_not),
        cmocka_unit_test(only_important_events_are_kept_once_the_list_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
