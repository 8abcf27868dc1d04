// A game hosted from the client.
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/system/text_file.h"
#include "tests/support/assert_text.h"
#include "tests/support/loopback.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

static void others_join_until_the_host_leaves(void **state) {
    Party *party = *state;
    // The port that it would like is taken.
    const char *taken = strchr(party_host(party, NO_ARGS)->address, ':') + 1;
    const Path port = path_format("host.port=%s", taken);
    Process *ann = party_start(party, "tickwarp",
                               ARGS("garden?listen?bots=0", "--headless", "--name=ann",
                                    "--set=host.bind=127.0.0.1", "--set", port.text));
    process_await(ann, "joined", 0);
    const Path address =
        path_format("127.0.0.1:%d", (int)field_integer(process_await(ann, "hosting", 0), "port"));

    Process *bob = party_start(party, "tickwarp", ARGS(address.text, "--headless", "--name=bob"));
    process_await(bob, "joined", 0);
    assert_non_null(status_player(process_status(bob), "ann"));
    process_type(ann, "disconnect");
    assert_int_equal(process_wait(bob), 1);
    assert_int_equal(events_count(process_events(bob), "shutdown"), 0); // No wait for a restart.
}

// `option` is one more for the command line.
static Process *host(Party *party, const char *url, uint16_t port, const char *option) {
    const Path port_option = path_format("--set=host.port=%u", port);
    Process *ann = party_start(party, "tickwarp",
                               ARGS(url, "--headless", "--name=ann", "--set=host.bind=127.0.0.1",
                                    port_option.text, option));
    process_await(ann, "joined", 0);
    snprintf(ann->address, sizeof ann->address, "127.0.0.1:%d",
             (int)field_integer(process_await(ann, "hosting", 0), "port"));
    party->server = ann;
    return ann;
}

static pid_t server_of(const Process *client) {
    const Path children = path_format("/proc/%d/task/%d/children", client->id, client->id);
    char line[32];
    assert_true(text_file_read_line(children.text, line, sizeof line, &(Error){0}));
    const pid_t server = (pid_t)strtol(line, NULL, 10);
    assert_true(server > 0);
    return server;
}

static void assert_needs_password(Party *party, const Path *file) {
    Process *eve = party_dial(party, "eve", NO_ARGS);
    assert_int_equal(process_wait(eve), 1);
    assert_text_contains(process_output(eve), "password");
    Process *bob = party_join(party, "bob", ARGS("--password-file", file->text, "--exec=quit"));
    assert_int_equal(process_wait(bob), 0);
}

static void a_password_in_the_url_locks_the_game(void **state) {
    Party *party = *state;
    const Path file = scratch_write(&party->scratch, "password", "open sesame");
    host(party, "lobby?listen?password=open sesame", 0, NULL);
    assert_needs_password(party, &file);
}

static void a_password_file_locks_each_hosted_game(void **state) {
    Party *party = *state;
    const Path file = scratch_write(&party->scratch, "password", "a?b#c");
    Process *ann =
        host(party, "lobby?listen", 0, path_format("--password-file=%s", file.text).text);
    assert_needs_password(party, &file);
    process_type(ann, "open absolute garden?listen"); // As the menu does.
    snprintf(ann->address, sizeof ann->address, "127.0.0.1:%d",
             (int)field_integer(process_await(ann, "hosting", 1), "port"));
    assert_needs_password(party, &file);
}

static void an_admin_file_lets_a_remote_admin_in(void **state) {
    Party *party = *state;
    const Path option =
        path_format("--admin-file=%s", scratch_write(&party->scratch, "admin", "secret").text);
    Process *ann = host(party, "lobby?listen", 0, option.text);
    Process *admin =
        party_start(party, "tickwarp", ARGS(ann->address, option.text, "--admin=say hi"));
    assert_int_equal(process_wait(admin), 0);
    process_await(ann, "chat text=hi", 0);
}

static void everyone_waits_through_a_stall_of_the_server(void **state) {
    Party *party = *state;
    Process *ann = host(party, "lobby?listen?bots=0", 0, NULL);
    Process *bob = party_join(party, "bob", NO_ARGS);
    const pid_t server = server_of(ann);
    assert_int_equal(kill(server, SIGSTOP), 0);
    process_await_output(ann, "No word from");
    sleep(6); // With the wait above, longer than a first connection waits for an answer.
    assert_int_equal(kill(server, SIGCONT), 0);
    assert_true(field_flag(process_await(ann, "joined", 1), "resumed"));
    assert_true(field_flag(process_await(bob, "joined", 1), "resumed"));
    assert_int_equal(events_count(process_events(ann), "failed"), 0);
}

static void the_host_can_leave_while_the_server_is_stopped(void **state) {
    Process *ann = host(*state, "lobby?listen", 0, NULL);
    assert_int_equal(kill(server_of(ann), SIGSTOP), 0);
    assert_int_equal(process_stop(ann), 0);
}

typedef enum { CRASH_OF_SERVER, CRASH_OF_CLIENT } Crash;

static int64_t score_of(Process *client, const char *name) {
    return field_integer(status_player(process_status(client), name), "score");
}

static void assert_match_survives(Party *party, Crash crash) {
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0); // An orphaned server becomes our child.
    const Path script =
        scratch_write(&party->scratch, "gift.lua",
                      "if not saved.given then\n"
                      "  wait_until(function() return #game.players() == 2 end)\n"
                      "  for _, one in ipairs(game.players()) do game.score(one, 770) end\n"
                      "  saved.given = true\n"
                      "end\n");
    const Path url = path_format("lobby?listen?bots=0?script=%s", script.text);
    // The wanted port is taken at first, and free again when the game is hosted the second time.
    uint16_t port;
    const int holder = loopback_bind(&port);
    Process *ann = host(party, url.text, port, NULL);
    close(holder);
    Process *bob = party_join(party, "bob", NO_ARGS);
    process_await_next(bob, "checkpoint");
    process_await_next(bob, "checkpoint");
    assert_int_equal(score_of(bob, "bob"), 770);
    const pid_t server = server_of(ann);
    if (crash == CRASH_OF_SERVER) {
        process_type(ann, "admin set server.autosave 100ms");
        for (int i = 0; i < 3; i++)
            process_await_next(ann, "checkpoint");
        assert_int_equal(kill(server, SIGKILL), 0);
        assert_int_equal(process_wait(ann), 1);
        assert_text_contains(process_output(ann), "Host the map again");
    } else {
        process_signal(ann, SIGKILL);
        process_wait(ann);
        assert_int_equal(waitpid(server, NULL, 0), server);
    }
    const size_t joins = events_count(process_events(bob), "joined");

    Process *again = host(party, url.text, port, NULL);
    assert_string_equal(again->address, ann->address);
    assert_true(field_flag(process_await(again, "joined", 0), "resumed"));
    assert_true(field_flag(process_await(bob, "joined", joins), "resumed"));
    assert_int_equal(score_of(bob, "bob"), 770);
    assert_int_equal(process_stop(bob), 0);
}

static void hosting_again_resumes_after_a_crash_of_the_server(void **state) {
    assert_match_survives(*state, CRASH_OF_SERVER);
}

static void hosting_again_resumes_after_a_crash_of_the_client(void **state) {
    assert_match_survives(*state, CRASH_OF_CLIENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(others_join_until_the_host_leaves),
        PARTY_TEST(a_password_in_the_url_locks_the_game),
        PARTY_TEST(a_password_file_locks_each_hosted_game),
        PARTY_TEST(an_admin_file_lets_a_remote_admin_in),
        PARTY_TEST(everyone_waits_through_a_stall_of_the_server),
        PARTY_TEST(the_host_can_leave_while_the_server_is_stopped),
        PARTY_TEST(hosting_again_resumes_after_a_crash_of_the_server),
        PARTY_TEST(hosting_again_resumes_after_a_crash_of_the_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
