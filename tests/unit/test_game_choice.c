// --game and ?game, and what a game makes the programs refuse.
#include "shared/level/url_settings.h"
#include "shared/sim/game.h"
#include "tests/support/assert_text.h"
#include "tests/support/testing.h"

static const Game SOLO = {
    .name = "solo", .maps = "rink?bots=0,pond", .has_mode = true, .mode = MODE_TEAMS};

static Url url_of(const char *text) {
    Url url;
    assert_true(url_parse(text, &url, &(Error){0}));
    return url;
}

static void assign(Settings *settings, const char *assignment) {
    assert_true(settings_assign(settings, PROGRAM_BOTH, false, assignment, &(Error){0}));
}

static void test_maps_and_content_follow_the_game(void **state) {
    (void)state;
    Settings settings;
    settings_init(&settings);
    assert_string_equal(settings.server.rotation, GAMES[0]->maps);
    settings_set_game(&settings, &SOLO);
    assert_string_equal(settings.server.rotation, SOLO.maps);
    assert_string_equal(url_default_map(&SOLO).text, "rink");
    assert_text_contains(folder_list_game_path(&settings.server.content, "maps").text,
                         "/games/solo/maps");
}

static void test_a_chosen_rotation_stays_even_if_empty(void **state) {
    (void)state;
    Settings settings;
    settings_init(&settings);
    assign(&settings, "server.rotation=");
    settings_set_game(&settings, &SOLO);
    assert_string_equal(settings.server.rotation, "");
    assign(&settings, "server.rotation=auto");
    assert_string_equal(settings.server.rotation, SOLO.maps);
}

static void expect_match_refused(const char *text, const char *reason) {
    const Settings settings = {.run.game = &SOLO, .server.max_players = 8};
    const Url url = url_of(text);
    Error error;
    assert_false(url_check_match(&url, &settings, &error));
    assert_text_contains(error.text, reason);
}

static void test_a_server_refuses_what_its_game_cannot_do(void **state) {
    (void)state;
    expect_match_refused("?mode=ffa", "solo is always played in the mode teams");
    expect_match_refused("?bots=1", "solo has no bots");
    expect_match_refused("?game=chess", "no game 'chess'");
    expect_match_refused(path_format("?game=%s", GAMES[0]->name).text, "this server plays solo");
    const Url obeyed = url_of("rink?mode=teams?bots=0");
    assert_true(url_check_match(&obeyed, &(Settings){.run.game = &SOLO}, &(Error){0}));
}

static void test_a_client_needs_the_servers_game_with_the_same_rules(void **state) {
    (void)state;
    const Game *game = GAMES[0];
    const uint64_t rules = game_fingerprint(game);
    const Settings settings = {.run.game = &SOLO};
    Url url = url_of("localhost");
    Error error;
    assert_true(url_check_welcome(&url, &settings, game->name, rules, &error));
    assert_false(url_check_welcome(&url, &settings, game->name, rules + 1, &error));
    assert_text_contains(error.text, path_format("other rules for %s", game->name).text);
    assert_false(url_check_welcome(&url, &settings, "chess", rules, &error));
    assert_text_contains(error.text, "the server plays chess");
    url = url_of("localhost?game=solo");
    assert_false(url_check_welcome(&url, &settings, game->name, rules, &error));
    assert_text_contains(error.text, ", not solo");
}

static void test_the_game_does_not_follow_to_another_server(void **state) {
    (void)state;
    const Url last = url_of("rink?game=solo");
    TravelKind kind = TRAVEL_PARTIAL;
    Url next;
    assert_true(url_browse(&last, "pond", &kind, &next, &(Error){0}));
    assert_string_equal(url_option(&next, "game"), "solo");
    assert_true(url_browse(&last, "localhost", &kind, &next, &(Error){0}));
    assert_null(url_option(&next, "game"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_maps_and_content_follow_the_game),
        cmocka_unit_test(test_a_chosen_rotation_stays_even_if_empty),
        cmocka_unit_test(test_a_server_refuses_what_its_game_cannot_do),
        cmocka_unit_test(test_a_client_needs_the_servers_game_with_the_same_rules),
        cmocka_unit_test(test_the_game_does_not_follow_to_another_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
