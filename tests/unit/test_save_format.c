// The format of a save.
#include "tests/game/state.h"
#include "tests/support/save_fixture.h"
#include "tests/support/testing.h"

static const char FIXTURE[] = "save-1-game.json";

static void the_fixture_opens_whole(void **state) {
    (void)state;
    Save *save = save_fixture_open(FIXTURE);
    assert_string_equal(save->map.name.text, "lobby");
    assert_int_equal(save->elapsed_ticks, 14 * TICKS_PER_SECOND);
    assert_int_equal(save->team_scores[TEAM_BLUE], 70);
    const RosterEntry *zoe = &save->roster.seated[1];
    assert_string_equal(zoe->name, "Zoë");
    assert_int_equal(zoe->arrival.standing.score, 45);
    assert_int_equal(zoe->arrival.inventory.bytes[0], 61);
    assert_int_equal(zoe->arrival.standing.tallies[ROBOT_TALLY_KILLS], 9);
    assert_int_equal(save->roster.absent[0].arrival.standing.earlier_score, 35);
    assert_ptr_equal(save->game, &test_game);
    assert_true(save->given[MATCH_BOTS]);
    assert_int_equal(save->options.bot_skill, BOT_SKILL_HARD);
    assert_save_encodes_as(FIXTURE, save);
}

static void the_fixture_with_a_bot_skill_opens_whole(void **state) {
    (void)state;
    Save *save = save_fixture_open("save-1-bot-skill.json");
    assert_int_equal(save->options.bot_skill, BOT_SKILL_EASY);
    assert_int_equal(save->configured.bot_skill, BOT_SKILL_MEDIUM);
    assert_true(save->given[MATCH_BOT_SKILL]);
    assert_save_encodes_as("save-1-bot-skill.json", save);
}

static void it_opens_as_people_edit_it(void **state) {
    (void)state;
    assert_save_encodes_as(FIXTURE, save_fixture_open_edited(FIXTURE, "{\n", "{\r\n\r\n\t"));
    assert_save_encodes_as(
        FIXTURE, save_fixture_open_edited(FIXTURE, "\"team\": \"blue\"", "\"team\" : \"Blue\""));
    assert_save_encodes_as(
        FIXTURE, save_fixture_open_edited(FIXTURE, "\"match\"", "\"weather\": [], \"match\""));
}

static void a_bad_one_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"\"version\": 1", "\"version\": 2", "newer Tickwarp: its version is 2"},
        {"\"version\": 1", "\"version\": \"1\"", "version must be a whole number"},
        {"\"version\": 1,", "\"version\": 1", "damaged at line 4"},
        {"tickwarp save", "recipe", "its format must be"},
        {"\"score\": 45", "\"score\": 4e99", "players[1].score must be a whole number"},
        {"\"score\": 45", "\"score\": 45, \"score\": 1", "duplicate"},
        {"\"seat\": 1", "\"seat\": 1024", "players[1].seat must be a whole number from 0 to 1023"},
        {"Zoë", "Zo\\u001b[2J", "players[1].name must be plain text"},
        {"Zoë", "Zo\\u0000e", "players[1].name must be plain text"},
        {"XdoX", "", "players[1].identity must be a player's key"},
        {"\"team\": \"blue\"", "\"team\": \"green\"", "team must be one of: none, blue, red"},
        {"\"bots\": 1", "\"bot_skill\": \"godlike\"", "bot_skill must be one of"},
        {"\"players\"", "\"payers\"", "players must be a list"},
        {"\"bench\": [", "\"bench\": [7,", "bench must be a list of objects"},
        {"\"lobby\"", "\"\"", "map.name must be"},
        {"\"lobby\"", "\"lob\\u0000by\"", "map.name must be a path"},
        {"\"name\": \"lobby\"", "\"name_hex\": \"6x\"", "map.name must be a path"},
        {"\"port\"", "\"address\": \"here\", \"port\"", "server.address must be an IP address"},
        {"3d02", "3x02", "players[1].inventory must be up to 16 bytes"},
        {"\"test\"", "7", "game must be a string"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_edited_save_refused(FIXTURE, cases[i][0], cases[i][1], cases[i][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fixture_opens_whole),
        cmocka_unit_test(the_fixture_with_a_bot_skill_opens_whole),
        cmocka_unit_test(it_opens_as_people_edit_it),
        cmocka_unit_test(a_bad_one_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
