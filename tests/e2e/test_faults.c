// The real programs when their files, their home folder or their output fail them.
#include <fcntl.h>
#include <regex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>

#include "tests/support/assert_text.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

#define SERVER_ARGS(...) ARGS("--bind", "127.0.0.1", "--port", "0", __VA_ARGS__)

static Process *start_with_output(const Party *party, int output, const char *const arguments[]) {
    return process_start(&party->scratch, (ProcessDesc){.output = output}, "tickwarp-server",
                         arguments);
}

static void assert_plays_on_with_output(Party *party, int output) {
    Process *server = start_with_output(party, output, SERVER_ARGS("--exec", "help"));
    const Path address = path_format(
        "127.0.0.1:%d", (int)field_integer(process_await(server, "listening", 0), "port"));
    Process *ann =
        party_start(party, "tickwarp", ARGS("--headless", address.text, "--exec", "quit"));
    assert_int_equal(process_wait(ann), 0);
    assert_int_equal(events_count(process_events(ann), "joined"), 1);
    assert_int_equal(process_stop(server), 0);
    assert_text_contains(process_output(server), "standard output");
    process_destroy(server);
}

static void a_terminal_after_ctrl_s_stops_no_game(void **state) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(unlockpt(master), 0);
    const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(tcflow(terminal, TCOOFF), 0);
    assert_plays_on_with_output(*state, terminal);
    close(terminal);
    close(master);
}

static void nor_does_a_pipe_whose_reader_has_gone(void **state) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    close(ends[0]);
    assert_plays_on_with_output(*state, ends[1]);
    close(ends[1]);
}

static void a_command_fails_if_what_it_prints_is_lost(void **state) {
    const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
    const char *const *const commands[] = {ARGS("--check", "lobby"),
                                           ARGS("--sync-test", "--duration", "1s")};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Process *command = start_with_output(*state, full, commands[i]);
        assert_int_equal(process_wait(command), 1);
        assert_text_contains(process_output(command), "standard output: No space left on device");
        process_destroy(command);
    }
    close(full);
}

static void a_full_disk_is_named_and_ends_no_game(void **state) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4000, usual.rlim_max});
    Process *server =
        party_start(*state, "tickwarp-server",
                    SERVER_ARGS("--events", "/dev/full", "--exec", "dumpcharts ~/charts; quit"));
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(process_wait(server), 0);
    assert_text_contains(process_output(server), "charts.html: File too large");
    assert_text_contains(process_output(server), "the event log: No space left on device");
}

static void a_warning_from_outside_the_match_is_dated_too(void **state) {
    Process *server = party_start(*state, "tickwarp-server",
                                  SERVER_ARGS("--events", "/dev/full", "--exec", "wait 1ms; quit"));
    assert_int_equal(process_wait(server), 0);
    regex_t dated;
    assert_int_equal(
        regcomp(&dated, "^[-0-9]{10} [:0-9]{8} Lines of the event log", REG_EXTENDED | REG_NEWLINE),
        0);
    assert_int_equal(regexec(&dated, process_output(server), 0, NULL, 0), 0);
    regfree(&dated);
}

static void with_no_home_to_write_in_both_say_so_and_play(void **state) {
    Party *party = *state;
    scratch_write(&party->scratch, "server-home", "not a folder");
    scratch_write(&party->scratch, "ann", "not a folder");
    Process *server = party_host(party, NO_ARGS), *ann = party_join(party, "ann", NO_ARGS);
    assert_text_contains(process_output(server), "key lasts for this run only");
    assert_text_contains(process_output(ann), "identity-1.key: Not a directory");
}

static void a_server_never_stands_another_key_in_for_its_own(void **state) {
    Party *party = *state;
    const Path key = scratch_write(&party->scratch, "home/.local/share/tickwarp/server.key", "");
    Process *damaged = party_start(party, "tickwarp-server", SERVER_ARGS("lobby"));
    assert_int_equal(process_wait(damaged), 1);
    assert_text_contains(process_output(damaged), "server.key is not a key: restore it");

    assert_true(unlink(key.text) == 0 && symlink("unmounted/server.key", key.text) == 0);
    Process *unreachable = party_start(party, "tickwarp-server", SERVER_ARGS("lobby"));
    assert_int_equal(process_wait(unreachable), 1);
    assert_text_contains(process_output(unreachable), "server.key: it is a link to nothing");
}

static void a_hang_up_saves_the_match_unless_under_nohup(void **state) {
    signal(SIGHUP, SIG_IGN);
    Process *sheltered = party_host(*state, NO_ARGS);
    process_signal(sheltered, SIGHUP);
    process_status(sheltered);
    process_status(sheltered);

    signal(SIGHUP, SIG_DFL);
    Process *server = party_host(*state, NO_ARGS);
    process_signal(server, SIGHUP);
    assert_int_equal(process_wait(server), 0);
    assert_text_contains(process_output(server), "Saved the match");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(a_terminal_after_ctrl_s_stops_no_game),
        PARTY_TEST(nor_does_a_pipe_whose_reader_has_gone),
        PARTY_TEST(a_command_fails_if_what_it_prints_is_lost),
        PARTY_TEST(a_full_disk_is_named_and_ends_no_game),
        PARTY_TEST(a_warning_from_outside_the_match_is_dated_too),
        PARTY_TEST(with_no_home_to_write_in_both_say_so_and_play),
        PARTY_TEST(a_server_never_stands_another_key_in_for_its_own),
        PARTY_TEST(a_hang_up_saves_the_match_unless_under_nohup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
