// --record, --replay, --verify and --sync-test in the real programs.
#include <signal.h>

#include "shared/sim/tick_input.h"
#include "tests/support/assert_text.h"
#include "tests/support/process.h"
#include "tests/support/testing.h"

static void assert_exits(const Scratch *scratch, int status, const char *output,
                         const char *program, const char *const arguments[]) {
    Process *process = process_start(scratch, (ProcessDesc){0}, program, arguments);
    assert_int_equal(process_wait(process), status);
    assert_text_contains(process_output(process), output);
    process_destroy(process);
}

static void a_killed_servers_recording_plays_and_is_never_replaced(void **state) {
    const Path file = scratch_path(*state, "match.twr");
    Process *server = process_start_server(*state, ARGS("--bots", "3", "--record", file.text));
    process_await(server, "checkpoint tick=180", 0);
    process_signal(server, SIGKILL);
    process_wait(server);
    process_destroy(server);

    assert_exits(*state, 1, "it exists", "tickwarp-server",
                 ARGS("--bind", "127.0.0.1", "--port", "0", "--record", file.text));
    assert_exits(*state, 1, "it exists", "tickwarp", ARGS("--headless", "--record", file.text));
    assert_exits(*state, 0, "ticks match", "tickwarp-server", ARGS("--verify", file.text));
    Process *viewer = process_start(*state, (ProcessDesc){0}, "tickwarp",
                                    ARGS("--headless", "--replay", file.text));
    process_type(viewer, "seek end");
    assert_int_equal(process_wait(viewer), 0);
    assert_true(field_integer(events_last(process_events(viewer), "exit"), "tick") >=
                TICKS_PER_SECOND);
    process_destroy(viewer);
}

static void bad_uses_are_refused(void **state) {
    const Path text = scratch_write(*state, "notes.twr", "These are only notes.");
    assert_exits(*state, 1, "not a Tickwarp recording", "tickwarp",
                 ARGS("--headless", "--replay", text.text));
    assert_exits(*state, 1, "not a Tickwarp recording", "tickwarp-server",
                 ARGS("--verify", text.text));
    assert_exits(*state, 2, "takes no URL", "tickwarp",
                 ARGS("--headless", "--replay", text.text, "lobby"));
    assert_exits(*state, 2, "no effect with --sync-test", "tickwarp-server",
                 ARGS("--sync-test", "--port", "0"));
}

static void the_sync_test_plays_the_given_map(void **state) {
    assert_exits(*state, 0, "120 ticks of test on garden, with 3 players", "tickwarp-server",
                 ARGS("garden", "--sync-test", "--bots", "3", "--duration", "2s"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_killed_servers_recording_plays_and_is_never_replaced),
        SCRATCH_TEST(bad_uses_are_refused),
        SCRATCH_TEST(the_sync_test_plays_the_given_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
