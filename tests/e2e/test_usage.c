// The real programs' options, consoles, exit statuses and messages.
#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

#include "protocol/enet_transport.h"
#include "protocol/session.h"
#include "shared/base/version.h"
#include "tests/support/assert_text.h"
#include "tests/support/loopback.h"
#include "tests/support/party.h"

#define SERVER "tickwarp-server"
#define CLIENT "tickwarp"
// Should a refusal not come, the server must still listen nowhere but here.
#define SERVER_ARGS(...) ARGS("--bind", "127.0.0.1", "--port", "0", __VA_ARGS__)

static void assert_ends(Process *process, int status, const char *message) {
    const int actual = process_wait(process);
    assert_text_contains(process_output(process), message);
    assert_int_equal(actual, status);
}

static void test_help_and_version(void **state) {
    assert_ends(party_start(*state, SERVER, SERVER_ARGS("--help")), 0, "--max-players N");
    assert_ends(party_start(*state, CLIENT, ARGS("--help")), 0, "--catch-up MODE");
    assert_ends(party_start(*state, SERVER, SERVER_ARGS("--version")), 0, TICKWARP_VERSION);
    assert_ends(party_start(*state, CLIENT, ARGS("--version")), 0, TICKWARP_VERSION);
}

static void test_wrong_usage_exits_with_2(void **state) {
    assert_ends(party_start(*state, SERVER, SERVER_ARGS("--headless")), 2, "option --headless");
    assert_ends(party_start(*state, CLIENT, ARGS("--warp")), 2, "unknown option --warp");
    assert_ends(party_start(*state, SERVER, SERVER_ARGS("--max-players", "9999")), 2,
                "--max-players: '9999'");
    assert_ends(party_start(*state, CLIENT, ARGS("--catch-up", "rewind")), 2, "instant, skip");
    assert_ends(party_start(*state, CLIENT, ARGS("--set", "client.nmae=x")), 2, "client.nmae");
    assert_ends(party_start(*state, CLIENT, ARGS("--headless", "127.0.0.1:99999")), 2, "99999");
}

static void test_a_part_of_the_url_that_would_be_ignored_exits_with_2(void **state) {
    Party *party = *state;
    const Path secret = scratch_write(&party->scratch, "secret", "sesame");
    const char *address = party_host(party, NO_ARGS)->address;
    const Path with_bots = path_format("%s?bots=3", address);
    assert_ends(party_start(party, CLIENT, ARGS("--headless", with_bots.text)), 2, "when joining");
    assert_ends(party_start(party, CLIENT, ARGS("--query", with_bots.text)), 2, "with --query");
    assert_ends(party_start(party, SERVER, SERVER_ARGS("lobby?name=x")), 2, "?name in the URL");
    assert_ends(party_start(party, SERVER, SERVER_ARGS("lobby#gate")), 2, "#gate in the URL");
    assert_ends(
        party_start(party, SERVER, SERVER_ARGS("?password=x", "--password-file", secret.text)), 2,
        "differ");
    assert_ends(party_start(party, SERVER, SERVER_ARGS("--set=server.rotation=lobby?password=x")),
                1, "only be set at start-up");
    assert_ends(party_start(party, CLIENT, ARGS("--headless", "lobby?bots=65")), 1,
                "65 bots do not fit");
}

static void test_a_missing_map_is_named(void **state) {
    assert_ends(party_start(*state, SERVER, SERVER_ARGS("atlantis")), 1, "atlantis");
    assert_ends(party_start(*state, SERVER, SERVER_ARGS("lost/isle.tmx")), 1, "lost/isle.tmx");
    assert_ends(party_start(*state, SERVER, SERVER_ARGS("--set", "server.rotation=lobby,gadren")),
                1, "server.rotation: there is no map named 'gadren'");
    assert_ends(party_start(*state, CLIENT, ARGS("--headless", "atlantis")), 1, "atlantis");
}

static void test_a_busy_port_is_named(void **state) {
    Process *first = party_host(*state, NO_ARGS);
    const char *port = strchr(first->address, ':') + 1;
    Process *second = party_start(*state, SERVER, SERVER_ARGS("--port", port));
    assert_ends(second, 1, port);
    assert_int_equal(events_count(process_events(second), "listening"), 0);
}

static void test_no_server_there(void **state) {
    uint16_t port;
    const int holder = loopback_bind(&port);
    const Path address = path_format("127.0.0.1:%u", port);
    Process *patient = party_start(*state, CLIENT, ARGS("--headless", address.text));
    Process *hasty =
        party_start(*state, CLIENT, ARGS("--headless", address.text, "--duration", "500ms"));
    assert_ends(hasty, 1, "no answer");
    assert_ends(patient, 1, "no answer");
    assert_text_contains(field_text(process_await(patient, "failed", 0), "reason"), address.text);
    close(holder);
}

static void test_bots_make_way_until_the_server_is_full(void **state) {
    Process *server = party_host(*state, ARGS("--max-players", "1", "--bots", "1"));
    process_await(server, "player change=joined bot=true", 0);
    party_join(*state, "ann", NO_ARGS);
    process_await(server, "player change=left bot=true", 0);
    assert_ends(party_dial(*state, "bob", NO_ARGS), 1, "the server is full");
}

static void test_a_malformed_packet_costs_only_its_connection(void **state) {
    Party *party = *state;
    Process *server = party_host(party, NO_ARGS);
    Process *ann = party_join(party, "ann", NO_ARGS);
    Clock clock = clock_real();
    Error error;
    Transport *transport = enet_transport_dial(&clock, 1, &error);
    const int64_t port = field_integer(process_await(server, "listening", 0), "port");
    transport->connect(transport, link_id(0, 0), loopback_address((uint16_t)port));
    NetEvent event = loopback_await(transport);
    assert_int_equal(event.kind, NET_CONNECTED);

    Session session;
    session_open(&session, transport, event.link, END_CLIENT);
    transport->send(transport, event.link, (const uint8_t[100]){CLEARTEXT_MARK, 31}, 100);
    event = loopback_await(transport);
    Message answer;
    assert_int_equal(session_read(&session, &event, &answer), READ_MESSAGE);
    assert_int_equal(answer.kind, MESSAGE_REFUSE);
    assert_text_contains(answer.refuse.text, "malformed packet");
    transport->destroy(transport);

    process_await_output(server, "malformed packet");
    party_assert_agrees(party, ann);
    assert_int_equal(events_count(process_events(ann), "handshake message=Join"), 1);
}

static void test_exec_runs_in_order_and_waits(void **state) {
    Process *server = party_host(
        *state, ARGS("--exec", "status; bots 2; pause on; wait 500ms", "--exec", "status; quit"));
    assert_int_equal(process_wait(server), 0);
    const json_t *before = process_await(server, "status paused=false", 0);
    const json_t *after = process_await(server, "status paused=true", 0);
    assert_true(field_real(after, "time") - field_real(before, "time") > 0.25);
    assert_int_equal(json_array_size(json_object_get(before, "players")), 0);
    assert_int_equal(json_array_size(json_object_get(after, "players")), 2);
}

static void test_both_carry_on_when_input_closes(void **state) {
    Process *server = party_host(*state, NO_ARGS);
    process_type(server, "frobnicate");
    process_close_input(server);
    process_await_output(server, "Unknown command 'frobnicate'");
    Process *ann = party_dial(*state, "ann", NO_ARGS);
    process_type(ann, "status"); // Before there is a game, so it must wait for one.
    process_close_input(ann);
    assert_non_null(status_player(process_await(ann, "status", 0), "ann"));
    party_assert_agrees(*state, ann);
}

static void test_local_play_with_no_standard_streams(void **state) {
    const Party *party = *state;
    Process *client = process_start(&party->scratch, (ProcessDesc){.no_streams = true}, CLIENT,
                                    ARGS("--headless", "--exec", "status; quit"));
    assert_int_equal(process_wait(client), 0);
    assert_int_equal(events_count(process_events(client), "status"), 1);
    process_destroy(client);
}

static void test_duration_ends_a_run_cleanly(void **state) {
    Process *server = party_host(*state, ARGS("--duration", "300ms"));
    assert_int_equal(process_wait(server), 0);
    assert_int_equal(field_integer(process_await(server, "exit", 0), "tick"), 0); // Nobody came.
}

static void test_a_headless_screenshot(void **state) {
    Party *party = *state;
    party_host(party, NO_ARGS);
    const Path path = scratch_path(&party->scratch, "my shot.png");
    const Path commands = path_format("screenshot \"%s\"; quit", path.text);
    Process *ann =
        party_join(party, "ann", ARGS("--set", "window.width=512", "--exec", commands.text));
    assert_int_equal(process_wait(ann), 0);
    Bytes png;
    Error error;
    assert_true(file_read(path.text, SIZE_MAX, &png, &error));
    assert_in_range(png.size, 20000, SIZE_MAX); // A blank picture packs smaller.
    assert_memory_equal(png.data + 12, "IHDR\0\0\2\0", 8);
    bytes_free(&png);
}

static void test_settings_files_and_set(void **state) {
    Party *party = *state;
    const Path file = scratch_write(&party->scratch, "a.ini", "[server]\nbots=1\nmax_players=5\n");
    Process *server =
        party_host(party, ARGS("--set", "server.max_players=7", "--config", file.text));
    assert_text_contains(process_output(server), "up to 7 players");
    process_await(server, "player bot=true", 0);

    scratch_write(&party->scratch, "home/.config/tickwarp/client.ini", "[client]\nname = Zoë\n");
    process_await(party_start(party, CLIENT, ARGS("--headless", server->address)), "joined", 0);
    assert_non_null(status_player(process_status(server), "Zoë"));
}

static void test_a_wrong_setting_is_refused_with_its_line(void **state) {
    Party *party = *state;
    static const char *const rows[][2] = {
        {"[server]\nbost = 1\n", "b.ini:2: there is no setting 'server.bost'"},
        {"[server]\n\nmax_players = 9999\n",
         "b.ini:3: server.max_players: '9999' is not a whole number from 1 to 1024"},
        {"[run]\npassword_file = lost\n", "b.ini:2: run.password_file: cannot read lost"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Path file = scratch_write(&party->scratch, "b.ini", rows[i][0]);
        Process *server = party_start(party, SERVER, SERVER_ARGS("--config", file.text));
        assert_ends(server, 1, rows[i][1]);
        assert_int_equal(events_count(process_events(server), "listening"), 0);
    }
}

static void test_a_strangers_link_opens_no_file_and_learns_no_password(void **state) {
    Party *party = *state;
    assert_ends(party_start(party, CLIENT, ARGS("--headless", "--link", "lobby")), 2,
                "must name a server");
    assert_ends(party_start(party, CLIENT, ARGS("--headless", "--link", "a.tmx")), 2,
                "must name a server");
    const Path secret = scratch_write(&party->scratch, "secret", "sesame");
    const Process *server = party_host(party, ARGS("--password-file", secret.text));
    const Path link = path_format("tickwarp://%s?password=sesame", server->address);
    assert_ends(
        party_start(party, CLIENT,
                    ARGS("--headless", "--password-file", secret.text, "--link", link.text)),
        1, "password");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PARTY_TEST(test_help_and_version),
        PARTY_TEST(test_wrong_usage_exits_with_2),
        PARTY_TEST(test_a_part_of_the_url_that_would_be_ignored_exits_with_2),
        PARTY_TEST(test_a_missing_map_is_named),
        PARTY_TEST(test_a_busy_port_is_named),
        PARTY_TEST(test_no_server_there),
        PARTY_TEST(test_bots_make_way_until_the_server_is_full),
        PARTY_TEST(test_a_malformed_packet_costs_only_its_connection),
        PARTY_TEST(test_exec_runs_in_order_and_waits),
        PARTY_TEST(test_both_carry_on_when_input_closes),
        PARTY_TEST(test_local_play_with_no_standard_streams),
        PARTY_TEST(test_duration_ends_a_run_cleanly),
        PARTY_TEST(test_a_headless_screenshot),
        PARTY_TEST(test_settings_files_and_set),
        PARTY_TEST(test_a_wrong_setting_is_refused_with_its_line),
        PARTY_TEST(test_a_strangers_link_opens_no_file_and_learns_no_password),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
