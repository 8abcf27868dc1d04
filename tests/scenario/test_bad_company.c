// Whatever others send, those who play lose no tick, a newcomer gets in, and nothing grows.
#include "server/net/address_limits.h"
#include "tests/support/bad_client.h"
#include "tests/support/rig.h"
#include "tests/support/testing.h"

#include "tests/game/state.h"
#include "tests/support/assert_text.h"

enum { PESTS_MAX = 4 };
#define ELSEWHERE IPV4(198, 51, 100, 1)

// A server with one honest player, and pests at 192.0.2.1 and on.
typedef struct {
    Rig *rig;
    RigClient *player;
    BadClient *pests[PESTS_MAX];
} Company;

static Endpoint *end_of(const BadClient *bad_client) { return (Endpoint *)bad_client->transport; }

static Company gather(const char *settings) {
    Company company = {.rig = rig_create(1, settings)};
    company.player = rig_join(company.rig, "url=tickwarp://near?password=sesame");
    for (uint32_t i = 0; i < PESTS_MAX; i++) {
        Endpoint *end = endpoint_create(&company.rig->net, &company.rig->host.clock, 0, 0);
        end->address.ip = IPV4(192, 0, 2, (uint8_t)(i + 1));
        company.pests[i] = bad_client_create(&end->base, (Address){.port = NEAR_PORT});
    }
    return company;
}

static void run(Company *company, int64_t length_us) {
    for (int64_t spent_us = 0; spent_us < length_us; spent_us += MS(2)) {
        rig_run(company->rig, MS(2));
        for (size_t i = 0; i < PESTS_MAX; i++)
            bad_client_listen(company->pests[i]);
    }
}

static Caller *call(Company *company, BadClient *bad_client, uint16_t index, Stage goal) {
    Caller *caller = bad_client_call(bad_client, index, goal);
    for (int waits = 0; waits < 20 && caller->stage < goal && !*caller->refusal.text; waits++)
        run(company, MS(2));
    return caller;
}

static void send_many(Caller *caller, int count, Message message) {
    while (count-- > 0)
        session_send(&caller->session, &message);
}

static RigClient *add_newcomer(Company *company, Ip ip) {
    RigClient *client = rig_add_client(company->rig, "url=tickwarp://near?password=sesame");
    client->node.endpoint->address.ip = ip;
    return client;
}

static void assert_gets_in(Company *company, Ip ip, int64_t within_us) {
    RigClient *client = add_newcomer(company, ip);
    assert_between(rig_run_until_playing(company->rig, client, within_us), 0, within_us);
}

static size_t count_lines(Company *company, const char *part) {
    size_t count = 0;
    for (const char *at = node_output(&company->rig->host); (at = strstr(at, part)); at++)
        count++;
    return count;
}

// Fails if the honest player has noticed anything.
static void part(Company *company) {
    Rig *rig = company->rig;
    for (size_t i = 0; i < PESTS_MAX; i++)
        bad_client_destroy(company->pests[i]);
    assert_true(rig_agrees(rig, company->player));
    assert_int_equal(rig->server->late_ticks, 0);
    const json_t *events = node_events(&company->player->node);
    assert_int_equal(events_count(events, "handshake message=Hello"), 1);
    assert_int_equal(events_count(events, "catch_up") + events_count(events, "desync"), 0);
    rig_destroy(rig);
}

static void a_handshake_that_stops_at_any_stage_loses_its_link(void **state) {
    (void)state;
    Company company = gather("");
    for (Stage stage = STAGE_CONNECTED; stage <= STAGE_WELCOMED; stage++)
        assert_int_equal(call(&company, company.pests[0], (uint16_t)stage, stage)->stage, stage);
    const int64_t limits_us[] = {SECONDS(3), SECONDS(5), SECONDS(30)};
    for (size_t i = 0; i < COUNT_OF(limits_us); i++) {
        run(&company, limits_us[i] - (i > 0 ? limits_us[i - 1] : 0) - MS(400));
        assert_int_equal(company.rig->server->peers.count, 4 - i);
        run(&company, MS(400) + (i == 0 ? MS(100) : 0));
        assert_int_equal(company.rig->server->peers.count, 3 - i);
    }
    part(&company);
}

static void one_address_cannot_take_every_link_and_its_players_are_told(void **state) {
    (void)state;
    Company company = gather("");
    BadClient *bad_client = company.pests[0];
    for (uint16_t i = 0; i < 30; i++)
        call(&company, bad_client, i, STAGE_WELCOMED);
    assert_int_equal(bad_client_count_at(bad_client, STAGE_WELCOMED), JOINING_PER_ADDRESS_MAX);
    assert_string_equal(bad_client->callers[29].refusal.text, CROWDED_TEXT);
    for (uint16_t i = 30; i < 100; i++)
        call(&company, bad_client, i, STAGE_CONNECTED);
    assert_int_equal(company.rig->server->peers.count, 1 + 32);
    assert_gets_in(&company, ELSEWHERE, MS(100));
    run(&company, SECONDS(4));

    RigClient *neighbour = add_newcomer(&company, end_of(bad_client)->address.ip);
    run(&company, MS(100));
    assert_text_contains(node_output(&neighbour->node), "Waiting: " CROWDED_TEXT);
    run(&company, SECONDS(16));
    const json_t *failure = events_last(node_events(&neighbour->node), "failed");
    assert_text_contains(field_text(failure, "reason"), CROWDED_TEXT);

    neighbour = add_newcomer(&company, end_of(bad_client)->address.ip);
    assert_between(rig_run_until_playing(company.rig, neighbour, SECONDS(15)), SECONDS(5),
                   SECONDS(11));
    part(&company);
}

static void an_ipv6_64_counts_as_one_address(void **state) {
    (void)state;
    Company company = gather("");
    BadClient *bad_client = company.pests[0];
    Ip *ip = &end_of(bad_client)->address.ip;
    assert_true(ip_parse("2001:db8::", ip));
    for (uint16_t i = 0; i < 30; i++) {
        ip->bytes[8]++;
        call(&company, bad_client, i, STAGE_WELCOMED);
    }
    assert_int_equal(bad_client_count_at(bad_client, STAGE_WELCOMED), JOINING_PER_ADDRESS_MAX);
    ip->bytes[7]++;
    assert_gets_in(&company, *ip, MS(100));
    part(&company);
}

static void dials_that_were_given_up_keep_nobody_out(void **state) {
    (void)state;
    Company company = gather("");
    BadClient *bad_client = company.pests[0];
    for (uint16_t i = 0; i < 40; i++)
        call(&company, bad_client, i, STAGE_CONNECTED);
    assert_int_equal(company.rig->server->peers.count, 1 + 32);
    assert_gets_in(&company, end_of(bad_client)->address.ip, MS(100));
    part(&company);
}

static void several_addresses_cannot_take_every_link(void **state) {
    (void)state;
    Company company = gather("");
    const Caller *slow = call(&company, company.pests[3], 0, STAGE_WELCOMED);
    for (uint16_t i = 0; i < 72; i++)
        call(&company, company.pests[i % 3], i, STAGE_WELCOMED);
    const Peers *peers = &company.rig->server->peers;
    assert_int_equal(peers->count, peers->capacity - SPARE_LINKS);
    assert_gets_in(&company, ELSEWHERE, MS(100));
    send_many(&company.pests[3]->callers[0], 1, (Message){.kind = MESSAGE_JOIN});
    run(&company, MS(50));
    assert_int_equal(slow->stage, STAGE_PLAYING);
    part(&company);
}

static void loopback_cannot_keep_every_link(void **state) {
    (void)state;
    Company company = gather("");
    end_of(company.pests[0])->address.ip = IPV4_LOOPBACK;
    for (uint16_t i = 0; i < 70; i++)
        bad_client_call(company.pests[0], i, STAGE_WELCOMED);
    run(&company, MS(100));
    assert_int_equal(company.rig->server->peers.count, company.rig->server->peers.capacity);
    assert_gets_in(&company, IPV4_LOOPBACK, MS(1500));
    part(&company);
}

static void a_set_limit_for_one_address_holds_even_with_room_to_spare(void **state) {
    (void)state;
    Company company =
        gather("server.max_players=12 server.max_spectators=10 server.max_per_address=6");
    BadClient *bad_client = company.pests[0];
    for (uint16_t i = 0; i < 7; i++) // A seat counts while it is held, with or without a link.
        session_close(&call(&company, bad_client, i, STAGE_PLAYING)->session);
    assert_int_equal(bad_client_count_at(bad_client, STAGE_PLAYING), 6);
    assert_text_contains(bad_client->callers[6].refusal.text, "seats that one may (6;");
    for (uint16_t i = 7; i < 14; i++) {
        bad_client_call(bad_client, i, STAGE_PLAYING)->spectating = true;
        run(&company, MS(40));
    }
    assert_int_equal(bad_client_count_at(bad_client, STAGE_PLAYING), 6 + 6);
    assert_text_contains(bad_client->callers[13].refusal.text, "spectators that one may (6;");

    const Message wish_to_play = {.kind = MESSAGE_PING, .ping.stamp = 1};
    send_many(&bad_client->callers[7], 1, wish_to_play);
    run(&company, MS(40));
    assert_int_equal(bad_client->callers[7].seat, NO_SEAT);
    assert_gets_in(&company, ELSEWHERE, MS(100));
    node_set(&company.rig->host, "server.max_per_address=7");
    send_many(&bad_client->callers[7], 1, wish_to_play);
    run(&company, MS(40));
    assert_int_not_equal(bad_client->callers[7].seat, NO_SEAT);
    part(&company);
}

static void one_address_cannot_keep_others_from_the_seats_or_the_places(void **state) {
    (void)state;
    Company company = gather("server.max_players=12 server.max_spectators=10");
    for (int spectating = 0; spectating < 2; spectating++) {
        // The honest player has the twelfth seat.
        const uint16_t first = spectating ? 20 : 0, free_count = spectating ? 10 : 11;
        for (size_t which = 0; which < 2; which++) {
            BadClient *bad_client = company.pests[which];
            const uint32_t before = bad_client_count_at(bad_client, STAGE_PLAYING);
            for (uint16_t i = 0; i < 12; i++) {
                bad_client_call(bad_client, first + i, STAGE_PLAYING)->spectating = spectating;
                run(&company, MS(40));
            }
            // The second address gets what the first has over its share of 6 seats or 5 places.
            assert_int_equal(bad_client_count_at(bad_client, STAGE_PLAYING) - before,
                             which == 0 ? free_count : 5);
        }
    }
    part(&company);
}

static void players_who_made_way_do_not_block_their_address(void **state) {
    (void)state;
    Company company = gather("server.max_players=64");
    for (uint16_t i = 0; i < 63; i++)
        call(&company, company.pests[0], i, STAGE_PLAYING);
    for (uint16_t i = 0; i < 30; i++)
        call(&company, company.pests[1], i, STAGE_PLAYING);
    for (uint16_t i = 0; i < 63; i++)
        send_many(&company.pests[0]->callers[i], 1,
                  (Message){.kind = MESSAGE_PING, .ping.stamp = 1});
    run(&company, MS(40));
    assert_int_equal(bad_client_count_at(company.pests[1], STAGE_PLAYING), 30);
    assert_int_equal(call(&company, company.pests[0], 63, STAGE_CHALLENGED)->stage,
                     STAGE_CHALLENGED);
    part(&company);
}

static void key_exchanges_take_turns_and_none_is_lost(void **state) {
    (void)state;
    Company company = gather("server.max_players=128");
    BadClient *bad_client = company.pests[0];
    end_of(bad_client)->address.ip = IPV4_LOOPBACK;
    for (uint16_t i = 0; i < (uint16_t)CALLERS_PER_BAD_CLIENT; i++)
        bad_client_call(bad_client, i, STAGE_CHALLENGED);
    for (int waits = 0; waits < 20 && bad_client_count_at(bad_client, STAGE_CHALLENGED) == 0;
         waits++)
        run(&company, MS(2));
    run(&company, MS(20));
    assert_between(bad_client_count_at(bad_client, STAGE_CHALLENGED), 32 + 3 * 19, 32 + 3 * 22);
    assert_gets_in(&company, ELSEWHERE, MS(150));
    run(&company, MS(50));
    assert_int_equal(bad_client_count_at(bad_client, STAGE_CHALLENGED), CALLERS_PER_BAD_CLIENT);
    part(&company);
}

static void coming_and_going_is_slowed_and_so_is_its_log(void **state) {
    (void)state;
    Company company = gather("");
    const int64_t began_us = company.rig->net.now_us;
    uint32_t joins = 0;
    for (int i = 0; i < 300; i++) {
        Caller *caller = call(&company, company.pests[0], 0, STAGE_PLAYING);
        joins += caller->stage == STAGE_PLAYING;
        if (caller->stage == STAGE_PLAYING) send_many(caller, 1, (Message){.kind = MESSAGE_QUIT});
    }
    const int64_t seconds = (company.rig->net.now_us - began_us) / SECOND_US + 1;
    assert_between(joins, 128, 128 + 4 * seconds);
    assert_between(count_lines(&company, "Refused"), 50, 51);
    assert_int_equal(count_lines(&company, "Too many lines about refusals"), 1);
    assert_gets_in(&company, ELSEWHERE, MS(100));
    part(&company);
}

static void toggling_spectating_is_slowed_and_wipes_no_score(void **state) {
    (void)state;
    Company company = gather("");
    Server *server = company.rig->server;
    Caller *scorer = call(&company, company.pests[1], 0, STAGE_PLAYING);
    server->seats.items[scorer->seat].arrival.standing.score = 30;
    server->seats.items[scorer->seat].rearriving = true;
    send_many(scorer, 1, (Message){.kind = MESSAGE_PING, .ping = {.spectating = true}});

    Caller *caller = call(&company, company.pests[0], 0, STAGE_PLAYING);
    for (uint32_t i = 1; i <= 150; i++) {
        send_many(caller, 1, (Message){.kind = MESSAGE_PING, .ping = {i, .spectating = i % 2}});
        run(&company, MS(20));
    }
    assert_between(events_count(node_events(&company.rig->host), "player change=left"), 6, 10);

    // As a day of it would, from many identities.
    for (uint32_t i = 1; i <= 2 * ABSENT_PLAYERS_MAX; i++) {
        PublicKey key = {{0}};
        memcpy(key.bytes, &i, sizeof i);
        seats_claim(&server->seats, &key, "pest", NULL, &(Arrival){0});
        seats_give_up(&server->seats, &key);
    }
    send_many(scorer, 1, (Message){.kind = MESSAGE_PING, .ping.stamp = 1});
    run(&company, MS(50));
    assert_int_equal(server->world->players[scorer->seat].standing.score, 30);
    part(&company);
}

static void floods_of_requests_get_few_answers(void **state) {
    (void)state;
    const struct {
        Message ask;
        Stage stage;
        MessageKind answer;
        uint32_t least, most;
    } floods[] = {
        {{.kind = MESSAGE_QUERY}, STAGE_CONNECTED, MESSAGE_INFO, 128, 135},
        {{.kind = MESSAGE_ADMIN}, STAGE_CHALLENGED, MESSAGE_ADMIN_REPLY, 127, 135},
        {{.kind = MESSAGE_PING}, STAGE_PLAYING, MESSAGE_PONG, 126, 135},
        {{.kind = MESSAGE_TICKET_ASK}, STAGE_PLAYING, MESSAGE_TICKET_GRANT, 8, 8},
        {{.kind = MESSAGE_INPUTS, .input_schema = test_game.input, .inputs.count = 1},
         STAGE_PLAYING,
         MESSAGE_TICKS,
         5,
         7},
    };
    Company company = gather("");
    for (uint16_t i = 0; i < (uint16_t)COUNT_OF(floods); i++) {
        Caller *caller = call(&company, company.pests[0], i, floods[i].stage);
        send_many(caller, 600, floods[i].ask);
        run(&company, MS(100));
        assert_between(caller->heard[floods[i].answer], floods[i].least, floods[i].most);
    }
    Caller *caller = call(&company, company.pests[1], 0, STAGE_PLAYING);
    for (uint32_t serial = 1; serial < 100; serial++)
        send_many(caller, 1, (Message){.kind = MESSAGE_SAY, .say = {serial, "buy"}});
    run(&company, MS(100));
    assert_int_equal(events_count(node_events(&company.player->node), "chat"), 4);
    part(&company);
}

static void floods_of_wants_hold_little_and_starve_nobody(void **state) {
    (void)state;
    Company company = gather("");
    Server *server = company.rig->server;
    run(&company, SECONDS(2));
    Caller *caller = call(&company, company.pests[0], 0, STAGE_PLAYING);
    const BulkObject objects[] = {{.kind = BULK_SNAPSHOT, .epoch = server->travel.present.epoch},
                                  {.kind = BULK_TICKS, .first_tick = 1, .last_tick = UINT32_MAX},
                                  {.kind = BULK_PACKAGE, .package = caller->use.hash}};
    Message ask = {.kind = MESSAGE_CHUNK_REQUEST,
                   .request = {.range_count = 1, .ranges = {{0, 1}}}};
    for (size_t kind = 0; kind < COUNT_OF(objects); kind++) {
        RigClient *newcomer = add_newcomer(&company, ELSEWHERE);
        ask.request.object = objects[kind];
        caller->heard[MESSAGE_CHUNK] = 0;
        for (int pass = 0; pass < 100; pass++, run(&company, MS(2)))
            for (int i = 0; i < 100; i++, ask.request.transfer++)
                send_many(caller, 1, ask);
        assert_true(rig_is_playing(company.rig, newcomer));
        const bool built = objects[kind].kind != BULK_PACKAGE;
        assert_between(caller->heard[MESSAGE_CHUNK], 5, built ? 5 : 13 * PACKAGE_CHUNKS_PER_TICK);
    }
    assert_int_not_equal(server->downloads.held_ticks_size, 0);
    run(&company, SECONDS(11));
    assert_int_equal(server->downloads.held_ticks_size, 0);
    part(&company);
}

static void guessers_do_not_keep_out_who_knows_the_password(void **state) {
    (void)state;
    Company company = gather("");
    rig_set_secrets(company.rig, "sesame", "open");
    end_of(company.pests[0])->address.ip = IPV4_LOOPBACK;
    Caller *caller = call(&company, company.pests[0], 0, STAGE_CHALLENGED);
    RigClient *newcomer = NULL;
    for (uint16_t serial = 1; serial <= 100; serial++, run(&company, MS(2))) {
        send_many(caller, 1,
                  (Message){.kind = MESSAGE_ADMIN, .admin = {serial, .command = "quit"}});
        if (serial == 30) newcomer = add_newcomer(&company, ELSEWHERE);
    }
    assert_int_equal(count_lines(&company, "A wrong admin secret"), 1 + 10);
    assert_true(rig_is_playing(company.rig, newcomer));
    part(&company);
}

static void friends_who_first_try_without_the_password_lock_nobody_out(void **state) {
    (void)state;
    Company company = gather("");
    rig_set_secrets(company.rig, "sesame", "open");
    for (int i = 0; i < 6; i++) // One more than the guesses that an address gets.
        rig_add_client(company.rig, "")->node.endpoint->address.ip = ELSEWHERE;
    run(&company, SECONDS(1));
    assert_int_equal(count_lines(&company, "needs a password"), 6);
    assert_gets_in(&company, ELSEWHERE, SECONDS(1));
    part(&company);
}

static void forged_and_replayed_packets_do_nothing(void **state) {
    (void)state;
    Company company = gather("");
    BadClient *bad_client = company.pests[0];
    const Encryption *players = &company.player->core->players.items->connection.session.encryption;

    Caller *impostor = call(&company, bad_client, 0, STAGE_CHALLENGED);
    Message login = caller_login(impostor);
    login.login.identity = company.player->node.identity.public_key;
    login.login.proof = encryption_prove(players, &company.player->node.identity); // Overheard.
    send_many(impostor, 1, login);
    send_many(impostor, 1, (Message){.kind = MESSAGE_JOIN});
    run(&company, MS(50));
    assert_string_equal(impostor->refusal.text, "it could not prove who it is");

    Caller *caller = call(&company, bad_client, 1, STAGE_PLAYING);
    const Encryption before = caller->session.encryption;
    for (int copy = 0; copy < 10; copy++, caller->session.encryption = before)
        send_many(caller, 1, (Message){.kind = MESSAGE_PING});
    caller->session.encryption.sent_count++;
    caller->session.encryption.send_key[0] ^= 1;
    send_many(caller, 100, (Message){.kind = MESSAGE_QUIT});
    caller->session.encryption.send_key[0] ^= 1;
    run(&company, MS(50));
    assert_int_equal(caller->heard[MESSAGE_PONG], 2);
    assert_int_equal(count_lines(&company, "damaged or forged"), 1);

    // Input names no seat, so it can move only the sender.
    const World *world = company.rig->server->world;
    const Inputs inputs = {
        (uint16_t)(world->tick + 2), 1, {{.held = test_to_input((TestInput){.move = 3})}}, 0};
    send_many(caller, 1,
              (Message){.kind = MESSAGE_INPUTS, .input_schema = test_game.input, .inputs = inputs});
    run(&company, MS(60));
    assert_int_equal(test_input(world, caller->seat)->move, 3);
    assert_int_equal(test_input(world, rig_seat(company.player))->move, 0);

    send_many(caller, 1, (Message){.kind = MESSAGE_NOT_FOUND});
    run(&company, MS(50));
    assert_string_equal(caller->refusal.text, "it sent NotFound, which only a server may");
    part(&company);
}

static void a_refusal_says_whether_it_is_a_kick_or_a_ban(void **state) {
    (void)state;
    Company company = gather("");
    const Caller *kicked = call(&company, company.pests[0], 0, STAGE_PLAYING);
    const Caller *banned = call(&company, company.pests[1], 0, STAGE_PLAYING);
    node_type(&company.rig->host, path_format("kick %u; ban %u", kicked->seat, banned->seat).text);
    run(&company, MS(100));
    assert_int_equal(kicked->refusal.reason, REFUSE_KICKED);
    assert_int_equal(banned->refusal.reason, REFUSE_BANNED);
    part(&company);
}

// The server's transport, on which each packet takes time.
typedef struct {
    Transport base;
    Node *host;
} SlowTransport;

static bool receive_slowly(Transport *transport, NetEvent *event) {
    Node *host = ((SlowTransport *)transport)->host;
    clock_spend(&host->clock.base, 100);
    return host->transport->receive(host->transport, event);
}

static void flush_nothing(Transport *transport) { (void)transport; }

static void a_backlog_is_read_between_ticks(void **state) {
    (void)state;
    Company company = gather("");
    Node *host = &company.rig->host;
    Caller *caller = call(&company, company.pests[0], 0, STAGE_PLAYING);
    SlowTransport slow = {{.receive = receive_slowly, .flush = flush_nothing}, host};
    company.rig->server->desc.transport = &slow.base;
    send_many(
        caller, 2000,
        (Message){.kind = MESSAGE_INPUTS, .input_schema = test_game.input, .inputs.count = 1});
    send_many(caller, 1, (Message){.kind = MESSAGE_PING});
    run(&company, MS(280));
    assert_int_equal(caller->heard[MESSAGE_PONG], 2);
    company.rig->server->desc.transport = host->transport;
    part(&company);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handshake_that_stops_at_any_stage_loses_its_link),
        cmocka_unit_test(one_address_cannot_take_every_link_and_its_players_are_told),
        cmocka_unit_test(an_ipv6_64_counts_as_one_address),
        cmocka_unit_test(dials_that_were_given_up_keep_nobody_out),
        cmocka_unit_test(several_addresses_cannot_take_every_link),
        cmocka_unit_test(loopback_cannot_keep_every_link),
        cmocka_unit_test(a_set_limit_for_one_address_holds_even_with_room_to_spare),
        cmocka_unit_test(key_exchanges_take_turns_and_none_is_lost),
        cmocka_unit_test(coming_and_going_is_slowed_and_so_is_its_log),
        cmocka_unit_test(toggling_spectating_is_slowed_and_wipes_no_score),
        cmocka_unit_test(floods_of_requests_get_few_answers),
        cmocka_unit_test(floods_of_wants_hold_little_and_starve_nobody),
        cmocka_unit_test(guessers_do_not_keep_out_who_knows_the_password),
        cmocka_unit_test(friends_who_first_try_without_the_password_lock_nobody_out),
        cmocka_unit_test(forged_and_replayed_packets_do_nothing),
        cmocka_unit_test(a_refusal_says_whether_it_is_a_kick_or_a_ban),
        cmocka_unit_test(a_backlog_is_read_between_ticks),
        cmocka_unit_test(one_address_cannot_keep_others_from_the_seats_or_the_places),
        cmocka_unit_test(players_who_made_way_do_not_block_their_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
