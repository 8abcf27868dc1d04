// The arena's fields in a save, and the saves that name no game.
#include "games/arena/rules/state.h"
#include "server/save/format.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static Bytes read_whole(const char *path) {
    Bytes text;
    Error error;
    if (!file_read(path, 1 << 20, &text, &error)) fail_msg("%s", error.text);
    return text;
}

static Bytes fixture(void) {
    return read_whole(path_of_content("../tests/fixtures/save-1.json").text);
}

// The fixture, with the first `old` in it replaced.
static Save *decode_edited(const char *old, const char *new, Error *error) {
    Bytes text = fixture();
    const char *start = (const char *)text.data, *found = strstr(start, old);
    assert_non_null(found);
    const size_t capacity = text.size + strlen(new) + 1;
    char *edited = NEW(char, capacity);
    snprintf(edited, capacity, "%.*s%s%s", (int)(found - start), start, new, found + strlen(old));
    Save *save = save_decode(edited, strlen(edited), error);
    memory_free(edited);
    bytes_free(&text);
    return save;
}

static Save *open_edited(const char *old, const char *new) {
    Error error;
    Save *save = decode_edited(old, new, &error);
    if (!save) fail_msg("%s", error.text);
    return save;
}

static void assert_holds_the_fixture(Save *save) {
    Bytes original = fixture(), again;
    Error error;
    assert_true(save_encode(save, &again, &error));
    assert_int_equal(again.size, original.size);
    assert_memory_equal(again.data, original.data, again.size);
    bytes_free(&original);
    bytes_free(&again);
    save_destroy(save);
}

static void the_fixture_opens_whole(void **state) {
    (void)state;
    Save *save = open_edited("", "");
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
    assert_holds_the_fixture(save);
}

static void the_fixture_with_a_sequence_opens_whole(void **state) {
    (void)state;
    Bytes text = read_whole(path_of_content("../tests/fixtures/save-1-sequence.json").text), again;
    Error error;
    Save *save = save_decode((const char *)text.data, text.size, &error);
    assert_non_null(save);
    assert_int_equal(save->sequence, 1798894600001);
    assert_string_equal(address_host_text(save->address).text, "192.0.2.7");
    assert_true(save->ended);
    assert_string_equal(save->start.map.name.text, "old\tmaps/café.tmx");
    assert_string_equal(save->start.map.file.text, "/srv/caf\xe9.tmx");
    assert_true(start_url_has_option(&save->start, &(UrlOption){"bots", "1"}));
    assert_true(save_encode(save, &again, &error));
    assert_int_equal(again.size, text.size);
    assert_memory_equal(again.data, text.data, text.size);
    bytes_free(&text);
    bytes_free(&again);
    save_destroy(save);
}

static void it_opens_as_people_edit_it(void **state) {
    (void)state;
    assert_holds_the_fixture(open_edited("{\n", "{\r\n\r\n\t"));
    assert_holds_the_fixture(open_edited("\"team\": \"blue\"", "\"team\" : \"Blue\""));
    assert_holds_the_fixture(open_edited("\"rocket\"", "\"laser\": 3, \"rocket\""));
    assert_holds_the_fixture(open_edited("\"match\"", "\"weather\": [], \"match\""));
}

static void a_bad_field_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"\"open\": true", "\"open\": 1", "objects[0].open must be true or false"},
        {"\"door\"", "\"window\"", "objects[0].kind must be a kind of object that arena has"},
        {"\"health\": 100", "\"health\": 256", "players[0].health must be a whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_null(decode_edited(cases[i][0], cases[i][1], &error));
        assert_text_contains(error.text, cases[i][2]);
    }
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
