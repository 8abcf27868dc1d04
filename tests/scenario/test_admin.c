// Looking after a server: status, kicks and bans, the remote admin, and what strangers are told.

#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static Path admin_setting(const Scratch *scratch) {
    return path_format("run.admin_file=%s", scratch_write(scratch, "secret", "hush\n").text);
}

static const json_t *status_of(Rig *rig, const char *name) {
    node_type(&rig->host, "status");
    assert_between(rig_run_until_event(rig, &rig->host, "status", SECONDS(1)), 0, SECONDS(1));
    return status_player(events_last(rig->host.events, "status"), name);
}

static void assert_sent_away(Rig *rig, RigClient *client, const char *words) {
    assert_between(rig_run_until_event(rig, &client->node, "failed", SECONDS(5)), 0, SECONDS(5));
    assert_text_contains(field_text(events_last(client->node.events, "failed"), "reason"), words);
}

static void status_gives_ping_lag_and_away_time(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    RigClient *ann = rig_join(rig, "client.name=ann client.net_sim=delay=50ms");
    rig_run(rig, SECONDS(2));
    const json_t *live = status_of(rig, "ann");
    assert_between(field_integer(live, "ping_ms"), 100, 135);
    assert_between(field_integer(live, "lag_ticks"), 5, 10);
    assert_int_equal(field_integer(live, "away_seconds"), 0);
    assert_string_equal(field_text(live, "address"), "127.0.0.1");

    node_type(&ann->node, "stall 20s");
    rig_run(rig, MS(10500));
    const json_t *stalled = status_of(rig, "ann");
    assert_between(field_integer(stalled, "lag_ticks"), 625, 660);
    assert_int_equal(field_integer(stalled, "away_seconds"), 10);
    rig_run(rig, SECONDS(12));
    assert_between(field_integer(status_of(rig, "ann"), "lag_ticks"), 5, 10);
    rig_destroy(rig);
}

static void the_first_status_has_the_bots(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.max_players=64 server.bots=40 run.exec=status");
    rig_run(rig, SECONDS(1));
    const json_t *status = events_last(node_events(&rig->host), "status");
    assert_int_equal(json_array_size(json_object_get(status, "players")), 40);
    rig_destroy(rig);
}

static void bans_outlast_a_restart_until_they_are_lifted(void **state) {
    Rig *rig = rig_create(2, "");
    rig_kill_server(rig);
    rig->host.data_folder = ((Scratch *)*state)->folder;
    rig_start_server(rig);
    RigClient *eve = rig_join(rig, "client.name=eve"), *ann = rig_join(rig, "client.name=ann");
    node_type(&rig->host, "ban eve");
    assert_sent_away(rig, eve, "banned");
    assert_true(rig_agrees(rig, ann));

    rig_kill_server(rig);
    rig_start_server(rig);
    node_type(&eve->node, "reconnect");
    assert_sent_away(rig, eve, "banned");
    node_type(&rig->host, "unban eve");
    node_type(&eve->node, "reconnect");
    assert_true(rig_agrees(rig, eve));
    rig_destroy(rig);
}

static RigClient *add_client_at(Rig *rig, const char *address) {
    RigClient *client = rig_add_client(rig, "");
    assert_true(ip_parse(address, &client->node.endpoint->address.ip));
    return client;
}

static void a_ban_of_addresses_holds_against_a_new_identity(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    RigClient *inside = add_client_at(rig, "192.0.2.7"), *outside = add_client_at(rig, "192.0.3.7");
    assert_true(rig_agrees(rig, inside) && rig_agrees(rig, outside));
    node_type(&rig->host, "ban 192.0.2.0/24");
    assert_sent_away(rig, inside, "banned");
    assert_sent_away(rig, add_client_at(rig, "192.0.2.99"), "banned");
    assert_true(rig_agrees(rig, outside));
    assert_int_equal(rig_count_people(rig), 1);
    rig_destroy(rig);
}

static void a_ban_of_addresses_frees_the_seats_that_are_held_for_them(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    RigClient *inside = add_client_at(rig, "2001:db8::7");
    RigClient *outside = add_client_at(rig, "2001:db8::8");
    assert_true(rig_agrees(rig, inside) && rig_agrees(rig, outside));
    const uint16_t kept_seat = rig_seat(outside);
    rig_kill_client(inside);
    rig_kill_client(outside);
    rig_run(rig, SECONDS(40));
    assert_int_equal(rig->server->peers.count, 0);
    assert_int_equal(rig_count_people(rig), 2);
    node_type(&rig->host, "ban 2001:db8::7/128");
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig_count_people(rig), 1);
    assert_true(rig->server->world->players[kept_seat].present);
    rig_destroy(rig);
}

static void a_spectator_can_be_kicked(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "");
    RigClient *watcher = rig_add_client(rig, "client.name=eve client.spectate=on");
    rig_run(rig, SECONDS(1));
    assert_null(status_of(rig, "eve"));
    const json_t *spectators =
        json_object_get(events_last(rig->host.events, "status"), "spectators");
    assert_string_equal(field_text(json_array_get(spectators, 0), "name"), "eve");
    node_type(&rig->host, "kick eve");
    assert_sent_away(rig, watcher, "sent this player away");
    rig_destroy(rig);
}

static void only_who_knows_the_secret_is_an_admin(void **state) {
    const Path secret = admin_setting(*state);
    const Path guess =
        path_format("run.admin_file=%s", scratch_write(*state, "guess", "huh\n").text);
    Rig *rig = rig_create(10, "");
    RigClient *admin = rig_join(rig, secret.text), *guesser = rig_join(rig, guess.text);
    node_type(&admin->node, "admin pause on");
    rig_run(rig, SECONDS(1));
    assert_non_null(strstr(admin->picture.notice, "no admin secret"));
    rig_set_secrets(rig, "", "hush");
    node_type(&guesser->node, "admin pause on");
    rig_run(rig, SECONDS(1));
    assert_non_null(strstr(guesser->picture.notice, "secret is wrong"));
    assert_false(rig->server->world->paused);

    node_set(&admin->node, "client.net_sim=delay=50ms,loss=20%,duplicate=30%");
    node_type(&admin->node,
              "admin preparemapchange second; admin commitmapchange; admin bots many");
    rig_run(rig, SECONDS(4));
    assert_int_equal(events_count(node_events(&rig->host), "map map=second how=commit"), 1);
    assert_non_null(strstr(node_output(&admin->node), "admin: bots: 'many' is not a whole number"));
    rig_destroy(rig);
}

static void a_long_answer_reaches_the_admin_whole_and_not_the_log(void **state) {
    const Path secret = admin_setting(*state);
    Rig *rig =
        rig_create(5, path_format("server.max_players=200 server.bots=200 %s", secret.text).text);
    RigClient *admin =
        rig_join(rig, path_format("client.net_sim=delay=30ms,loss=10%% %s", secret.text).text);
    node_type(&admin->node, "admin status");
    rig_run(rig, SECONDS(2));
    size_t bot_lines = 0;
    for (const char *at = node_output(&admin->node); (at = strstr(at, " bot ")); at++)
        bot_lines++;
    assert_int_equal(bot_lines, 199);
    assert_text_contains(node_output(&rig->host), "Admin at 127.0.0.1: status");
    assert_null(strstr(node_output(&rig->host), " bot "));
    rig_destroy(rig);
}

// A caller with a forged address hears nothing, so it can send only what is in clear.
static void a_stranger_is_sent_no_more_than_it_sends(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "server.max_players=64 server.bots=64");
    rig_run(rig, SECONDS(1));
    Endpoint *stranger = endpoint_create(&rig->net, &rig->host.clock, 0, 1);
    Transport *transport = &stranger->base;
    for (uint32_t attempt = 0; attempt < 3; attempt++) {
        const uint64_t sent_before = rig->host.endpoint->received_bytes;
        const uint64_t answered_before = stranger->received_bytes;
        Session session;
        session_open(&session, transport, link_id(0, attempt), END_CLIENT);
        transport->connect(transport, session.link, (Address){.port = NEAR_PORT});
        Message asks[] = {{.kind = MESSAGE_QUERY}, session_hello(&session)};
        const uint8_t nonsense = 1;
        for (int repeat = 0; repeat < 20; repeat++, rig_run(rig, MS(5)))
            if (attempt < COUNT_OF(asks))
                session_send(&session, &asks[attempt]);
            else
                transport->send(transport, session.link, &nonsense, 1);
        rig_run(rig, MS(100));
        const uint64_t sent = rig->host.endpoint->received_bytes - sent_before;
        assert_between(stranger->received_bytes - answered_before,
                       attempt < COUNT_OF(asks) ? 2000 : 0, sent);
        session_close(&session);
    }
    transport->destroy(transport);
    rig_destroy(rig);
}

static void set_checks_the_rotations_maps(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    node_type(&rig->host, "set server.rotation garden; set server.rotation lobby,gadren");
    rig_run(rig, MS(50));
    assert_text_contains(node_output(&rig->host), "there is no map named 'gadren'");
    assert_string_equal(rig->host.settings.server.rotation, "garden");
    rig_destroy(rig);
}

static void a_long_list_of_bans_is_cut_to_the_newest(void **state) {
    const Scratch *scratch = *state;
    char text[1002 * sizeof "10.0.255.255"], *end = text;
    for (int i = 0; i < 1002; i++)
        end += sprintf(end, "10.0.%d.%d\n", i / 256, i % 256);
    scratch_write(scratch, "bans.txt", text);
    Rig *rig = rig_create_storing(1, "", scratch->folder.text);
    node_type(&rig->host, "bans");
    rig_run(rig, MS(50));
    const char *said = node_output(&rig->host);
    assert_text_contains(said, "2 older ones are left out");
    assert_null(strstr(said, "10.0.0.1 "));
    assert_text_contains(said, "10.0.0.2 ");
    assert_text_contains(said, "Bans: 1002");
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(status_gives_ping_lag_and_away_time),
        cmocka_unit_test(the_first_status_has_the_bots),
        SCRATCH_TEST(bans_outlast_a_restart_until_they_are_lifted),
        cmocka_unit_test(a_ban_of_addresses_holds_against_a_new_identity),
        cmocka_unit_test(a_ban_of_addresses_frees_the_seats_that_are_held_for_them),
        cmocka_unit_test(a_spectator_can_be_kicked),
        SCRATCH_TEST(only_who_knows_the_secret_is_an_admin),
        SCRATCH_TEST(a_long_answer_reaches_the_admin_whole_and_not_the_log),
        cmocka_unit_test(a_stranger_is_sent_no_more_than_it_sends),
        cmocka_unit_test(set_checks_the_rotations_maps),
        SCRATCH_TEST(a_long_list_of_bans_is_cut_to_the_newest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
