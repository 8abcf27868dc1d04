// The format of a save, and the folder that holds them.
#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>

#include "server/save/format.h"
#include "server/save/resume.h"
#include "tests/support/scratch.h"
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
    assert_string_equal(save->map.text, "outpost");
    assert_int_equal(save->elapsed_ticks, 14 * TICKS_PER_SECOND);
    assert_int_equal(save->team_scores[TEAM_BLUE], 70);
    const Entrant *zoe = &save->lineup.seated[1];
    assert_string_equal(zoe->name, "Zoë");
    assert_int_equal(zoe->arrival.standing.score, 45);
    assert_int_equal(zoe->arrival.kit.ammo[WEAPON_SCATTER], 20);
    assert_int_equal(save->lineup.benched[0].arrival.standing.earlier_score, 35);
    assert_int_equal(save->objects[5].value, 515);
    assert_holds_the_fixture(save);
}

static void it_opens_as_people_edit_it(void **state) {
    (void)state;
    assert_holds_the_fixture(open_edited("{\n", "{\r\n\r\n\t"));
    assert_holds_the_fixture(open_edited("\"team\": \"blue\"", "\"team\" : \"Blue\""));
    assert_holds_the_fixture(open_edited("\"rocket\"", "\"laser\": 3, \"rocket\""));
    assert_holds_the_fixture(open_edited("\"match\"", "\"weather\": [], \"match\""));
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
        {"\"players\"", "\"payers\"", "players must be a list"},
        {"\"bench\": [", "\"bench\": [7,", "bench must be a list of objects"},
        {"\"outpost\"", "\"\"", "map.name must be"},
        {"\"open\": true", "\"open\": 1", "objects[0].open must be true or false"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_null(decode_edited(cases[i][0], cases[i][1], &error));
        assert_text_contains(error.text, cases[i][2]);
    }
}

static void a_name_is_never_a_path(void **state) {
    (void)state;
    SaveName name;
    Error error;
    const Path too_long = path_format("%065d", 0);
    const char *const bad[] = {"", "..", "../x", "/tmp/x", "a\\b", ".x", "a\tb", too_long.text};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(save_name_parse(bad[i], &name, &error));
    assert_true(save_name_parse("\"Día 2.json\"", &name, &error));
    assert_string_equal(name.text, "Día 2");
}

static StoreResult store(const Scratch *scratch, SaveName name, uint16_t port, int64_t second) {
    Save *save = open_edited("", "");
    save->port = port;
    save->local = port == 0;
    save->saved_unix_us = SECONDS(second);
    Error error;
    const StoreResult result = shelf_store(scratch->folder.text, &name, save, &error);
    save_destroy(save);
    return result;
}

static SaveName store_auto(const Scratch *scratch, SaveClass class, uint16_t port,
                           uint32_t second) {
    const SaveName name = save_name_of_autosave(class, port, second);
    assert_int_equal(store(scratch, name, port, second), STORE_DONE);
    return name;
}

static void assert_resumes(const Scratch *scratch, uint16_t port, SaveName name) {
    Resumption found;
    Error error;
    if (!resumption_find(scratch->folder.text, port, &found, &error)) fail_msg("%s", error.text);
    assert_string_equal(found.name.text, name.text);
    save_destroy(found.save);
}

static void resume_takes_the_servers_own_newest_match(void **state) {
    const Scratch *scratch = *state;
    assert_resumes(scratch, 1, (SaveName){""});
    const SaveName empty = store_auto(scratch, SAVE_AUTO_EMPTY, 1, 10);
    assert_resumes(scratch, 1, empty);
    const SaveName played = store_auto(scratch, SAVE_AUTO, 1, 20);
    store_auto(scratch, SAVE_AUTO_EMPTY, 1, 30);
    const SaveName other = store_auto(scratch, SAVE_AUTO, 2, 40);
    store(scratch, (SaveName){"local"}, 0, 50);
    assert_resumes(scratch, 1, played);
    assert_resumes(scratch, 2, other);

    // A server on a new port takes over, but not from one that is running.
    assert_resumes(scratch, 3, other);
    const int claim = shelf_claim_port(scratch->folder.text, 2);
    assert_resumes(scratch, 3, played);
    file_unlock(claim);

    store(scratch, (SaveName){"named"}, 1, 60);
    assert_resumes(scratch, 1, (SaveName){"named"});
    assert_resumes(scratch, 2, other);
}

static void one_that_does_not_open_is_not_passed_over_replaced_or_pruned(void **state) {
    const Scratch *scratch = *state;
    static const char newer[] = "{\"format\": \"tickwarp save\", \"version\": 2}";
    const SaveName names[] = {{"named"}, save_name_of_autosave(SAVE_AUTO, 1, 0)};
    store_auto(scratch, SAVE_AUTO, 1, 1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Path path =
            scratch_write(scratch, path_format("saves/%s.json", names[i].text).text, newer);
        Resumption found;
        Error error;
        assert_false(resumption_find(scratch->folder.text, 1, &found, &error));
        assert_text_contains(error.text, path.text);
        assert_int_equal(store(scratch, names[i], 1, 2), STORE_OCCUPIED);
        assert_int_equal(utimensat(AT_FDCWD, path.text, (struct timespec[2]){{0}}, 0), 0);
    }
    for (uint32_t second = 2; second <= 12; second++)
        store_auto(scratch, SAVE_AUTO, 1, second);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Bytes text = read_whole(shelf_path(scratch->folder.text, &names[i]).text);
        assert_string_equal(text.data, newer);
        bytes_free(&text);
    }
}

static void each_port_keeps_its_last_ten_matches(void **state) {
    const Scratch *scratch = *state;
    store(scratch, (SaveName){"autosave-1-00000001 copy"}, 1, 0);
    store_auto(scratch, SAVE_AUTO, 2, 0);
    for (uint32_t second = 1; second <= 12; second++) {
        store_auto(scratch, SAVE_AUTO, 1, second);
        store_auto(scratch, SAVE_AUTO_EMPTY, 1, second);
    }
    const ShelfList list = shelf_list(scratch->folder.text);
    assert_int_equal(list.count, 10 + 1 + 2);
    assert_string_equal(list.items[10].name.text, "autosave-1-00000003");
    memory_free(list.items);
}

static void another_servers_save_of_the_same_name_is_kept(void **state) {
    const Scratch *scratch = *state;
    const SaveName name = {"final"};
    assert_int_equal(store(scratch, name, 1, 1), STORE_DONE);
    assert_int_equal(store(scratch, name, 1, 2), STORE_DONE);
    assert_int_equal(store(scratch, name, 0, 3), STORE_KEPT_OTHER);
    assert_resumes(scratch, 1, (SaveName){"final.previous"});
}

static void a_setting_that_the_host_has_changed_wins_on_resume(void **state) {
    (void)state;
    const MatchOptions usual = {0, 10 * MINUTE_US, MODE_FREE_FOR_ALL, {""}};
    const Save save = {.options = {7, MINUTE_US, MODE_TEAMS, {""}},
                       .configured = {2, 10 * MINUTE_US, MODE_FREE_FOR_ALL, {""}}};
    assert_int_equal(save_options_on_resume(&save, &usual).bots, 7);
    MatchOptions now = save.configured;
    assert_int_equal(save_options_on_resume(&save, &now).bots, 7);
    now.bots = 4;
    assert_int_equal(save_options_on_resume(&save, &now).bots, 4);
    assert_int_equal(save_options_on_resume(&save, &now).mode, MODE_TEAMS);
}

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fixture_opens_whole),
        cmocka_unit_test(it_opens_as_people_edit_it),
        cmocka_unit_test(a_bad_one_is_refused_with_the_cause),
        cmocka_unit_test(a_name_is_never_a_path),
        SCRATCH_TEST(resume_takes_the_servers_own_newest_match),
        SCRATCH_TEST(one_that_does_not_open_is_not_passed_over_replaced_or_pruned),
        SCRATCH_TEST(each_port_keeps_its_last_ten_matches),
        SCRATCH_TEST(another_servers_save_of_the_same_name_is_kept),
        cmocka_unit_test(a_setting_that_the_host_has_changed_wins_on_resume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
