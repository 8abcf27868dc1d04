#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "shared/settings/console.h"
#include "shared/system/clock.h"
#include "tests/support/assert_text.h"

typedef struct {
    Settings settings;
    Console console;
    Log log;
    char said[1 << 12];
    Path handled; // The arguments that reached the handler, each in brackets.
} Fixture;

static int setup(void **state) {
    Fixture *fixture = *state = NEW(Fixture, 1);
    fixture->log.lines = fixture->log.warnings =
        fmemopen(fixture->said, sizeof fixture->said - 1, "w");
    settings_init(&fixture->settings);
    console_init(&fixture->console, PROGRAM_CLIENT, &fixture->settings, &fixture->log);
    return 0;
}

static int teardown(void **state) {
    fclose(((Fixture *)*state)->log.lines);
    memory_free(*state);
    return 0;
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

static bool handle(void *program, CommandId id, const char *argument, Error *error) {
    Fixture *fixture = program;
    if (id == COMMAND_RECONNECT) return FAIL(error, "not now");
    fixture->handled = path_format("%s[%s]", fixture->handled.text, argument);
    return true;
}

static void add(Fixture *fixture, CommandSource source, const char *text) {
    console_add(&fixture->console, source, text, strlen(text));
}

static const char *run(Fixture *fixture, int64_t now_us, bool ready) {
    fixture->handled.text[0] = '\0';
    console_run(&fixture->console, now_us, ready, handle, fixture);
    return fixture->handled.text;
}

static void test_commands_run_once_they_have_ended(void **state) {
    Fixture *fixture = *state;
    add(fixture, SOURCE_INPUT, "  STAT\t a ;; status\r\n\nscreenshot \"b; c\"\nstat d");
    assert_string_equal(run(fixture, 0, true), "[a][][b; c]");
    add(fixture, SOURCE_INPUT, "e\n");
    assert_string_equal(run(fixture, 0, true), "[de]");
    assert_string_equal(fixture->said, "");
}

static void test_a_wait_holds_only_its_own_list(void **state) {
    Fixture *fixture = *state;
    add(fixture, SOURCE_EXEC, "stat a; wait 2s; stat b\n");
    add(fixture, SOURCE_INPUT, "stat c\n");
    assert_string_equal(run(fixture, SECOND_US, true), "[a][c]");
    assert_int_equal(console_wake_us(&fixture->console, SECOND_US), 3 * SECOND_US);
    assert_string_equal(run(fixture, 3 * SECOND_US - 1, true), "");
    assert_string_equal(run(fixture, 3 * SECOND_US, true), "[b]");
    assert_int_equal(console_wake_us(&fixture->console, 3 * SECOND_US), NEVER_US);
}

static void test_a_hold_stops_every_list(void **state) {
    Fixture *fixture = *state;
    console_hold(&fixture->console, SECOND_US);
    add(fixture, SOURCE_EXEC, "stat a\n");
    add(fixture, SOURCE_KEYS, "stat b\n");
    assert_string_equal(run(fixture, 0, true), "");
    assert_string_equal(run(fixture, SECOND_US, true), "[a][b]");
}

static void test_what_needs_a_game_waits_for_one(void **state) {
    Fixture *fixture = *state;
    add(fixture, SOURCE_EXEC, "set client.bot on\n");
    add(fixture, SOURCE_INPUT, "set client.max_fps 30; stat a; quit; stat b\n");
    assert_string_equal(run(fixture, 0, false), "");
    assert_int_equal(fixture->settings.client.max_fps, 30);
    assert_false(fixture->settings.client.bot || fixture->console.quit);
    assert_string_equal(run(fixture, 0, true), "[a]");
    assert_true(fixture->settings.client.bot && fixture->console.quit);
}

static void test_mistakes_are_named_and_the_list_goes_on(void **state) {
    Fixture *fixture = *state;
    add(fixture, SOURCE_INPUT, "bots 2; stall; quit now; wait 5; reconnect; \x1b[2J; stat a\n");
    assert_string_equal(run(fixture, 0, true), "[a]");
    static const char *const complaints[] = {"Unknown command 'bots'", "write it as: stall TIME",
                                             "write it as: quit",      "wait: '5' is not a time",
                                             "reconnect: not now",     "'?[2J'"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        assert_text_contains(fixture->said, complaints[i]);
}

static void test_help_lists_this_programs_commands(void **state) {
    Fixture *fixture = *state;
    add(fixture, SOURCE_INPUT, "help\n");
    run(fixture, 0, false);
    assert_text_contains(fixture->said, "screenshot FILE");
    assert_null(strstr(fixture->said, "bots"));
}

static void test_a_file_of_commands_may_come_from_any_editor(void **state) {
    Fixture *fixture = *state;
    add(fixture, SOURCE_INPUT, "\xef\xbb\xbfstat a\r\nstat b\rstat c\r\n");
    assert_string_equal(run(fixture, 0, true), "[a][b][c]");
    assert_string_equal(fixture->said, "");
    console_add(&fixture->console, SOURCE_INPUT, "\xff\xfeq\0\n\0", 6);
    assert_string_equal(run(fixture, 0, true), "");
    assert_text_contains(fixture->said, "not UTF-8");
}

static void test_no_part_of_an_overlong_line_runs(void **state) {
    Fixture *fixture = *state;
    while (console_room(&fixture->console, SOURCE_INPUT) > 0)
        add(fixture, SOURCE_INPUT, "x");
    add(fixture, SOURCE_INPUT, "x");
    assert_text_contains(fixture->said, "dropped");
    run(fixture, 0, true);
    add(fixture, SOURCE_INPUT, "stat a; stat b\nstat c\n");
    assert_string_equal(run(fixture, 0, true), "[c]");
    assert_text_contains(fixture->said, "was ignored");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_commands_run_once_they_have_ended),
        FIXTURE_TEST(test_a_wait_holds_only_its_own_list),
        FIXTURE_TEST(test_a_hold_stops_every_list),
        FIXTURE_TEST(test_what_needs_a_game_waits_for_one),
        FIXTURE_TEST(test_mistakes_are_named_and_the_list_goes_on),
        FIXTURE_TEST(test_help_lists_this_programs_commands),
        FIXTURE_TEST(test_a_file_of_commands_may_come_from_any_editor),
        FIXTURE_TEST(test_no_part_of_an_overlong_line_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
