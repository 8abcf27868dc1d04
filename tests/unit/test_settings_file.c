// Reading a file as people type it, and saving one setting into a file that its user also edits.
#include <unistd.h>

#include "shared/settings/options.h"
#include "shared/settings/settings_file.h"
#include "shared/system/thread.h"
#include "tests/support/assert_text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static Settings *start(const Path *file) {
    Settings *settings = NEW(Settings, 1);
    char *argv[] = {"tickwarp", "--config", (char *)file->text, "--max-fps=7", NULL};
    Error error;
    assert_int_equal(options_parse(settings, PROGRAM_CLIENT, 4, argv, &error), OPTIONS_RUN);
    return settings;
}

static bool keep(const Path *file, const char *assignment) {
    Settings *settings = start(file);
    const bool kept = settings_keep(settings, PROGRAM_CLIENT, assignment, &(Error){0});
    memory_free(settings);
    return kept;
}

static void assert_holds(const Path *file, const char *expected) {
    Bytes text;
    assert_true(file_read(file->text, 1024, &text, &(Error){0}));
    assert_string_equal(text.data, expected);
    bytes_free(&text);
}

static void keys_of_a_missing_game_are_skipped_and_kept(void **state) {
    const Path file = scratch_write(*state, "client.ini", "[keys]\nyodel = Y\nchat = U\n");
    Settings *settings = start(&file);
    assert_true(settings_has_value(settings, settings_find("keys.chat", &(Error){0}), "U"));
    memory_free(settings);
    assert_false(keep(&file, "keys.yodel=I"));
    assert_true(keep(&file, "keys.chat=I"));
    assert_holds(&file, "[keys]\nyodel = Y\nchat = I\n");

    scratch_write(*state, "client.ini", "[keys.old]\nchat = U\n");
    assert_true(keep(&file, "keys.chat=I"));
    assert_holds(&file, "[keys.old]\nchat = U\n\n[keys]\nchat = I\n");
}

static void a_key_that_the_file_binds_leaves_the_action_that_has_it_by_default(void **state) {
    const Path file = scratch_write(*state, "client.ini",
                                    "[keys]\ndash = Backspace, W, T\nchat = T\nstall = default\n");
    static const char *const expected[][2] = {{"keys.dash", "Backspace, W, T"},
                                              {"keys.rewind", "none"},
                                              {"keys.up", "Up"},
                                              {"keys.chat", "T"},
                                              {"keys.scores", "Tab"},
                                              {"keys.stall", "default"}};
    Settings *settings = start(&file);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_true(settings_has_value(settings, settings_find(expected[i][0], &(Error){0}),
                                       expected[i][1]));
    memory_free(settings);
}

static void only_the_one_entry_changes(void **state) {
    static const struct {
        const char *before, *after;
    } cases[] = {
        {"", "[client]\nname = ann\n"},
        {"; mine\n[window]\nx=5", "; mine\n[window]\nx=5\n\n[client]\nname = ann\n"},
        {"[ Client ]\n  NAME: bob  ; why\n", "[ Client ]\n  NAME: ann  ; why\n"},
        {"[client]\nname = a\nname = b #1 # why", "[client]\nname = a\nname = ann # why"},
        {"[client]\nname\u00a0=\u00a0bob\u00a0; why", "[client]\nname\u00a0= ann\u00a0; why"},
        {"client.name = bob\n", "client.name = ann\n"},
        {"[client]\r\n;name = x\r\nbot = on\r\n\r\n[keys]\r\n",
         "[client]\r\n;name = x\r\nbot = on\r\nname = ann\r\n\r\n[keys]\r\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Path file = scratch_write(*state, "client.ini", cases[i].before);
        assert_true(keep(&file, "client.name ann"));
        assert_holds(&file, cases[i].after);
    }
}

static void what_is_kept_comes_back(void **state) {
    const Path file = scratch_write(*state, "client.ini", "");
    static const char *const names[] = {"민수", ";-)", "\"Q\"",   "Player #1", "a;b=c",
                                        "a ;b", "a #", "a\u00a0", "\u00a0a"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_true(keep(&file, path_format("client.name=%s", names[i]).text));
        Settings *settings = start(&file);
        assert_string_equal(settings->client.name, names[i]);
        memory_free(settings);
    }
}

static void a_long_comment_and_a_shorter_value_do_no_harm(void **state) {
    const Path file =
        scratch_write(*state, "client.ini", path_format("[host]\nbind = a ; %0185d", 0).text);
    assert_true(keep(&file, "host.bind 127.0.0.1"));
    Settings *settings = start(&file);
    assert_string_equal(settings->host.bind, "127.0.0.1");
    assert_true(settings_keep(settings, PROGRAM_CLIENT, "host.bind 0.0.0.0", &(Error){0}));
    assert_true(settings_has_value(settings, settings_find("host.bind", NULL), "0.0.0.0"));
    memory_free(settings);
}

static void what_would_not_come_back_is_not_written(void **state) {
    const Path file = scratch_write(*state, "client.ini", "; mine\n");
    assert_false(keep(&file, "client.name=a\" ;b"));
    assert_false(keep(&file, "client.max_fps=fast"));
    assert_false(keep(&file, "client.headless=on"));
    assert_holds(&file, "; mine\n");
}

static void a_link_stays_a_link(void **state) {
    const Path file = scratch_write(*state, "dotfiles/client.ini", "");
    const Path link = scratch_path(*state, "client.ini");
    assert_int_equal(symlink(file.text, link.text), 0);
    assert_true(keep(&link, "keys.dash=Q, Mouse4"));
    assert_holds(&file, "[keys]\ndash = Q, Mouse4\n");
}

typedef struct {
    Settings *settings;
    const char *assignment;
    bool kept;
} Keeper;

static void *run_keeper(void *argument) {
    Keeper *keeper = argument;
    keeper->kept = settings_keep(keeper->settings, PROGRAM_CLIENT, keeper->assignment, &(Error){0});
    return NULL;
}

static void two_keeps_at_once_both_last(void **state) {
    const Path file = scratch_write(*state, "dotfiles/client.ini", "");
    const Path link = scratch_path(*state, "client.ini");
    assert_int_equal(symlink(file.text, link.text), 0);
    Keeper first = {start(&file), .assignment = "client.name=ann"};
    Keeper second = {start(&link), .assignment = "client.volume=3"};
    for (int round = 0; round < 20; round++) {
        scratch_write(*state, "dotfiles/client.ini", "[client]\nname = bob\nvolume = 9\n");
        const pthread_t thread = thread_start(run_keeper, &first);
        run_keeper(&second);
        pthread_join(thread, NULL);
        assert_true(first.kept && second.kept);
        assert_holds(&file, "[client]\nname = ann\nvolume = 3\n");
    }
    memory_free(first.settings);
    memory_free(second.settings);
}

static void a_line_of_any_length_leaves_the_next_alone(void **state) {
    for (int length = 180; length < 210; length++) {
        const Path text = path_format("[client]\nvolume = 3 ; %0*d\nname = ann\n", length, 0);
        const Path file = scratch_write(*state, "client.ini", text.text);
        Settings *settings = start(&file);
        assert_int_equal(settings->client.volume, 3);
        assert_string_equal(settings->client.name, "ann");
        memory_free(settings);
    }
}

static void a_no_break_space_counts_as_a_space(void **state) {
    const Path file = scratch_write(*state, "client.ini",
                                    "\u00a0[server]\u00a0\n\u00a0\n\u00a0; a comment\n"
                                    "name =\u00a0Late\u00a0show\u00a0\n"
                                    "\u00a0\u00a0bots\u00a0=\u00a04\u00a0#\u00a0why\n"
                                    "time_limit = 2\u202fs\n"
                                    "rotation = one,\u00a0two\n");
    Settings *settings = start(&file);
    assert_string_equal(settings->server.name, "Late\u00a0show");
    assert_int_equal(settings->server.bots, 4);
    assert_int_equal(settings->server.time_limit_us, 2000000);
    assert_string_equal(settings->server.rotation, "one,two");
    memory_free(settings);
}

static void a_stray_full_stop_is_refused_with_its_line(void **state) {
    static const char *const entries[] = {"map = ice.", "map = ice.?bots=2", "script = ice.",
                                          "rotation = lobby, ice."};
    Settings *settings = NEW(Settings, 1);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        const Path text = path_format("[server]\n%s\n", entries[i]);
        const Path file = scratch_write(*state, "server.ini", text.text);
        Error error;
        assert_false(settings_load_file(settings, file.text, &error));
        assert_text_contains(error.text, "server.ini:2: ");
        assert_text_contains(error.text, "'ice.' ends in a stray full stop");
    }
    memory_free(settings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_the_one_entry_changes),
        SCRATCH_TEST(keys_of_a_missing_game_are_skipped_and_kept),
        SCRATCH_TEST(a_key_that_the_file_binds_leaves_the_action_that_has_it_by_default),
        SCRATCH_TEST(what_is_kept_comes_back),
        SCRATCH_TEST(a_long_comment_and_a_shorter_value_do_no_harm),
        SCRATCH_TEST(what_would_not_come_back_is_not_written),
        SCRATCH_TEST(a_link_stays_a_link),
        SCRATCH_TEST(two_keeps_at_once_both_last),
        SCRATCH_TEST(a_line_of_any_length_leaves_the_next_alone),
        SCRATCH_TEST(a_no_break_space_counts_as_a_space),
        SCRATCH_TEST(a_stray_full_stop_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
