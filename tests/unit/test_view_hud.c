// The HUD: the minimap, scores, banners, chat and the line of keys.
#include "tests/support/testing.h"
#include "tests/support/view_fixture.h"

static const SDL_Rect MINIMAP = {WIDTH - 170, HEIGHT - 240, 170, 160};

static void the_minimap_shows_walls_and_team_mates_but_no_enemy(void **state) {
    ViewFixture *f = *state;
    add_player(f, 600, 0);
    f->players[0].team = TEAM_BLUE;
    f->players[1].team = TEAM_RED;
    assert_int_equal(count_of(shoot(f), MINIMAP, colour_of_team(TEAM_RED)), 0);
    f->players[1].team = TEAM_BLUE;
    assert_in_range(changes_in(f, MINIMAP), 9, 49);
    f->solid[0] = 1;
    assert_int_equal(changes_in(f, MINIMAP), 4);
}

static void a_banner_shows_until_its_time_is_up(void **state) {
    ViewFixture *f = *state;
    f->world->match.banner = (Banner){.text = "Wave 2"};
    shoot(f);
    f->world->match.banner.ticks = TICKS_PER_SECOND;
    assert_true(changes_in(f, WHOLE) > 2000);
}

static void the_result_of_co_op_is_everyones(void **state) {
    ViewFixture *f = *state;
    f->world->match = (Match){
        .mode = MODE_COOP, .intermission_ticks = INTERMISSION_TICKS / 2, .outcome = OUTCOME_WON};
    assert_int_equal(count_of(shoot(f), WHOLE, COLOUR_BAD), 0);
    f->world->match.outcome = OUTCOME_LOST;
    assert_true(count_of(shoot(f), WHOLE, COLOUR_BAD) > 1000);
}

static void the_minimap_of_the_largest_map_shows_what_is_near(void **state) {
    ViewFixture *f = *state;
    f->level.width_cells = f->level.height_cells = LEVEL_SIDE_MAX_CELLS;
    f->level.solid = NEW(uint8_t, level_cell_count(&f->level));
    f->robots[0].body = (Body){.x_subpx = 2040 * CELL_SUBPX, .y_subpx = 2040 * CELL_SUBPX};
    shoot(f);
    f->level.solid[0] = f->level.solid[2000 * LEVEL_SIDE_MAX_CELLS + 2000] = 1;
    assert_int_equal(changes_in(f, MINIMAP), 1);
    memory_free(f->level.solid);
}

static void the_result_takes_the_winners_colour_and_counts_down(void **state) {
    ViewFixture *f = *state;
    const Colour red = colour_of_team(TEAM_RED);
    f->players[0].team = TEAM_BLUE;
    f->world->match = (Match){.mode = MODE_TEAMS, .intermission_ticks = INTERMISSION_TICKS / 2};
    const int at_a_draw = count_of(shoot(f), WHOLE, red);
    f->world->match.team_scores[TEAM_RED] = 8;
    const int at_a_win = count_of(shoot(f), WHOLE, red);
    assert_true(at_a_win > at_a_draw + 1000);
    f->world->match.intermission_ticks = 1;
    assert_true(count_of(shoot(f), WHOLE, red) < at_a_win - 400);
}

static void the_admin_sees_more_keys_and_all_fit(void **state) {
    ViewFixture *f = *state;
    f->settings.client.key_bar = false;
    assert_int_equal(count_of(shoot(f), (SDL_Rect){0, HEIGHT - 30, 4, 30}, COLOUR_BACKDROP), 0);
    f->settings.client.key_bar = true;
    shoot(f);
    f->scene.admin = true;
    assert_true(changes_in(f, (SDL_Rect){0, HEIGHT - 30, WIDTH, 30}) > 300);
    assert_int_equal(count_of(&f->after, (SDL_Rect){0, HEIGHT - 30, 4, 30}, COLOUR_BACKDROP),
                     4 * 30);
}

static void the_scoreboard_shows_running_totals(void **state) {
    ViewFixture *f = *state;
    f->world->match.intermission_ticks = 100;
    shoot(f);
    f->players[0].standing.earlier_score = 88;
    assert_true(changes_in(f, WHOLE) > 0);
}

static void a_full_scoreboard_still_shows_the_player_in_last_place(void **state) {
    ViewFixture *f = *state;
    for (int seat = 1; seat < PLAYERS_MAX; seat++) {
        add_player(f, 900, 900);
        f->players[seat].standing.score = seat;
    }
    f->world->match.intermission_ticks = 100;
    shoot(f);
    f->players[0].standing.tallies[ROBOT_TALLY_DEATHS] = 88;
    assert_true(changes_in(f, WHOLE) > 0);
    f->players[500].standing.tallies[ROBOT_TALLY_DEATHS] = 88;
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void a_line_of_chat_shows_until_it_is_old(void **state) {
    ViewFixture *f = *state;
    ChatLog log = {{{.name = "ann", .text = "hello"}}, .count = 1};
    shoot(f);
    f->scene.chat = &log;
    log.server_tick = 10 * TICKS_PER_SECOND;
    assert_int_equal(changes_in(f, WHOLE), 0);
    log.server_tick = TICKS_PER_SECOND;
    assert_in_range(changes_in(f, WHOLE), 500, 3000);
}

static void the_scoreboard_shows_pings(void **state) {
    ViewFixture *f = *state;
    f->world->match.intermission_ticks = 1;
    shoot(f);
    f->scene.rtts_ms = (const uint16_t[]){888};
    assert_in_range(changes_in(f, WHOLE), 50, 300);
}

static void the_line_of_keys_shrinks_to_fit_long_names(void **state) {
    ViewFixture *f = *state;
    Error error;
    for (EngineKey action = 0; action < ENGINE_KEY_COUNT; action++)
        assert_true(binding_parse("Backspace", &f->settings.keys[action], &error));
    f->scene.admin = true;
    shoot(f);
    for (int x = 0; x < WIDTH; x += WIDTH - 4)
        assert_int_equal(count_of(&f->after, (SDL_Rect){x, HEIGHT - 30, 4, 30}, COLOUR_BACKDROP),
                         4 * 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEADLESS(the_minimap_shows_walls_and_team_mates_but_no_enemy),
        HEADLESS(a_banner_shows_until_its_time_is_up),
        HEADLESS(the_result_of_co_op_is_everyones),
        HEADLESS(the_minimap_of_the_largest_map_shows_what_is_near),
        HEADLESS(the_result_takes_the_winners_colour_and_counts_down),
        HEADLESS(the_admin_sees_more_keys_and_all_fit),
        HEADLESS(the_scoreboard_shows_running_totals),
        HEADLESS(a_full_scoreboard_still_shows_the_player_in_last_place),
        HEADLESS(a_line_of_chat_shows_until_it_is_old),
        HEADLESS(the_scoreboard_shows_pings),
        HEADLESS(the_line_of_keys_shrinks_to_fit_long_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
