// The arena's fields in a save, and the saves that name no game.
#include "games/arena/rules/state.h"
#include "tests/support/save_fixture.h"
#include "tests/support/testing.h"

static const char FIXTURE[] = "save-1.json";

static void the_fixture_opens_whole(void **state) {
    (void)state;
    Save *save = save_fixture_open(FIXTURE);
    assert_ptr_equal(save->game, &arena_game);
    assert_string_equal(save->map.name.text, "outpost");
    assert_int_equal(save->elapsed_ticks, 14 * TICKS_PER_SECOND);
    assert_int_equal(save->team_scores[TEAM_BLUE], 70);
    const RosterEntry *zoe = &save->roster.seated[1];
    assert_string_equal(zoe->name, "Zoë");
    assert_int_equal(zoe->arrival.standing.score, 45);
    assert_int_equal(kit_from_inventory(zoe->arrival.inventory).ammo[WEAPON_SCATTER], 20);
    assert_int_equal(save->roster.absent[0].arrival.standing.earlier_score, 35);
    assert_int_equal(save->objects[5].value, 515);
    assert_save_encodes_as(FIXTURE, save);
}

static void the_fixture_with_a_sequence_opens_whole(void **state) {
    (void)state;
    Save *save = save_fixture_open("save-1-sequence.json");
    assert_int_equal(save->sequence, 1798894600001);
    assert_string_equal(address_host_text(save->address).text, "192.0.2.7");
    assert_true(save->ended);
    assert_string_equal(save->start.map.name.text, "old\tmaps/café.tmx");
    assert_string_equal(save->start.map.file.text, "/srv/caf\xe9.tmx");
    assert_true(start_url_has_option(&save->start, &(UrlOption){"bots", "1"}));
    assert_save_encodes_as("save-1-sequence.json", save);
}

static void it_opens_as_people_edit_it(void **state) {
    (void)state;
    assert_save_encodes_as(FIXTURE, save_fixture_open_edited(FIXTURE, "{\n", "{\r\n\r\n\t"));
    assert_save_encodes_as(
        FIXTURE, save_fixture_open_edited(FIXTURE, "\"team\": \"blue\"", "\"team\" : \"Blue\""));
    assert_save_encodes_as(
        FIXTURE, save_fixture_open_edited(FIXTURE, "\"rocket\"", "\"laser\": 3, \"rocket\""));
    assert_save_encodes_as(
        FIXTURE, save_fixture_open_edited(FIXTURE, "\"match\"", "\"weather\": [], \"match\""));
}

static void a_bad_field_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"\"open\": true", "\"open\": 1", "objects[0].open must be true or false"},
        {"\"door\"", "\"window\"", "objects[0].kind must be a kind of object that arena has"},
        {"\"health\": 100", "\"health\": 256", "players[0].health must be a whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_edited_save_refused(FIXTURE, cases[i][0], cases[i][1], cases[i][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fixture_opens_whole),
        cmocka_unit_test(the_fixture_with_a_sequence_opens_whole),
        cmocka_unit_test(it_opens_as_people_edit_it),
        cmocka_unit_test(a_bad_field_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
