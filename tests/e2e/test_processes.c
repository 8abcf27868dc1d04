// Hosting, joining and catching up, with the real programs.
#include <errno.h>
#include <glob.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "client/load_generator.h"
#include "tests/support/assert_text.h"
#include "tests/support/party.h"

static void test_host_and_join(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--bots", "2"));
    assert_text_contains(process_output(server), server->address);
    Process *ann = party_join(party, "ann", ARGS("--bot"));

    const json_t *events = process_events(ann);
    size_t index = 0;
    for (const char *const *step = ARGS("Hello", "Challenge", "Login", "Welcome", "Use", "Join");
         *step; step++) {
        const size_t count = events_count(events, path_format("handshake message=%s", *step).text);
        assert_true(count > 0);
        for (const size_t end = index + count; index < end; index++)
            assert_string_equal(field_text(events_find(events, "handshake", index), "message"),
                                *step);
    }
    assert_false(field_flag(events_last(events, "joined"), "resumed"));
    party_assert_agrees(party, ann);

    const json_t *status = process_status(ann);
    assert_string_equal(field_text(status, "map"), field_text(process_status(server), "map"));
    assert_int_equal(json_array_size(json_object_get(status, "players")), 3);
    assert_int_equal(field_integer(status_player(status, "ann"), "player"), party_seat(ann));

    process_type(server, "quit");
    assert_int_equal(process_wait(server), 0);
    assert_true(field_integer(process_await(server, "exit", 0), "tick") >= 60);
    assert_int_equal(process_wait(ann), 1);
    assert_text_contains(process_output(ann), "shut down");
    assert_true(field_integer(events_last(process_events(ann), "exit"), "tick") >= 60);
}

static size_t downloads_of_a_visit(Party *party) {
    Process *ann = party_join(party, "ann", ARGS("--exec", "quit"));
    assert_int_equal(process_wait(ann), 0);
    return events_count(process_events(ann), "download");
}

static void test_the_cache_spares_downloads_and_is_not_trusted(void **state) {
    Party *party = *state;
    party_host(party, NO_ARGS);
    const size_t package_count = downloads_of_a_visit(party);
    assert_int_equal(downloads_of_a_visit(party), 0);

    glob_t cached;
    const Path pattern = scratch_path(&party->scratch, "ann/.cache/tickwarp/packages/*");
    assert_int_equal(glob(pattern.text, 0, NULL, &cached), 0);
    assert_int_equal(cached.gl_pathc, package_count);
    assert_int_equal(truncate(cached.gl_pathv[0], 5), 0);
    globfree(&cached);
    assert_int_equal(downloads_of_a_visit(party), 1);
    assert_int_equal(downloads_of_a_visit(party), 0);
}

// A busy machine may add catch-ups of its own, so take the first that is long enough to be ours.
static const json_t *await_catch_up(Process *client, int64_t behind_ticks_min) {
    for (size_t index = 0;; index++) {
        const json_t *report = process_await(client, "catch_up", index);
        if (field_integer(report, "behind_ticks") >= behind_ticks_min) return report;
    }
}

static void test_each_catch_up_mode(void **state) {
    Party *party = *state;
    party_host(party, ARGS("--bots", "2"));
    const char *const modes[] = {"fast-forward", "instant", "skip"};
    Process *clients[COUNT_OF(modes)];
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        clients[i] =
            party_dial(party, modes[i], ARGS("--catch-up", modes[i], "--stall", "200ms:1s"));
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_string_equal(field_text(await_catch_up(clients[i], 45), "method"), modes[i]);
        process_type(clients[i], "stall 2s");
    }
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_string_equal(field_text(await_catch_up(clients[i], 105), "method"), modes[i]);
        party_assert_agrees(party, clients[i]);
        // The network thread kept the link, so nobody had to connect again.
        assert_int_equal(events_count(process_events(clients[i]), "handshake message=Join"), 1);
    }
}

static void test_a_chosen_speed_is_not_exceeded(void **state) {
    Party *party = *state;
    party_host(party, NO_ARGS);
    Process *ann = party_join(party, "ann", ARGS("--catch-up-speed", "2", "--exec", "stall 1s"));
    const json_t *report = await_catch_up(ann, 45);
    // At twice real time it takes as long as the stall, where the default takes a tenth.
    assert_true(field_real(report, "seconds") > 0.5);
    assert_true(field_integer(report, "frames_drawn") > 1);
    party_assert_agrees(party, ann);
}

static void test_count_joins_several_players(void **state) {
    Party *party = *state;
    Process *server = party_host(party, NO_ARGS);
    Process *crowd = party_dial(party, "crowd", ARGS("--count", "5"));
    process_await(crowd, "joined", 4);
    assert_non_null(status_player(process_status(server), "crowd-5"));
    party_assert_agrees(party, crowd);
    assert_int_equal(process_stop(crowd), 0);
    process_await(server, "player change=left", 4);
    assert_int_equal(events_count(process_events(server), "player change=joined"), 5);
}

static void test_count_seats_all_before_its_commands_run(void **state) {
    // More than a local game's usual seats.
    Process *crowd = party_start(*state, "tickwarp",
                                 ARGS("--count=70", "--exec", "set client.bot off; status; quit"));
    assert_int_equal(process_wait(crowd), 0);
    assert_int_equal(events_count(process_events(crowd), "joined resumed=false"), 70);
    assert_text_contains(process_output(crowd), "the players of --count are always bots");
}

static void test_count_fails_if_a_player_has_no_seat(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--max-players=3"));
    Process *kicked = party_dial(party, "kicked", ARGS("--count=2"));
    process_await(kicked, "joined", 1);
    process_type(server, "kick kicked-2");
    process_await(kicked, "failed", 0);
    assert_int_equal(process_stop(kicked), 1);
    assert_text_contains(process_output(kicked), "--count 2: only 1 were in the game");

    Process *crowd = party_dial(party, "crowd", ARGS("--count=5"));
    assert_int_equal(process_wait(crowd), 1);
    assert_text_contains(process_output(crowd), "has no seat: the server is full");
}

static void test_count_fails_with_too_few_open_files(void **state) {
    (void)state;
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){128, usual.rlim_max}), 0);
    Error error;
    const bool few_fit = load_generator_check_file_limit(24, &error);
    const bool many_fit = load_generator_check_file_limit(100, &error);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_true(few_fit && !many_fit);
    assert_text_contains(error.text, "--count 100 needs 264 open files, and the limit is 128");
}

static void test_play_over_a_simulated_bad_link(void **state) {
    Party *party = *state;
    party_host(party, ARGS("--bots", "2"));
    Process *ann = party_join(
        party, "ann", ARGS("--bot", "--net-sim", "delay=60ms,jitter=10ms,loss=5%,duplicate=2%"));
    const json_t *events = process_events(ann);
    const double round_trip_s =
        field_real(events_last(events, "handshake message=Welcome"), "time") -
        field_real(events_last(events, "handshake message=Login"), "time");
    assert_true(round_trip_s > 0.09);
    party_assert_agrees(party, ann);
    party_assert_agrees(party, ann);
}

static void test_local_play_goes_on_through_the_stall_command(void **state) {
    // The list goes on in the pass that wakes, before the server can hear that we are back.
    Process *client = party_start(
        *state, "tickwarp",
        ARGS("--headless", "--catch-up", "instant", "--exec", "wait 500ms; stall 1500ms; status"));
    assert_false(field_flag(process_await(client, "status", 0), "paused"));
    assert_true(field_integer(process_await(client, "catch_up", 0), "behind_ticks") > 60);
    process_await_next(client, "checkpoint");
    process_await_next(client, "checkpoint");
    const json_t *status = process_status(client);
    assert_false(field_flag(status, "paused"));
    assert_true(json_array_size(json_object_get(status, "players")) > 1);
}

static void test_the_local_server_ends_with_its_client(void **state) {
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0); // An orphan becomes our child.
    Process *client = party_start(*state, "tickwarp", ARGS("--headless", "--exec", "quit"));
    assert_int_equal(process_wait(client), 0);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);

    client = party_start(*state, "tickwarp", ARGS("--headless"));
    process_await(client, "joined", 0);
    process_signal(client, SIGKILL);
    assert_int_equal(process_wait(client), 128 + SIGKILL);
    int status = -1;
    alarm(40);
    assert_true(wait(&status) > 0);
    alarm(0);
    assert_int_equal(status, 0);
}

static void test_a_headless_client_chats_and_opens_no_audio(void **state) {
    Party *party = *state;
    const Path recording = scratch_path(&party->scratch, "sound.raw");
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", recording.text, true);
    Process *server = party_host(party, NO_ARGS);
    Process *ann = party_join(party, "ann", NO_ARGS);
    process_type(server, "say welcome");
    process_await(ann, "chat text=welcome", 0);
    Process *bob = party_dial(party, "bob", ARGS("--name", "bob", "--exec", "say bye; quit"));
    assert_int_equal(process_wait(bob), 0);
    process_await(ann, "chat name=bob text=bye", 0);
    assert_false(file_exists(recording.text));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(test_host_and_join),
        PARTY_TEST(test_the_cache_spares_downloads_and_is_not_trusted),
        PARTY_TEST(test_each_catch_up_mode),
        PARTY_TEST(test_a_chosen_speed_is_not_exceeded),
        PARTY_TEST(test_count_joins_several_players),
        PARTY_TEST(test_count_seats_all_before_its_commands_run),
        PARTY_TEST(test_count_fails_if_a_player_has_no_seat),
        cmocka_unit_test(test_count_fails_with_too_few_open_files),
        PARTY_TEST(test_play_over_a_simulated_bad_link),
        PARTY_TEST(test_local_play_goes_on_through_the_stall_command),
        PARTY_TEST(test_the_local_server_ends_with_its_client),
        PARTY_TEST(test_a_headless_client_chats_and_opens_no_audio),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
