// Saving one setting into a file that its user also edits.
#include <unistd.h>

#include "shared/base/options.h"
#include "shared/base/settings_file.h"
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

static void only_the_one_entry_changes(void **state) {
    static const struct {
        const char *before, *after;
    } cases[] = {
        {"", "[client]\nname = ann\n"},
        {"; mine\n[window]\nx=5", "; mine\n[window]\nx=5\n\n[client]\nname = ann\n"},
        {"[ Client ]\n  NAME: bob  ; why\n", "[ Client ]\n  NAME: ann  ; why\n"},
        {"[client]\nname = a\nname = b #1 # why", "[client]\nname = a\nname = ann # why"},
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
    static const char *const names[] = {"민수",  ";-)",  "\"Q\"", "Player #1",
                                        "a;b=c", "a ;b", "a #"};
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

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_the_one_entry_changes),
        SCRATCH_TEST(what_is_kept_comes_back),
        SCRATCH_TEST(a_long_comment_and_a_shorter_value_do_no_harm),
        SCRATCH_TEST(what_would_not_come_back_is_not_written),
        SCRATCH_TEST(a_link_stays_a_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
