// Processes that are stopped or killed. TICKWARP_FREEZES="2 10 45 120" sets the lengths in seconds.
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "shared/system/clock.h"
#include "tests/support/assert_text.h"
#include "tests/support/party.h"

enum { FREEZES_MAX = 16 };

typedef struct {
    int64_t length_s;
    Path name;
    Process *client;
} Freeze;

static int by_length(const void *a, const void *b) {
    return (int)(((const Freeze *)a)->length_s - ((const Freeze *)b)->length_s);
}

static size_t read_freezes(Freeze *freezes) {
    const char *text = getenv("TICKWARP_FREEZES");
    if (!text) text = "2";
    size_t count = 0;
    for (char *end; count < FREEZES_MAX && *text; text = end, count++) {
        freezes[count].length_s = strtol(text, &end, 10);
        assert_in_range(freezes[count].length_s, 1, 1800);
        freezes[count].name = path_format("sleeper-%zu", count);
    }
    assert_true(count > 0);
    qsort(freezes, count, sizeof *freezes, by_length);
    return count;
}

static size_t server_count(const Party *party, const char *pattern) {
    return events_count(process_events(party->server), pattern);
}

static void thaw(Party *party, const Freeze *freeze) {
    Process *client = freeze->client;
    const size_t before = events_count(process_events(client), "catch_up");
    process_signal(client, SIGCONT);
    const json_t *report = process_await(client, "catch_up", before);
    print_message("Frozen for %d s: %d ticks behind, live after %.3f s by %s\n",
                  (int)freeze->length_s, (int)field_integer(report, "behind_ticks"),
                  field_real(report, "seconds"), field_text(report, "method"));
    assert_true(field_integer(report, "behind_ticks") >= freeze->length_s * 30);
    party_assert_agrees(party, client);
    party_assert_agrees(party, client);
    const json_t *player = status_player(process_status(party->server), freeze->name.text);
    assert_int_equal(field_integer(player, "player"), party_seat(client));
    assert_false(field_flag(player, "away"));
    assert_int_equal(events_count(process_events(client), "failed"), 0);
}

static void test_a_stopped_client_comes_back_to_its_seat(void **state) {
    Party *party = *state;
    Freeze freezes[FREEZES_MAX];
    const size_t count = read_freezes(freezes);
    party_host(party, ARGS("--bots", "3"));
    for (size_t i = 0; i < count; i++)
        freezes[i].client = party_join(party, freezes[i].name.text, ARGS("--bot"));
    for (size_t i = 0; i < count; i++)
        process_signal(freezes[i].client, SIGSTOP);
    Clock clock = clock_real();
    const int64_t stopped_us = clock_now_us(&clock);
    for (size_t i = 0; i < count; i++) {
        clock.sleep_until(&clock, stopped_us + freezes[i].length_s * SECOND_US);
        thaw(party, &freezes[i]);
    }
    assert_int_equal(server_count(party, "player change=joined bot=false"), count);
    assert_int_equal(server_count(party, "player change=left"), 0);
}

// With a draw of 30 ms the client is nearly always drawing, so that is where the stop lands.
static void test_a_stop_inside_a_draw_is_fast_forwarded_and_not_blamed_on_drawing(void **state) {
    Party *party = *state;
    party_host(party, NO_ARGS);
    Process *ann = party_join(
        party, "ann", ARGS("--max-fps", "60", "--draw-cost", "30ms", "--catch-up-speed", "4"));
    Clock clock = clock_real();
    party_assert_agrees(party, ann);
    const size_t before = events_count(process_events(ann), "catch_up");
    process_signal(ann, SIGSTOP);
    clock_spend(&clock, 3 * SECOND_US);
    process_signal(ann, SIGCONT);
    assert_true(field_integer(process_await(ann, "catch_up", before), "frames_drawn") > 1);
    process_type(ann, "stat hitches");
    process_await_output(ann, "hitches: ");
    assert_text_contains(strstr(process_output(ann), ", worst "), "ms (game: ");
}

static void test_a_stopped_server_keeps_its_players(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--bots", "2"));
    Process *ann = party_join(party, "ann", ARGS("--bot"));
    Clock clock = clock_real();
    process_signal(server, SIGSTOP);
    clock_spend(&clock, 2 * SECOND_US);
    process_signal(server, SIGCONT);
    process_await_output(server, "runs 1 s of missed ticks and drops");
    party_assert_agrees(party, ann);
    party_assert_agrees(party, ann);
    const json_t *player = status_player(process_status(server), "ann");
    assert_int_equal(field_integer(player, "player"), party_seat(ann));
    assert_int_equal(server_count(party, "player name=ann"), 1); // Neither away nor left.
}

static void test_a_restarted_client_gets_its_seat_and_a_stranger_does_not(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--max-players", "2"));
    party_join(party, "bob", NO_ARGS);
    Process *ann = party_join(party, "ann", NO_ARGS);
    process_signal(ann, SIGKILL);
    assert_int_equal(process_wait(ann), 128 + SIGKILL);
    process_await(server, "player name=ann change=away", 0);

    Process *stranger = party_dial(party, "elsewhere", ARGS("--name", "ann"));
    assert_int_equal(process_wait(stranger), 1);
    assert_text_contains(process_output(stranger), "full");

    Process *again = party_join(party, "ann", NO_ARGS);
    assert_true(field_flag(process_await(again, "joined", 0), "resumed"));
    assert_int_equal(party_seat(again), party_seat(ann));
    process_await(server, "player name=ann change=back", 0);
    assert_int_equal(server_count(party, "player change=joined"), 2);
    party_assert_agrees(party, again);
}

static void test_two_clients_from_one_home_are_two_players(void **state) {
    Party *party = *state;
    Process *server = party_host(party, NO_ARGS);
    Process *first = party_join(party, "ann", NO_ARGS), *second = party_join(party, "ann", NO_ARGS);
    assert_int_not_equal(party_seat(first), party_seat(second));
    assert_false(field_flag(process_await(second, "joined", 0), "resumed"));
    party_assert_agrees(party, first);
    assert_int_equal(json_array_size(json_object_get(process_status(server), "players")), 2);
}

static void test_leaving_on_purpose_frees_the_seat(void **state) {
    Party *party = *state;
    Process *server = party_host(party, ARGS("--max-players", "1"));
    Process *ann = party_join(party, "ann", NO_ARGS);
    process_type(ann, "quit");
    assert_int_equal(process_wait(ann), 0);
    process_await(server, "player name=ann change=left", 0);

    process_type(party_join(party, "bob", NO_ARGS), "disconnect");
    process_await(server, "player name=bob change=left", 0);
    assert_int_equal(process_stop(party_join(party, "cat", NO_ARGS)), 0);
    process_await(server, "player name=cat change=left", 0);
    assert_int_equal(server_count(party, "player change=away"), 0);
}

static void test_reconnect_keeps_the_seat(void **state) {
    Party *party = *state;
    party_host(party, ARGS("--max-players", "1"));
    Process *ann = party_join(party, "ann", ARGS("--exec", "reconnect"));
    assert_true(field_flag(process_await(ann, "joined", 1), "resumed"));
    party_assert_agrees(party, ann);
    assert_int_equal(server_count(party, "player"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(test_a_stopped_client_comes_back_to_its_seat),
        PARTY_TEST(test_a_stop_inside_a_draw_is_fast_forwarded_and_not_blamed_on_drawing),
        PARTY_TEST(test_a_stopped_server_keeps_its_players),
        PARTY_TEST(test_a_restarted_client_gets_its_seat_and_a_stranger_does_not),
        PARTY_TEST(test_two_clients_from_one_home_are_two_players),
        PARTY_TEST(test_leaving_on_purpose_frees_the_seat),
        PARTY_TEST(test_reconnect_keeps_the_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
