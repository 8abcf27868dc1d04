// Going from one server to another, and what lets a player in.
#include "shared/base/version.h"
#include "tests/game/state.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static void trust_each_other(Rig *rig) {
    const KeyText near = public_key_text(&rig->host.identity.public_key);
    const KeyText far = public_key_text(&rig->far_host.identity.public_key);
    rig_kill_server(rig);
    node_set(&rig->host, path_format("server.trust=%s", far.text).text);
    node_set(&rig->far_host, path_format("server.trust=%s", near.text).text);
    rig_start_server(rig);
}

// On the server only; the client's world is repaired from it.
static RigClient *join_with_belongings(Rig *rig, const char *settings) {
    RigClient *client = rig_join(rig, settings);
    rig->server->world->players[0].standing = (Standing){250, 1000, {2, 1}};
    robot_of(rig->server->world, 0)->health = 37;
    robot_of(rig->server->world, 0)->coins = 9;
    rig_run(rig, SECONDS(2));
    return client;
}

static void assert_has_belongings(const Server *server, bool expected) {
    const World *world = server->world;
    assert_true(world->players[0].present);
    assert_int_equal(world->players[0].standing.score, expected ? 250 : 0);
    assert_int_equal(world->players[0].standing.earlier_score, expected ? 1000 : 0);
    assert_int_equal(robot_of(world, 0)->health, expected ? 37 : ROBOT_HEALTH_MAX);
    assert_int_equal(robot_of(world, 0)->coins == 9, expected);
}

static const char *await_failure(Rig *rig, RigClient *client) {
    assert_between(rig_run_until_event(rig, &client->node, "failed", SECONDS(20)), 0, SECONDS(20));
    return field_text(events_last(client->node.events, "failed"), "reason");
}

static void assert_fails_with(Rig *rig, RigClient *client, const char *words) {
    const char *reason = await_failure(rig, client);
    if (!strstr(reason, words)) fail_msg("'%s' does not say '%s'", reason, words);
}

static void trusting_servers_carry_a_player_there_and_back(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "url=hub");
    trust_each_other(rig);
    rig_start_far_server(rig, "url=annex");
    RigClient *client =
        join_with_belongings(rig, "client.name=ann client.net_sim=delay=30ms,loss=5%");

    node_type(&rig->host, "clienttravel ann tickwarp://far#hub");
    assert_between(rig_run_until_event(rig, &client->node, "joined", SECONDS(5)), 0, SECONDS(2));
    assert_true(rig_is_far(client) && rig_agrees(rig, client));
    assert_has_belongings(rig->far_server, true);
    assert_int_equal(robot_of(rig->far_server->world, 0)->body.x_subpx / CELL_SUBPX, 5);
    assert_int_equal(rig_count_people(rig), 0);
    assert_int_equal(events_count(client->node.events, "game_ending map=hub"), 1);

    node_type(&client->node, "open tickwarp://near?name=bea");
    rig_run(rig, SECONDS(3));
    assert_has_belongings(rig->server, true);
    assert_string_equal(rig->server->world->players[0].name, "bea");
    assert_false(rig->far_server->world->players[0].present);
    rig_destroy(rig);
}

static void strangers_start_a_player_afresh(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "url=hub");
    rig_start_far_server(rig, "url=annex");
    RigClient *client = join_with_belongings(rig, "");
    node_type(&client->node, "open tickwarp://far");
    rig_run(rig, SECONDS(1));
    assert_has_belongings(rig->far_server, false);
    assert_int_equal(rig_count_people(rig), 0);
    rig_destroy(rig);
}

static void a_failed_trip_leaves_the_player_playing_where_they_were(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "url=hub");
    trust_each_other(rig);
    rig_start_far_server(rig, "url=annex server.trust= server.max_players=1");
    RigClient *client = join_with_belongings(rig, "client.headless=on");
    const size_t transitions = events_count(node_events(&client->node), "transition");

    node_type(&client->node, "open tickwarp://nowhere");
    rig_run(rig, SECONDS(1));
    assert_string_equal(client->picture.banner, "Travelling to nowhere:7777. Esc cancels.");
    assert_fails_with(rig, client, "no answer");
    node_type(&client->node, "open no.such.host");
    assert_fails_with(rig, client, "unknown host");
    node_type(&client->node, "open tickwarp://far");
    assert_fails_with(rig, client, "does not trust"); // Which it hears only at Join.
    rig_join(rig, "url=tickwarp://far");
    node_type(&client->node, "open tickwarp://far");
    assert_fails_with(rig, client, "full");
    node_type(&client->node, "open tickwarp://nowhere; wait 1s; cancel; open tickwarp://near");
    rig_run(rig, SECONDS(10));
    assert_non_null(strstr(node_output(&client->node), "already playing"));

    assert_true(!rig_is_far(client) && rig_agrees(rig, client));
    assert_has_belongings(rig->server, true);
    assert_int_equal(events_count(client->node.events, "failed"), 4);
    assert_int_equal(events_count(client->node.events, "transition"), transitions);
    assert_int_equal(events_count(client->node.events, "game_ending"), 0);
    assert_int_equal(events_count(node_events(&rig->host), "player change=away"), 0);
    assert_true(rig_quit_client(client));
    rig_destroy(rig);
}

static void a_server_cannot_name_a_file_or_change_a_setting(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "");
    rig_start_far_server(rig, "");
    RigClient *client = rig_join(rig, "client.name=ann url=tickwarp://near?password=sesame");
    Peer *peer = peer_in_seat(&rig->server->peers, 0);
    const char *const hostile[] = {"/etc/passwd.tmx", "../x.tmx?bots=9", "first", "?name=eve"};
    for (size_t i = 0; i < COUNT_OF(hostile); i++) {
        snprintf(peer->redirect.url, sizeof peer->redirect.url, "%s", hostile[i]);
        peer->redirect.serial++;
        rig_run(rig, SECONDS(1));
        assert_string_equal(client->locator.url.host, "near");
    }
    node_type(&rig->host, "clienttravel ann tickwarp://far/x.tmx?name=eve?bots=9");
    rig_run(rig, SECONDS(1));
    assert_string_equal(rig->far_server->world->players[0].name, "ann");
    assert_string_equal(client->locator.url.map.text, "");
    assert_int_equal(client->locator.url.option_count, 0);
    rig_destroy(rig);
}

// Walks the robot to the portal and lets go.
static void stand_on_portal(Rig *rig, RigClient *client) {
    for (int tick = 0; tick < 300; tick++, rig_run(rig, TICK_US)) {
        const Body *body = &client->picture.own_body;
        const int32_t x_px = 5 * CELL_PX + 16 - (body->x_subpx + 6 * body->vx_subpx) / SUBPX_PER_PX;
        const int32_t y_px = 2 * CELL_PX + 16 - (body->y_subpx + 6 * body->vy_subpx) / SUBPX_PER_PX;
        as_test_input(&client->window.first.held)->move = x_px > 6    ? 1
                                                          : x_px < -6 ? 9
                                                          : y_px > 6  ? 5
                                                          : y_px < -6 ? 13
                                                                      : 0;
        if (as_test_input(&client->window.first.held)->move == 0) return;
    }
    fail_msg("it did not reach the portal");
}

static void a_portal_to_a_map_takes_everyone_once_most_stand_on_it(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "url=hub");
    RigClient *first = rig_join(rig, ""), *second = rig_join(rig, "");
    rig_run(rig, MS(200));
    stand_on_portal(rig, first);
    assert_true(rig_run_until_event(rig, &rig->host, "map", SECONDS(3)) == NEVER_US);
    rig_quit_client(second);
    assert_between(rig_run_until_event(rig, &first->node, "map map=annex how=seamless", SECONDS(2)),
                   0, MS(600));
    assert_true(rig_run_until_event(rig, &rig->host, "map", SECONDS(3)) == NEVER_US);
    rig_destroy(rig);
}

static void a_portal_to_a_neighbour_takes_one_player(void **state) {
    (void)state;
    // A map's name may be in any letter case.
    Rig *rig = rig_create(6, "url=hub server.neighbours=other=nowhere,Annex=far");
    trust_each_other(rig);
    rig_start_far_server(rig, "url=annex server.neighbours=hub=near");
    RigClient *client = join_with_belongings(rig, ""), *other = rig_join(rig, "");
    stand_on_portal(rig, client);
    rig_run(rig, SECONDS(5));
    assert_true(rig_is_far(client) && !rig_is_far(other));
    assert_has_belongings(rig->far_server, true);
    assert_string_equal(rig->server->world->level->name, "hub");
    rig_destroy(rig);
}

static void a_password_is_checked_and_never_follows_to_another_host(void **state) {
    const Path file = scratch_write(*state, "password", "\xef\xbb\xbfsesame \r\nignored\n");
    const Path setting = path_format("run.password_file=%s", file.text);
    Rig *rig = rig_create(7, setting.text);
    rig_start_far_server(rig, setting.text);
    assert_fails_with(rig, rig_add_client(rig, ""), "needs a password");
    assert_fails_with(rig, rig_add_client(rig, "url=tickwarp://near?password=Sesame"),
                      "wrong password");
    RigClient *client = rig_join(rig, "url=tickwarp://near?password=sesame");
    node_type(&client->node, "open tickwarp://far");
    assert_fails_with(rig, client, "needs a password");
    node_type(&client->node, "open tickwarp://far?password=sesame");
    rig_run(rig, SECONDS(1));
    assert_true(rig_is_far(client));
    node_type(&client->node, "open tickwarp://near"); // Which it remembers for each host.
    rig_run(rig, SECONDS(1));
    assert_false(rig_is_far(client));
    assert_null(strstr(node_output(&client->node), "sesame"));
    assert_null(strstr(node_output(&rig->host), "esame"));
    rig_destroy(rig);
}

static void names_and_passwords_never_cross_in_clear(void **state) {
    Rig *rig = rig_create(
        11,
        path_format("run.password_file=%s", scratch_write(*state, "password", "sesame").text).text);
    rig->net.watchword = "sesame";
    assert_true(
        rig_agrees(rig, rig_join(rig, "client.name=sesame url=tickwarp://near?password=sesame")));
    assert_int_equal(rig->net.sightings, 0);
    rig_destroy(rig);
}

static void another_version_and_other_rules_each_have_their_words(void **state) {
    (void)state;
    const struct {
        Hello hello;
        const char *words;
    } cases[] = {{{PROTOCOL_VERSION + 1, RULES_FINGERPRINT, {{9}}}, "speaks protocol"},
                 {{PROTOCOL_VERSION, RULES_FINGERPRINT + 1, {{9}}}, "other rules"}};
    Rig *rig = rig_create(12, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Transport *transport = &endpoint_create(&rig->net, &rig->host.clock, 0, 1)->base;
        Session session;
        session_open(&session, transport, link_id(0, 0), END_CLIENT);
        transport->connect(transport, session.link, (Address){.port = NEAR_PORT});
        Message message = {.kind = MESSAGE_HELLO, .hello = cases[i].hello};
        session_send(&session, &message);
        rig->net.watchword = cases[i].words; // With no keys yet, it must be in clear.
        rig_run(rig, MS(100));
        NetEvent event;
        assert_true(transport->receive(transport, &event) && transport->receive(transport, &event));
        assert_int_equal(session_read(&session, &event, &message), READ_MESSAGE);
        assert_int_equal(message.kind, MESSAGE_REFUSE);
        assert_int_equal(rig->net.sightings, i + 1);
        transport->destroy(transport);
    }
    rig_destroy(rig);
}

static void guessing_is_rate_limited(void **state) {
    (void)state;
    Encryption client, server;
    encryption_begin(&client, END_CLIENT);
    encryption_begin(&server, END_SERVER);
    assert_true(encryption_agree(&client, &server.exchange_keys[END_SERVER]));
    assert_true(encryption_agree(&server, &client.exchange_keys[END_CLIENT]));
    const SecretKey guess = {true, {1}}, secret = {true, {2}};
    const SecretProof wrong = encryption_prove_secret(&client, &guess),
                      right = encryption_prove_secret(&client, &secret);
    const Address outsider = {.ip = IPV4(192, 0, 2, 1)}, loopback = {.ip = IPV4_LOOPBACK};
    Admission *gate = NEW(Admission, 1);
    for (int i = 0; i < 5; i++)
        assert_int_equal(admission_check(gate, outsider, &server, &secret, &wrong, SECONDS(100)),
                         GUESS_WRONG);
    assert_int_equal(admission_check(gate, outsider, &server, &secret, &right, SECONDS(101)),
                     GUESS_LOCKED_OUT);
    assert_int_equal(admission_check(gate, loopback, &server, &secret, &right, SECONDS(101)),
                     GUESS_RIGHT);
    assert_int_equal(admission_check(gate, outsider, &server, &secret, &right, SECONDS(110)),
                     GUESS_RIGHT);

    Address roamer = {.port = 1}; // It takes a new address of its /64 for each guess.
    assert_true(ip_parse("2001:db8::", &roamer.ip));
    for (int i = 0; i <= 5; i++, roamer.ip.bytes[8]++)
        assert_int_equal(admission_check(gate, roamer, &server, &secret, &wrong, SECONDS(150)),
                         i < 5 ? GUESS_WRONG : GUESS_LOCKED_OUT);

    int checked = 0;
    for (int ms = 0; ms < 10000; ms++)
        checked += admission_check(gate, loopback, &server, &secret, &wrong,
                                   SECONDS(200) + MS(ms)) == GUESS_WRONG;
    assert_between(checked, 29, 30);
    memory_free(gate);
}

static void a_changed_key_is_refused_with_how_to_accept_it(void **state) {
    Rig *rig = rig_create(8, "");
    RigClient *client = rig_add_client(rig, "");
    client->core->desc.data_folder = client->data_folder = scratch_path(*state, "data");
    assert_true(rig_agrees(rig, client));
    rig_kill_server(rig);
    rig->host.identity = identity_generate();
    rig_start_server(rig);
    assert_fails_with(rig, client, "its key has changed");

    rig_quit_client(client);
    rig_start_client(rig, client);
    const char *advice = strstr(await_failure(rig, client), "deleting ");
    assert_non_null(advice);
    assert_int_equal(remove(advice + strlen("deleting ")), 0);
    node_type(&client->node, "reconnect");
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void the_kicked_may_return_and_the_banned_may_not(void **state) {
    (void)state;
    Rig *rig = rig_create(9, "");
    RigClient *client = rig_join(rig, "client.name=eve");
    node_type(&rig->host, "kick eve");
    assert_fails_with(rig, client, "sent this player away");
    node_type(&client->node, "reconnect");
    assert_true(rig_agrees(rig, client));
    node_type(&rig->host, "ban 0");
    assert_fails_with(rig, client, "banned");
    node_type(&client->node, "reconnect");
    assert_fails_with(rig, client, "banned");
    assert_int_equal(rig_count_people(rig), 0);
    rig_destroy(rig);
}

static void an_order_and_a_kick_outlast_a_change_of_address(void **state) {
    (void)state;
    Rig *rig = rig_create(13, "");
    rig_start_far_server(rig, "");
    RigClient *sent = rig_join(rig, ""), *kicked = rig_join(rig, "");
    endpoint_change_address(sent->node.endpoint);
    endpoint_change_address(kicked->node.endpoint);
    node_type(&rig->host, "clienttravel 0 tickwarp://far; kick 1");
    assert_fails_with(rig, kicked, "sent this player away");
    rig_run(rig, SECONDS(1));
    assert_true(rig_is_far(sent));
    assert_int_equal(rig_count_people(rig), 0);
    rig_destroy(rig);
}

static void a_trip_may_be_cancelled_or_lose_its_game_at_any_step(void **state) {
    (void)state;
    for (int at_ms = 0; at_ms < 1200; at_ms += 25) {
        Rig *rig = rig_create((uint64_t)at_ms, "url=hub");
        trust_each_other(rig);
        rig_start_far_server(rig, "url=annex");
        RigClient *client = join_with_belongings(rig, "client.net_sim=delay=80ms");
        node_type(
            &client->node,
            path_format("open tickwarp://far; wait %dms; cancel; open tickwarp://far", at_ms).text);
        rig_run(rig, SECONDS(4));
        assert_has_belongings(rig->far_server, true);
        assert_int_equal(rig_count_people(rig), 0);

        node_type(&client->node, "open tickwarp://far");
        node_type(&rig->far_host, path_format("wait %dms; kick 0", at_ms / 2).text);
        rig_run(rig, SECONDS(4));
        assert_int_not_equal(client->picture.screen, SCREEN_CONNECTING);
        rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trusting_servers_carry_a_player_there_and_back),
        cmocka_unit_test(strangers_start_a_player_afresh),
        cmocka_unit_test(a_failed_trip_leaves_the_player_playing_where_they_were),
        cmocka_unit_test(a_server_cannot_name_a_file_or_change_a_setting),
        cmocka_unit_test(a_portal_to_a_map_takes_everyone_once_most_stand_on_it),
        cmocka_unit_test(a_portal_to_a_neighbour_takes_one_player),
        SCRATCH_TEST(a_password_is_checked_and_never_follows_to_another_host),
        SCRATCH_TEST(names_and_passwords_never_cross_in_clear),
        cmocka_unit_test(another_version_and_other_rules_each_have_their_words),
        cmocka_unit_test(guessing_is_rate_limited),
        SCRATCH_TEST(a_changed_key_is_refused_with_how_to_accept_it),
        cmocka_unit_test(the_kicked_may_return_and_the_banned_may_not),
        cmocka_unit_test(an_order_and_a_kick_outlast_a_change_of_address),
        cmocka_unit_test(a_trip_may_be_cancelled_or_lose_its_game_at_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
