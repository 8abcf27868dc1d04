// The folder of saves, and which of them a server resumes.
#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>

#include "server/save/resume.h"
#include "shared/base/text.h"
#include "tests/support/save_fixture.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/game/state.h"
#include "tests/support/assert_text.h"

static const char FIXTURE[] = "save-1-game.json";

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

static StoreResult store_at(const Scratch *scratch, SaveName name, Address address,
                            int64_t second) {
    Save *save = save_fixture_open(FIXTURE);
    save->address = address;
    save->local = address.port == 0;
    save->saved_unix_us = SECONDS(second);
    Error error;
    const StoreResult result = save_store_store(scratch->folder.text, &name, save, &error);
    save_destroy(save);
    return result;
}

static StoreResult store(const Scratch *scratch, SaveName name, uint16_t port, int64_t second) {
    return store_at(scratch, name, (Address){.port = port}, second);
}

static SaveName store_auto(const Scratch *scratch, SaveClass class, uint16_t port,
                           uint32_t second) {
    const SaveName name = save_name_of_autosave(class, port, second);
    assert_int_equal(store(scratch, name, port, second), STORE_DONE);
    return name;
}

// `asked` is --resume.
static bool choose(const Scratch *scratch, Address address, bool asked, Resumption *found,
                   Error *error) {
    Settings settings;
    settings_init(&settings);
    settings.server.resume = asked;
    const ResumeDesc desc = {&settings, &(Log){0}, scratch->folder.text, address};
    return resumption_choose(&desc, &(Url){0}, found, error);
}

static void assert_resumes_at(const Scratch *scratch, Address address, SaveName name) {
    Resumption found;
    Error error;
    if (!choose(scratch, address, true, &found, &error)) fail_msg("%s", error.text);
    assert_string_equal(found.name.text, name.text);
    save_destroy(found.save);
}

static void assert_resumes(const Scratch *scratch, uint16_t port, SaveName name) {
    assert_resumes_at(scratch, (Address){.port = port}, name);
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
    const int claim = save_store_claim_address(scratch->folder.text, (Address){.port = 2});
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
        assert_false(choose(scratch, (Address){.port = 1}, true, &found, &error));
        assert_text_contains(error.text, path.text);
        assert_int_equal(store(scratch, names[i], 1, 2), STORE_OCCUPIED);
        // Only the server's own autosave stops a start without --resume.
        assert_int_equal(choose(scratch, (Address){.port = 1}, false, &found, &error), i == 0);
        save_destroy(found.save);
        assert_resumes(scratch, 1, store_auto(scratch, SAVE_AUTO, 1, 1));
    }
    for (uint32_t second = 2; second <= 12; second++)
        store_auto(scratch, SAVE_AUTO, 1, second);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Bytes text = read_whole_file(save_store_path(scratch->folder.text, &names[i]).text);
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
    StoredSaves list = save_store_list(scratch->folder.text);
    assert_int_equal(list.count, 10 + 1 + 2);
    assert_string_equal(list.items[10].name.text, "autosave-1-00000003");
    save_store_list_free(&list);
}

static void set_file_time(const Scratch *scratch, SaveName name, time_t second) {
    const struct timespec times[] = {{second, 0}, {second, 0}};
    assert_int_equal(
        utimensat(AT_FDCWD, save_store_path(scratch->folder.text, &name).text, times, 0), 0);
}

static void copy_save(const Scratch *scratch, SaveName from, const char *to) {
    Bytes text = read_whole_file(save_store_path(scratch->folder.text, &from).text);
    scratch_write(scratch, path_format("saves/%s.json", to).text, (const char *)text.data);
    bytes_free(&text);
}

static void neither_file_times_nor_the_clock_order_saves(void **state) {
    const Scratch *scratch = *state;
    SaveName newest;
    // The clock runs backwards, and so do the files' times.
    for (uint32_t second = 100; second > 88; second--) {
        newest = store_auto(scratch, SAVE_AUTO, 1, second);
        set_file_time(scratch, newest, second);
        assert_resumes(scratch, 1, newest);
    }
    copy_save(scratch, save_name_of_autosave(SAVE_AUTO, 1, 98), "old");
    copy_save(scratch, newest, "a copy");
    assert_resumes(scratch, 1, newest);
    StoredSaves list = save_store_list(scratch->folder.text);
    assert_int_equal(list.count, 12);
    assert_string_equal(list.items[1].name.text, "a copy");
    assert_string_equal(list.items[10].name.text, "autosave-1-00000062");
    save_store_list_free(&list);
}

static void saves_with_no_sequence_are_ordered_by_their_dates(void **state) {
    const Scratch *scratch = *state;
    Bytes text = save_fixture_read(FIXTURE);
    scratch_write(scratch, "saves/later.json", (const char *)text.data);
    strstr((char *)text.data, "1798894521147")[1] = '6';
    scratch_write(scratch, "saves/earlier.json", (const char *)text.data);
    bytes_free(&text);
    set_file_time(scratch, (SaveName){"later"}, 1);
    assert_resumes(scratch, 7777, (SaveName){"later"});
    assert_resumes(scratch, 7777, store_auto(scratch, SAVE_AUTO, 7777, 1));
}

static void servers_on_one_port_keep_to_their_own_addresses(void **state) {
    const Scratch *scratch = *state;
    const Address first = {.ip = IPV4(192, 0, 2, 2), .port = 1},
                  second = {.ip = IPV6_LOOPBACK, .port = 1};
    const SaveName own = save_name_of_autosave(SAVE_AUTO, 1, 0);
    store_at(scratch, own, first, 1);
    assert_resumes_at(scratch, second, (SaveName){""});
    for (uint32_t i = 1; i <= 12; i++)
        store_at(scratch, save_name_of_autosave(SAVE_AUTO, 1, i), second, 1 + i);
    assert_resumes_at(scratch, first, own);
    assert_resumes_at(scratch, second, save_name_of_autosave(SAVE_AUTO, 1, 12));
    assert_resumes(scratch, 1, save_name_of_autosave(SAVE_AUTO, 1, 12)); // On every address.
    store_at(scratch, (SaveName){"final"}, first, 20);
    assert_int_equal(store_at(scratch, (SaveName){"final"}, second, 21), STORE_KEPT_OTHER);

    const int claim = save_store_claim_address(scratch->folder.text, first);
    assert_true(save_store_address_is_claimed(scratch->folder.text, first));
    assert_false(save_store_address_is_claimed(scratch->folder.text, second));
    file_unlock(claim);
}

static void a_save_that_would_not_reopen_is_not_written(void **state) {
    const Scratch *scratch = *state;
    const SaveName name = {"final"};
    store(scratch, name, 7777, 1);
    Save *save = save_fixture_open(FIXTURE);
    save->options.bots = -1;
    Error error;
    assert_int_equal(save_store_store(scratch->folder.text, &name, save, &error), STORE_FAILED);
    assert_text_contains(error.text, "options.bots");
    assert_resumes(scratch, 7777, name);
    save_destroy(save);
}

static void another_servers_save_of_the_same_name_is_kept(void **state) {
    const Scratch *scratch = *state;
    const SaveName name = {"final"};
    assert_int_equal(store(scratch, name, 1, 1), STORE_DONE);
    assert_int_equal(store(scratch, name, 1, 2), STORE_DONE);
    assert_int_equal(store(scratch, name, 0, 3), STORE_KEPT_OTHER);
    assert_resumes(scratch, 1, (SaveName){"final.previous"});
}

// Starts a server on the fixture's port, with `assignment` on its command line unless it is NULL.
static bool start(const Scratch *scratch, const char *text, bool asked, const char *assignment,
                  Resumption *found, Error *error) {
    Settings settings;
    settings_init(&settings);
    settings.server.resume = asked;
    const char *value;
    if (assignment) {
        assert_true(settings_assign(&settings, PROGRAM_SERVER, false, assignment, error));
        settings.given[settings_split(assignment, &value, error) - SETTINGS] = true;
    }
    Url url;
    assert_true(url_parse(text, &url, error));
    const ResumeDesc desc = {&settings, &(Log){0}, scratch->folder.text, {.port = 7777}};
    const bool started = resumption_choose(&desc, &url, found, error);
    if (started && found->save) assert_ptr_equal(settings.run.game, found->save->game);
    return started;
}

static void put(const Scratch *scratch, const char *name, Save *save) {
    Error error;
    SaveName parsed;
    assert_true(save_name_parse(name, &parsed, &error));
    assert_int_equal(save_store_store(scratch->folder.text, &parsed, save, &error), STORE_DONE);
    save_destroy(save);
}

static void a_setting_that_the_host_has_changed_wins_on_resume(void **state) {
    static const struct {
        int32_t then;
        bool was_given;
        const char *now;
        int32_t expected;
    } CASES[] = {{2, true, NULL, 7},
                 {2, true, "server.bots=2", 7},
                 {2, true, "server.bots=4", 4},
                 {2, true, "server.bots=0", 0},
                 {0, true, "server.bots=0", 7},
                 {0, false, "server.bots=0", 0},
                 {2, false, "server.bots=2", 7}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Save *save = save_fixture_open(FIXTURE);
        save->options.bots = 7;
        save->options.mode = MODE_TEAMS;
        save->configured.bots = CASES[i].then;
        save->given[MATCH_BOTS] = CASES[i].was_given;
        put(*state, "one", save);
        Resumption found;
        Error error;
        assert_true(start(*state, "", true, CASES[i].now, &found, &error));
        assert_int_equal(found.save->options.bots, CASES[i].expected);
        assert_int_equal(found.save->options.mode, MODE_TEAMS);
        save_destroy(found.save);
    }
}

static void a_bot_skill_that_is_newly_given_wins_on_resume(void **state) {
    static const struct {
        const char *now;
        bool was_given;
        BotSkill expected;
    } CASES[] = {{NULL, false, BOT_SKILL_EASY},
                 {"server.bot_skill=medium", false, BOT_SKILL_MEDIUM},
                 {"server.bot_skill=hard", false, BOT_SKILL_HARD},
                 {"server.bot_skill=hard", true, BOT_SKILL_EASY}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Save *save = save_fixture_open(FIXTURE);
        save->options.bot_skill = BOT_SKILL_EASY;
        save->given[MATCH_BOT_SKILL] = CASES[i].was_given;
        put(*state, "one", save);
        Resumption found;
        assert_true(start(*state, "", true, CASES[i].now, &found, &(Error){0}));
        assert_int_equal(found.save->options.bot_skill, CASES[i].expected);
        save_destroy(found.save);
    }
}

static void resume_refuses_a_map_that_is_not_the_matchs(void **state) {
    Save *save = save_fixture_open(FIXTURE);
    save->start.map.name = path_format("garden");
    put(*state, "one", save);
    Resumption found;
    Error error;
    assert_false(start(*state, "plaza?bots=3", true, NULL, &found, &error));
    assert_text_contains(error.text, "cannot resume one on plaza, because its match is on lobby");
    save_destroy(found.save);

    Settings settings;
    settings_init(&settings);
    settings.server.resume = settings.in_file[settings_find("server.map", &error) - SETTINGS] =
        true;
    text_copy(settings.server.map, sizeof settings.server.map, "plaza");
    text_copy(settings.url, sizeof settings.url, "plaza");
    Url url = {.map = {"plaza"}};
    const ResumeDesc desc = {
        &settings, &(Log){0}, ((Scratch *)*state)->folder.text, {.port = 7777}};
    assert_true(resumption_choose(&desc, &url, &found, &error));
    assert_string_equal(url.map.text, "lobby");
    save_destroy(found.save);

    // A save that does not record its first map may have started on any.
    put(*state, "one", save_fixture_open(FIXTURE));
    assert_true(start(*state, "plaza?bots=3", true, NULL, &found, &error));
    assert_int_equal(found.save->options.bots, 3);
    save_destroy(found.save);
}

static void a_chosen_game_resumes_only_its_own_saves(void **state) {
    put(*state, "ours", save_fixture_open(FIXTURE));
    Resumption found;
    Error error;
    for (int asked = 0; asked < 2; asked++) {
        assert_true(start(*state, "", asked, NULL, &found, &error));
        assert_ptr_equal(found.save->game, &test_game);
        save_destroy(found.save);
    }
    put(*state, "newer", save_fixture_open_edited(FIXTURE, "\"test\"", "\"chess\""));
    for (int asked = 0; asked < 2; asked++) {
        assert_true(start(*state, "", asked, "run.game=test", &found, &error));
        assert_string_equal(found.name.text, "ours");
        save_destroy(found.save);
        assert_true(start(*state, "?game=test", asked, NULL, &found, &error));
        assert_string_equal(found.name.text, "ours");
        save_destroy(found.save);
        assert_false(start(*state, "", asked, NULL, &found, &error));
        assert_text_contains(error.text, "this server lacks its game, chess");
        save_destroy(found.save);
    }
    assert_int_equal(store(*state, (SaveName){"newer"}, 7777, 1), STORE_KEPT_OTHER);
}

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_never_a_path),
        SCRATCH_TEST(resume_takes_the_servers_own_newest_match),
        SCRATCH_TEST(one_that_does_not_open_is_not_passed_over_replaced_or_pruned),
        SCRATCH_TEST(each_port_keeps_its_last_ten_matches),
        SCRATCH_TEST(neither_file_times_nor_the_clock_order_saves),
        SCRATCH_TEST(saves_with_no_sequence_are_ordered_by_their_dates),
        SCRATCH_TEST(servers_on_one_port_keep_to_their_own_addresses),
        SCRATCH_TEST(a_save_that_would_not_reopen_is_not_written),
        SCRATCH_TEST(another_servers_save_of_the_same_name_is_kept),
        SCRATCH_TEST(a_setting_that_the_host_has_changed_wins_on_resume),
        SCRATCH_TEST(a_bot_skill_that_is_newly_given_wins_on_resume),
        SCRATCH_TEST(resume_refuses_a_map_that_is_not_the_matchs),
        SCRATCH_TEST(a_chosen_game_resumes_only_its_own_saves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
