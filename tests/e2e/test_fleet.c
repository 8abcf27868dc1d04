// The real server beside a mock of Agones' sidecar.
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/mock_sidecar.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

#define STATUS(state, capacity, count, names)                                                      \
    "{'state':'" state "','counters':{'players':{'count':'" count "','capacity':'" capacity "'}}," \
    "'lists':{'players':{'capacity':'" capacity "','values':[" names "]}}}"

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void stop(Process *server, MockSidecar *mock) {
    assert_int_equal(process_stop(server), 0);
    assert_int_equal(mock_sidecar_count(mock, "POST /shutdown"), 1);
    mock_sidecar_destroy(mock);
}

static void people_keep_it_allocated_until_the_last_has_left(void **state) {
    Party *party = *state;
    MockSidecar *mock = mock_sidecar_create();
    mock_sidecar_start(mock, STATUS("Ready", "100", "1", "'test0','test1'")); // As --local starts.
    Process *server =
        party_host(party, ARGS("--bots=2", "--max-players=8", "--set=server.fleet_idle=1ms"));
    mock_sidecar_await_status(mock, STATUS("Ready", "8", "0", ""));
    Process *ann = party_join(party, "ann", NO_ARGS);
    mock_sidecar_await_status(mock, STATUS("Allocated", "8", "1", "'ann'"));
    Process *bob = party_join(party, "bob", NO_ARGS);
    mock_sidecar_await_status(mock, STATUS("Allocated", "8", "2", "'ann','bob'"));

    mock_sidecar_start(mock, STATUS("Allocated", "1", "1", "'gone'"));
    mock_sidecar_await_status(mock, STATUS("Allocated", "8", "2", "'ann','bob'"));
    assert_int_equal(process_stop(ann), 0);
    mock_sidecar_await_status(mock, STATUS("Allocated", "8", "1", "'bob'"));
    assert_int_equal(mock_sidecar_count(mock, "POST /ready"), 1);
    assert_int_equal(process_stop(bob), 0);
    mock_sidecar_await_status(mock, STATUS("Ready", "8", "0", ""));
    stop(server, mock);
}

static void reserved_seats_are_held_until_players_take_them(void **state) {
    Party *party = *state;
    MockSidecar *mock = mock_sidecar_create();
    mock_sidecar_start(mock, STATUS("Scheduled", "3", "0", ""));
    Process *server = party_host(party, ARGS("--max-players=3", "--set=server.fleet_idle=1ms"));
    mock_sidecar_await_status(mock, STATUS("Ready", "3", "0", ""));
    assert_true(mock_sidecar_allocate(mock) && mock_sidecar_allocate(mock));
    mock_sidecar_await_more(mock, "GET /gameserver", 3);
    mock_sidecar_await_status(mock, STATUS("Allocated", "3", "2", ""));

    Process *ann = party_join(party, "ann", NO_ARGS);
    mock_sidecar_await_status(mock, STATUS("Allocated", "3", "2", "'ann'"));
    mock_sidecar_allocate_during_change(mock);
    assert_int_equal(process_stop(ann), 0);
    mock_sidecar_await_status(mock, STATUS("Allocated", "3", "2", ""));
    mock_sidecar_await_more(mock, "GET /gameserver", 2);
    assert_true(mock_sidecar_allocate(mock));
    assert_false(mock_sidecar_allocate(mock));
    assert_int_equal(mock_sidecar_count(mock, "POST /ready"), 1);
    stop(server, mock);
}

static void assert_backs_off(Party *party, MockMood mood, const char *reason) {
    MockSidecar *mock = mock_sidecar_create();
    mock_sidecar_set_mood(mock, mood);
    mock_sidecar_start(mock, STATUS("Scheduled", "1", "0", ""));
    Process *server = party_host(party, ARGS("--max-players=8"));
    party_join(party, "ann", NO_ARGS);
    mock_sidecar_await_status(mock, STATUS("Allocated", "1", "1", "'ann'"));
    party_join(party, "bob", NO_ARGS);
    process_await_output(server, "lists/players stays 1 instead of 8");
    mock_sidecar_await_more(mock, "GET /gameserver", 3);
    assert_true(mock_sidecar_count(mock, "PATCH /v1beta1/lists/players") + 2 <
                mock_sidecar_count(mock, "GET /gameserver"));
    stop(server, mock);
    assert_int_equal(occurrences(process_output(server), "counters/players stays 1 instead"), 1);
    assert_int_equal(occurrences(process_output(server), reason), 2);
    assert_int_equal(occurrences(process_output(server), "Retrying"), 0);
}

static void a_refused_capacity_is_logged_and_tried_less_often(void **state) {
    assert_backs_off(*state, MOCK_REFUSES_CAPACITY, "(not now)");
}

static void a_capacity_that_has_no_effect_is_logged_and_tried_less_often(void **state) {
    assert_backs_off(*state, MOCK_IGNORES_CAPACITY, "the cluster does not show it");
}

static void it_outlasts_a_late_and_refusing_sidecar_with_one_warning(void **state) {
    MockSidecar *mock = mock_sidecar_create();
    Process *server = party_host(*state, NO_ARGS);
    process_await_output(server, "Agones: no answer from the sidecar");
    mock_sidecar_set_mood(mock, MOCK_REFUSES);
    mock_sidecar_start(mock, "{'state':'Scheduled'}");
    mock_sidecar_await_more(mock, "POST /ready", 2);
    mock_sidecar_set_mood(mock, MOCK_ANSWERS);
    mock_sidecar_await_status(mock, "{'state':'Ready'}");
    process_await_output(server, "reports get through now");
    stop(server, mock);
    assert_int_equal(occurrences(process_output(server), "Retrying"), 1);
    assert_int_equal(occurrences(process_output(server), "no list or counter named 'players'"), 1);
}

static void a_hung_sidecar_stops_neither_play_nor_the_exit(void **state) {
    Party *party = *state;
    MockSidecar *mock = mock_sidecar_create();
    mock_sidecar_set_mood(mock, MOCK_HANGS);
    mock_sidecar_start(mock, "{'state':'Scheduled'}");
    Process *server = party_host(party, NO_ARGS);
    Process *ann = party_join(party, "ann", NO_ARGS);
    party_assert_agrees(party, ann);
    assert_int_equal(process_stop(ann), 0);
    stop(server, mock);
    assert_text_contains(process_output(server), "Agones was not told of the shutdown");
}

// The event log is a pipe here. Once it is full, the main loop blocks and the reporter does not.
static void health_stops_while_the_main_loop_does(void **state) {
    Party *party = *state;
    MockSidecar *mock = mock_sidecar_create();
    mock_sidecar_start(mock, "{'state':'Scheduled'}");
    Process *server = party_host(party, NO_ARGS);
    mock_sidecar_await_more(mock, "POST /health", 2); // Empty and asleep, but healthy.

    // As another server would hold it while it changes the bans.
    const int lock =
        file_lock(scratch_path(&party->scratch, "server-home/.local/share/tickwarp").text);
    assert_true(lock >= 0);
    process_type(server, "ban 192.0.2.7");
    // The report of the last pass may be under way, or still to come.
    mock_sidecar_await_more(mock, "GET /gameserver", 2);
    const size_t reports = mock_sidecar_count(mock, "POST /health");
    mock_sidecar_await_more(mock, "GET /gameserver", 1);
    assert_int_equal(mock_sidecar_count(mock, "POST /health"), reports);

    file_unlock(lock);
    mock_sidecar_await_more(mock, "POST /health", 1);
    stop(server, mock);
}

static void the_list_stays_within_the_limit_of_agones(void **state) {
    MockSidecar *mock = mock_sidecar_create();
    mock_sidecar_start(mock, STATUS("Scheduled", "64", "0", ""));
    Process *server = party_host(*state, ARGS("--max-players=1024"));
    mock_sidecar_await_status(mock, "{'state':'Ready',"
                                    "'counters':{'players':{'count':'0','capacity':'1024'}},"
                                    "'lists':{'players':{'capacity':'1000','values':[]}}}");
    stop(server, mock);
}

static void a_bad_port_is_refused(void **state) {
    static const char *const PORTS[] = {"0", "65536", "93x", "9358/ready"};
    for (size_t i = 0; i < COUNT_OF(PORTS); i++) {
        setenv("AGONES_SDK_HTTP_PORT", PORTS[i], 1);
        Process *server =
            party_start(*state, "tickwarp-server", ARGS("--bind=127.0.0.1", "--port=0"));
        assert_int_equal(process_wait(server), 2);
        assert_text_contains(process_output(server), "AGONES_SDK_HTTP_PORT: ");
    }
}

static void fleet_idle_is_refused_outside_agones(void **state) {
    unsetenv("AGONES_SDK_HTTP_PORT");
    Process *server =
        party_start(*state, "tickwarp-server",
                    ARGS("--bind=127.0.0.1", "--port=0", "--set=server.fleet_idle=5m"));
    assert_int_equal(process_wait(server), 2);
    assert_text_contains(process_output(server), "server.fleet_idle: it has no effect");
}

// A request sent through a proxy names its host, which the mock takes for a fault.
static void a_proxy_in_the_environment_is_ignored(void **state) {
    MockSidecar *mock = mock_sidecar_create();
    mock_sidecar_start(mock, "{'state':'Scheduled'}");
    setenv("http_proxy", path_format("127.0.0.1:%s", getenv("AGONES_SDK_HTTP_PORT")).text, 1);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    Process *server = party_host(*state, NO_ARGS);
    mock_sidecar_await_status(mock, "{'state':'Ready'}");
    stop(server, mock);
    unsetenv("http_proxy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(people_keep_it_allocated_until_the_last_has_left),
        PARTY_TEST(reserved_seats_are_held_until_players_take_them),
        PARTY_TEST(a_refused_capacity_is_logged_and_tried_less_often),
        PARTY_TEST(a_capacity_that_has_no_effect_is_logged_and_tried_less_often),
        PARTY_TEST(it_outlasts_a_late_and_refusing_sidecar_with_one_warning),
        PARTY_TEST(a_hung_sidecar_stops_neither_play_nor_the_exit),
        PARTY_TEST(health_stops_while_the_main_loop_does),
        PARTY_TEST(the_list_stays_within_the_limit_of_agones),
        PARTY_TEST(a_bad_port_is_refused),
        PARTY_TEST(fleet_idle_is_refused_outside_agones),
        PARTY_TEST(a_proxy_in_the_environment_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
