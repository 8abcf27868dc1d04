// Who keeps a seat and a score through stalls, quitting, travel and a full server.
#include "protocol/tick_codec.h"
#include "tests/game/state.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static Player *server_player(const Rig *rig, uint16_t seat) {
    return &rig->server->world->players[seat];
}

// The test gives the score on both ends between the same two checks of the hash, so they agree.
static int32_t earn_score(Rig *rig, RigClient *client) {
    enum { SCORE = 30 };
    rig_run(rig, SECONDS(1));
    World *here = rig->server->world, *there = client->core->game->replica.world;
    while (here->tick % CHECK_INTERVAL_TICKS != 1)
        rig_run(rig, MS(1));
    here->players[rig_seat(client)].standing.score = SCORE;
    for (const uint32_t tick = here->tick; there->tick < tick;)
        rig_run(rig, MS(1));
    there->players[rig_seat(client)].standing.score = SCORE;
    rig_run(rig, SECONDS(2));
    return server_player(rig, rig_seat(client))->standing.score;
}

static void assert_back(Rig *rig, RigClient *client, uint16_t seat, int32_t score) {
    assert_true(rig_agrees(rig, client));
    assert_int_equal(rig_seat(client), seat);
    assert_int_equal(server_player(rig, seat)->standing.score, score);
    assert_int_equal(events_count(node_events(&client->node), "failed"), 0);
    assert_int_equal(events_count(client->node.events, "desync"), 0);
}

static void a_stopped_process_is_back_within_the_target(void **state) {
    (void)state;
    const struct {
        const char *settings;
        int64_t target_us;
    } links[] = {{"", MS(800)}, {"client.net_sim=delay=50ms", MS(1200)}};
    const int freezes_s[] = {2, 5, 10, 45, 120, 30 * 60};
    for (size_t link = 0; link < COUNT_OF(links); link++) {
        Rig *rig = rig_create(link, "server.bots=1");
        RigClient *client = rig_join(rig, links[link].settings);
        const uint16_t seat = rig_seat(client), serial = server_player(rig, seat)->serial;
        const int32_t score = earn_score(rig, client);
        for (size_t i = 0; i < COUNT_OF(freezes_s); i++) {
            node_freeze(&client->node, SECONDS(freezes_s[i]));
            rig_run(rig, SECONDS(freezes_s[i]) - 1);
            assert_between(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(5)), 0,
                           freezes_s[i] <= 5 ? MS(600) : links[link].target_us);
            const json_t *report = events_last(client->node.events, "catch_up");
            assert_string_equal(field_text(report, "method"),
                                freezes_s[i] > 60 ? "skip" : "fast-forward");
            assert_between(field_integer(report, "behind_ticks") - freezes_s[i] * 60, -2, 45);
            assert_back(rig, client, seat, score);
        }
        assert_int_equal(server_player(rig, seat)->serial, serial);
        assert_int_equal(events_count(node_events(&rig->host), "player bot=false change=joined"),
                         1);
        assert_int_equal(rig->server->late_ticks, 0);
        rig_destroy(rig);
    }
}

static void a_dead_link_is_noticed_when_it_returns(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "server.bots=1");
    RigClient *client = rig_join(rig, "");
    const uint16_t seat = rig_seat(client);
    const int32_t score = earn_score(rig, client);
    const int outages_ms[] = {400, 1100, 5000, 20130, 100070, 30 * 60000};
    for (size_t i = 0; i < COUNT_OF(outages_ms); i++) {
        node_cut(&client->node, MS(outages_ms[i]));
        rig_run(rig, MS(outages_ms[i]));
        assert_between(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(5)), 0, MS(800));
        assert_back(rig, client, seat, score);
    }
    rig_destroy(rig);
}

static void a_new_address_keeps_the_seat(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "server.bots=1");
    RigClient *client = rig_join(rig, "client.net_sim=delay=20ms");
    const uint16_t seat = rig_seat(client);
    const int32_t score = earn_score(rig, client);
    endpoint_change_address(client->node.endpoint);
    assert_between(rig_run_until_event(rig, &client->node, "joined resumed=true", SECONDS(5)),
                   SECONDS(1), MS(1500));
    assert_back(rig, client, seat, score);
    assert_int_equal(rig_count_people(rig), 1);
    rig_destroy(rig);
}

static void a_restarted_client_has_its_seat_and_a_stranger_does_not(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "server.max_players=2");
    RigClient *ann = rig_join(rig, "client.name=ann");
    rig_join(rig, "client.name=bob");
    const uint16_t seat = rig_seat(ann);
    const int32_t score = earn_score(rig, ann);
    rig_kill_client(ann);
    rig_run(rig, SECONDS(5));

    RigClient *stranger = rig_add_client(rig, "client.name=ann client.headless=on");
    rig_run(rig, SECONDS(1));
    assert_non_null(strstr(node_output(&stranger->node), "the server is full"));
    assert_false(client_running(stranger->core));
    assert_false(rig_quit_client(stranger));

    node_set(&ann->node, "client.name=anne");
    rig_start_client(rig, ann);
    assert_between(rig_run_until_event(rig, &ann->node, "joined resumed=true", SECONDS(1)), 0,
                   MS(150));
    assert_back(rig, ann, seat, score);
    assert_string_equal(server_player(rig, seat)->name, "anne");
    assert_int_equal(rig_count_people(rig), 2);
    rig_destroy(rig);
}

static void a_second_copy_of_a_player_replaces_the_first_for_good(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "");
    RigClient *first = rig_join(rig, ""), *second = rig_add_client(rig, "");
    second->node.identity = first->node.identity;
    rig_run(rig, SECONDS(5));
    assert_non_null(strstr(node_output(&first->node), "joined from another program"));
    assert_int_equal(first->picture.screen, SCREEN_FAILED);
    assert_true(rig_agrees(rig, second));
    assert_int_equal(rig_count_people(rig), 1);
    rig_destroy(rig);
}

static void quitting_and_disconnecting_free_the_seat_at_once(void **state) {
    (void)state;
    Rig *rig = rig_create(7, "");
    RigClient *quitter = rig_join(rig, "client.net_sim=loss=20%"), *leaver = rig_join(rig, "");
    assert_true(rig_quit_client(quitter));
    node_type(&leaver->node, "disconnect");
    rig_run(rig, MS(50));
    assert_int_equal(rig_count_people(rig), 0);

    node_type(&leaver->node, "reconnect");
    assert_between(rig_run_until_event(rig, &leaver->node, "joined resumed=false", SECONDS(1)), 0,
                   MS(200));
    node_type(&leaver->node, "reconnect");
    assert_between(rig_run_until_event(rig, &leaver->node, "joined resumed=true", SECONDS(1)), 0,
                   MS(200));
    assert_int_equal(rig_count_people(rig), 1);
    rig_destroy(rig);
}

static void leaving_on_a_link_that_has_gone_quiet_still_frees_the_seat(void **state) {
    (void)state;
    Rig *rig = rig_create(15, "");
    RigClient *client = rig_join(rig, "client.net_sim=delay=40ms");
    endpoint_change_address(client->node.endpoint);
    node_type(&client->node, "wait 400ms; disconnect");
    assert_between(rig_run_until_event(rig, &rig->host, "player change=left", SECONDS(2)), MS(400),
                   MS(900));
    rig_destroy(rig);
}

static void a_link_that_was_dead_for_long_is_replaced_before_it_times_out(void **state) {
    (void)state;
    Rig *rig = rig_create(16, "");
    RigClient *client = rig_join(rig, "");
    node_cut(&client->node, SECONDS(10));
    assert_between(rig_run_until_event(rig, &client->node, "joined resumed=true", SECONDS(12)),
                   SECONDS(10), MS(10800));
    assert_non_null(strstr(node_output(&client->node), "No word from"));
    rig_destroy(rig);
}

static void a_silent_player_goes_neutral_then_away(void **state) {
    (void)state;
    Rig *rig = rig_create(8, "");
    RigClient *client = rig_join(rig, "");
    const Player *player = server_player(rig, rig_seat(client));
    *as_test_input(&client->window.first.held) = (TestInput){.move = 1, .fire = true};
    rig_run(rig, MS(500));
    assert_true(
        test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))->move ==
            1 &&
        test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))->fire);

    node_freeze(&client->node, SECONDS(5));
    rig_run(rig, MS(250));
    assert_true(
        test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))->move ==
            0 &&
        !test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))->fire);
    rig_run(rig, MS(2600));
    assert_false(player->away);
    rig_run(rig, MS(200));
    assert_true(player->away);

    // Let go of meanwhile, and tapped.
    client->window = (PlatformInput){
        .focused = true, .first.presses = test_to_input((TestInput){.fire = true, .dash = true})};
    for (int tick = 0; tick < 4 * TICKS_PER_SECOND; tick++) {
        rig_run(rig, TICK_US);
        assert_true(
            test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))
                    ->move == 0 &&
            !test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))
                 ->fire &&
            !test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))
                 ->dash);
    }
    assert_false(player->away);
    rig_destroy(rig);
}

static void a_stall_that_is_seen_coming_lets_go_at_once(void **state) {
    (void)state;
    Rig *rig = rig_create(9, "");
    RigClient *client = rig_join(rig, "client.stall_on=focus");
    const Player *player = server_player(rig, rig_seat(client));
    *as_test_input(&client->window.first.held) = (TestInput){.move = 1, .fire = true};
    rig_run(rig, SECONDS(2));
    client->window.focused = false;
    rig_run(rig, 4 * TICK_US);
    assert_true(
        test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))->move ==
            0 &&
        !test_input(rig->server->world, (uint16_t)(player - rig->server->world->players))->fire);
    rig_destroy(rig);
}

static void a_seat_long_away_may_go_to_a_newcomer_but_not_its_score(void **state) {
    (void)state;
    Rig *rig = rig_create(10, "server.max_players=1");
    RigClient *owner = rig_join(rig, "client.name=owner");
    const int32_t score = earn_score(rig, owner);
    node_freeze(&owner->node, SECONDS(130));
    rig_run(rig, SECONDS(120));
    RigClient *newcomer = rig_add_client(rig, "client.name=newcomer");
    rig_run(rig, SECONDS(5));
    assert_int_equal(events_count(node_events(&newcomer->node), "failed"), 1);
    node_type(&newcomer->node, "reconnect");
    rig_run(rig, SECONDS(8));
    assert_true(rig_is_playing(rig, newcomer));
    assert_int_equal(server_player(rig, 0)->standing.score, 0);

    assert_int_equal(rig_seat(owner), NO_SEAT);
    assert_int_equal(owner->picture.screen, SCREEN_NONE);
    assert_between((int64_t)owner->picture.tick - rig->server->world->tick, -2, 4);
    assert_text_contains(owner->picture.notice, "went to someone else while you were away");
    rig_run(rig, SECONDS(10));
    assert_text_contains(owner->picture.notice, "went to someone else while you were away");
    assert_text_contains(node_output(&owner->node), "owner: Your seat went to someone else");
    assert_int_equal(events_count(node_events(&owner->node), "waiting reason=seat_taken"), 1);

    rig_quit_client(newcomer);
    assert_between(rig_run_until_event(rig, &owner->node, "joined resumed=true", SECONDS(1)), 0,
                   MS(350));
    assert_back(rig, owner, 0, score);
    assert_string_equal(owner->picture.notice, "");
    rig_destroy(rig);
}

static void past_the_hold_the_robot_goes_and_the_score_stays(void **state) {
    (void)state;
    Rig *rig = rig_create(11, "server.seat_hold=10s");
    RigClient *client = rig_join(rig, "");
    const int32_t score = earn_score(rig, client);
    node_type(&client->node, "stall 15s");
    rig_run(rig, SECONDS(11));
    assert_int_equal(rig_count_people(rig), 0);
    assert_between(rig_run_until_playing(rig, client, SECONDS(6)), SECONDS(4), SECONDS(5));
    assert_back(rig, client, 0, score);
    rig_destroy(rig);
}

static void bots_give_their_seats_up_and_take_them_back(void **state) {
    (void)state;
    Rig *rig = rig_create(12, "server.max_players=2 server.bots=2");
    RigClient *client = rig_join(rig, "");
    const uint16_t seat = rig_seat(client);
    assert_true(server_player(rig, !seat)->bot);
    rig_quit_client(client);
    rig_run(rig, MS(50));
    assert_true(server_player(rig, seat)->present && server_player(rig, seat)->bot);
    node_type(&rig->host, "bots 0");
    rig_run(rig, MS(50));
    const uint32_t tick = rig->server->world->tick;
    rig_run(rig, SECONDS(10));
    assert_int_equal(rig->server->world->tick, tick); // An empty server sleeps.
    rig_destroy(rig);
}

static void a_stalled_server_runs_one_second_and_keeps_its_players(void **state) {
    (void)state;
    Rig *rig = rig_create(13, "server.bots=2");
    rig_join(rig, "client.bot=on");
    rig_join(rig, "client.bot=on client.net_sim=delay=60ms,jitter=10ms");
    const int stalls_ms[] = {300, 900, 3000, 40000};
    for (size_t i = 0; i < COUNT_OF(stalls_ms); i++) {
        const uint32_t tick = rig->server->world->tick;
        node_freeze(&rig->host, MS(stalls_ms[i]));
        rig_run(rig, MS(stalls_ms[i] + 2000));
        assert_between(rig->server->world->tick - tick - 120, MIN(stalls_ms[i], 1000) * 0.06 - 1,
                       MIN(stalls_ms[i], 1000) * 0.06 + 1);
        for (size_t c = 0; c < rig->client_count; c++) {
            RigClient *client = rig->clients[c];
            assert_true(rig_is_playing(rig, client) && rig_agrees(rig, client));
            const int64_t lead =
                client->core->players.items->inputs.clock.tick - (int64_t)rig->server->world->tick;
            assert_between(lead, 0, 12);
        }
    }
    assert_non_null(strstr(node_output(&rig->host), "drops 39.0"));
    assert_int_equal(events_count(node_events(&rig->host), "player change=left"), 0);
    assert_int_equal(events_count(rig->host.events, "player change=away"), 0);
    rig_destroy(rig);
}

static void a_restarted_server_is_joined_afresh(void **state) {
    (void)state;
    Rig *rig = rig_create(14, "server.bots=2");
    RigClient *client = rig_join(rig, "client.bot=on");
    rig_run(rig, SECONDS(20));
    rig_kill_server(rig);
    rig_run(rig, SECONDS(30));
    rig_start_server(rig);
    assert_between(rig_run_until_event(rig, &client->node, "joined resumed=false", SECONDS(2)), 0,
                   MS(400));
    assert_true(rig_agrees(rig, client));
    assert_int_equal(events_count(client->node.events, "desync"), 0);
    rig_destroy(rig);
}

static void a_bot_cannot_take_over_in_a_game_without_bots(void **state) {
    (void)state;
    Rig *rig = rig_create(14, "");
    RigClient *client = rig_join(rig, "");
    Game without_bots = *rig->game;
    without_bots.bots = (GameBots){0};
    World *world = client->core->game->replica.world;
    world->game = &without_bots;
    Error error;
    assert_false(console_execute(&client->node.console, "set client.bot on", NULL, NULL, &error));
    assert_text_contains(error.text, "has no bots");
    assert_false(client->node.settings.client.bot);
    assert_true(console_execute(&client->node.console, "set client.bot off", NULL, NULL, &error));
    world->game = rig->game;
    assert_true(console_execute(&client->node.console, "set client.bot on", NULL, NULL, &error));
    rig_destroy(rig);
}

// On the server only; the client's world is repaired from it.
static void add_score(Rig *rig, const RigClient *client, int32_t points) {
    const Server *server = rig_is_far(client) ? rig->far_server : rig->server;
    server->world->players[rig_seat(client)].standing.score += points;
    rig_run(rig, SECONDS(3));
}

// Types `commands` on the client, and returns the standing that it then plays with.
static Standing standing_after(Rig *rig, RigClient *client, const char *commands) {
    node_type(&client->node, commands);
    rig_run(rig, SECONDS(3));
    assert_true(rig_is_playing(rig, client));
    const Server *server = rig_is_far(client) ? rig->far_server : rig->server;
    return server->world->players[rig_seat(client)].standing;
}

static void a_score_is_kept_however_its_owner_leaves(void **state) {
    (void)state;
    Rig *rig = rig_create(17, "");
    rig_start_far_server(rig, "");
    RigClient *ann = rig_join(rig, "client.name=ann");
    add_score(rig, ann, 770);
    assert_int_equal(standing_after(rig, ann, "disconnect; wait 1s; reconnect").score, 770);
    assert_true(field_flag(events_last(node_events(&ann->node), "joined"), "resumed"));

    assert_int_equal(standing_after(rig, ann, "open tickwarp://far").score, 0);
    assert_int_equal(standing_after(rig, ann, "open tickwarp://near").score, 770);

    assert_true(rig_quit_client(ann)); // As `quit`, a closed window and SIGHUP do.
    RigClient *bob = rig_join(rig, "");
    assert_int_equal(rig_seat(bob), 0);
    assert_int_equal(server_player(rig, 0)->standing.score, 0);
    rig_start_client(rig, ann);
    assert_int_equal(standing_after(rig, ann, "").score, 770);

    const char *const removals[] = {"kick ann", "ban ann; unban ann"};
    for (size_t i = 0; i < COUNT_OF(removals); i++) {
        node_type(&rig->host, removals[i]);
        rig_run(rig, SECONDS(1));
        assert_int_equal(rig_count_people(rig), 1);
        assert_int_equal(standing_after(rig, ann, "reconnect").score, 770);
    }

    node_type(&ann->node, "disconnect");
    node_type(&rig->host, "wait 100ms; seamlesstravel second");
    rig_run(rig, SECONDS(3));
    const Standing next_match = standing_after(rig, ann, "reconnect");
    assert_int_equal(next_match.score, 0);
    assert_int_equal(next_match.earlier_score, 770);
    rig_destroy(rig);
}

static void a_score_that_returns_on_the_tick_of_a_swap_is_not_the_new_matchs(void **state) {
    (void)state;
    Rig *rig = rig_create(17, "");
    RigClient *ann = rig_join(rig, "client.name=ann");
    add_score(rig, ann, 770);
    assert_true(rig_quit_client(ann));
    node_type(&rig->host, "servertravel second");
    Server *server = rig->server;
    while (!travel_swap_is_due(&server->travel, server->world))
        rig_run(rig, MS(1));
    const uint16_t seat =
        seats_claim(&server->seats, &ann->node.identity.public_key, "ann", NULL, &(Arrival){0});
    rig_run(rig, MS(100));
    assert_string_equal(server->world->level->name, "second");
    assert_int_equal(server_player(rig, seat)->standing.score, 0);
    assert_int_equal(server_player(rig, seat)->standing.earlier_score, 770);
    rig_destroy(rig);
}

static void a_kept_score_opens_neither_a_locked_nor_a_full_server(void **state) {
    const Path password = scratch_write(*state, "password", "sesame");
    Rig *rig = rig_create(
        18, path_format("server.max_players=1 run.password_file=%s", password.text).text);
    RigClient *ann = rig_join(rig, "url=tickwarp://near?password=sesame");
    add_score(rig, ann, 30);
    node_type(&ann->node, "disconnect; open absolute tickwarp://near?password=wrong");
    rig_run(rig, SECONDS(1));
    assert_text_contains(node_output(&ann->node), "wrong password");

    RigClient *bob = rig_join(rig, "url=tickwarp://near?password=sesame");
    node_type(&ann->node, "open absolute tickwarp://near?password=sesame");
    rig_run(rig, SECONDS(1));
    assert_text_contains(node_output(&ann->node), "the server is full");
    rig_quit_client(bob);
    assert_int_equal(standing_after(rig, ann, "reconnect").score, 30);
    rig_destroy(rig);
}

static Rig *create_linked_servers(uint64_t seed, const char *data_folder) {
    Rig *rig = rig_create_storing(seed, "", data_folder);
    rig->far_host.identity = rig->host.identity; // A server trusts its own key.
    rig_start_far_server(rig, "");
    return rig;
}

static void travel_never_counts_a_point_twice(void **state) {
    (void)state;
    Rig *rig = create_linked_servers(19, "");
    RigClient *ann = rig_join(rig, "");
    add_score(rig, ann, 100);
    for (int32_t score = 100; score < 160; score += 20) {
        assert_int_equal(standing_after(rig, ann, "open tickwarp://far").score, score);
        add_score(rig, ann, 30);
        assert_int_equal(standing_after(rig, ann, "open tickwarp://near").score, score + 30);
        add_score(rig, ann, -10);
    }

    // She returns without a ticket, so for a while both servers have her first 160 points.
    assert_int_equal(standing_after(rig, ann, "open tickwarp://far").score, 160);
    add_score(rig, ann, 5);
    assert_int_equal(standing_after(rig, ann, "disconnect; open tickwarp://near").score, 160);
    add_score(rig, ann, 7);
    assert_int_equal(standing_after(rig, ann, "open tickwarp://far").score, 172);

    node_type(&rig->host, "seamlesstravel second"); // The match that she left ends meanwhile.
    rig_run(rig, SECONDS(2));
    const Standing back = standing_after(rig, ann, "open tickwarp://near");
    assert_int_equal(back.score + back.earlier_score, 172);
    rig_destroy(rig);
}

static void a_ticket_does_not_erase_a_score_that_was_left_behind(void **state) {
    (void)state;
    Rig *rig = create_linked_servers(20, "");
    RigClient *ann = rig_join(rig, "");
    add_score(rig, ann, 100);
    assert_int_equal(standing_after(rig, ann, "disconnect; open tickwarp://far").score, 0);
    add_score(rig, ann, 20);
    assert_int_equal(standing_after(rig, ann, "open tickwarp://near").score, 120);

    // A spectator has no seat for the ticket's score to go to.
    assert_int_equal(standing_after(rig, ann, "open tickwarp://far").score, 120);
    add_score(rig, ann, 3);
    node_type(&ann->node, "open tickwarp://near");
    for (int i = 0;
         i < 100000 && !(ann->core->travel && ann->core->travel->state == CLIENT_TRAVEL_TICKETING);
         i++)
        rig_run(rig, 10);
    node_set(&ann->node, "client.spectate=on");
    node_type(&ann->node, "wait 1s; disconnect");
    rig_run(rig, SECONDS(2));
    assert_int_equal(events_count(node_events(&rig->host), "player change=joined"), 2);
    assert_int_equal(standing_after(rig, ann, "join; reconnect").score, 123);
    rig_destroy(rig);
}

static void a_save_does_not_double_a_score_that_travelled(void **state) {
    Rig *rig = create_linked_servers(21, scratch_path(*state, "data").text);
    RigClient *ann = rig_join(rig, "");
    add_score(rig, ann, 100);
    assert_int_equal(standing_after(rig, ann, "open tickwarp://far").score, 100);
    rig_stop_server(rig, true);
    node_set(&rig->host, "server.resume=on");
    rig_start_server(rig);
    assert_true(seats_know(&rig->server->seats, &ann->node.identity.public_key));
    assert_int_equal(standing_after(rig, ann, "open tickwarp://near").score, 100);
    rig_destroy(rig);
}

static RigClient *add_client_at(Rig *rig, Ip ip, const char *settings) {
    RigClient *client = rig_add_client(rig, settings);
    client->node.endpoint->address.ip = ip;
    rig_run(rig, SECONDS(1));
    return client;
}

static void friends_behind_one_router_fill_a_server_until_others_want_in(void **state) {
    (void)state;
    enum { SEATS = 8, SHARE = 4 };
    Ip household; // Each of its players has another address of one /64.
    assert_true(ip_parse("2001:db8::", &household));
    Rig *rig = rig_create(22, "");
    RigClient *friends[SEATS], *others[SHARE];
    for (size_t i = 0; i < SEATS; i++) {
        {
            friends[i] = add_client_at(rig, household, "");
            household.bytes[8]++;
        }
        assert_true(rig_is_playing(rig, friends[i]));
    }
    assert_text_contains(node_output(&add_client_at(rig, household, "")->node),
                         "the server is full");
    add_score(rig, friends[SEATS - 1], 40);
    node_type(&friends[0]->node, "reconnect"); // This does not make them the last to have come.
    node_type(&friends[1]->node, "stall 20s");
    rig_run(rig, SECONDS(4));

    // The absent make way first, and then the last to have come.
    const size_t displaced[SHARE] = {1, 7, 6, 5};
    for (size_t i = 0; i < SHARE; i++) {
        others[i] = add_client_at(rig, IPV4(198, 51, 100, 1), "");
        assert_true(rig_is_playing(rig, others[i]));
        assert_int_equal(rig_seat(others[i]), displaced[i]);
    }
    assert_text_contains(node_output(&add_client_at(rig, IPV4(198, 51, 100, 2), "")->node),
                         "is full");
    rig_run(rig, SECONDS(20));
    assert_int_equal(events_count(node_events(&rig->host), "player change=left"), SHARE);
    for (size_t i = 0; i < SHARE; i++)
        assert_text_contains(friends[displaced[i]]->picture.notice, "your address had over half");

    for (size_t i = 0; i < SHARE; i++)
        rig_quit_client(others[i]);
    assert_int_equal(standing_after(rig, friends[SEATS - 1], "").score, 40);
    assert_int_equal(rig_count_people(rig), SEATS);
    rig_destroy(rig);
}

static void a_spectator_whose_place_was_taken_is_told_and_waits(void **state) {
    (void)state;
    Rig *rig = rig_create(23, "server.max_spectators=1 server.bots=1");
    RigClient *first = rig_add_client(rig, "client.spectate=on client.headless=on");
    rig_run(rig, SECONDS(1));
    node_freeze(&first->node, SECONDS(40));
    rig_run(rig, SECONDS(35));
    RigClient *second = rig_add_client(rig, "client.spectate=on");
    rig_run(rig, SECONDS(15));
    assert_string_equal(second->picture.notice, "");
    assert_true(client_running(first->core));
    assert_text_contains(first->picture.notice, "Others have taken all the spectators' places");
    assert_int_equal(events_count(node_events(&first->node), "waiting reason=place_taken"), 1);
    assert_int_equal(rig_count_people(rig), 0); // A spectator is not put in a free seat instead.

    rig_quit_client(second);
    rig_run(rig, SECONDS(1));
    assert_string_equal(first->picture.notice, "");
    assert_true(rig_quit_client(first));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_process_is_back_within_the_target),
        cmocka_unit_test(a_dead_link_is_noticed_when_it_returns),
        cmocka_unit_test(a_new_address_keeps_the_seat),
        cmocka_unit_test(a_restarted_client_has_its_seat_and_a_stranger_does_not),
        cmocka_unit_test(a_second_copy_of_a_player_replaces_the_first_for_good),
        cmocka_unit_test(quitting_and_disconnecting_free_the_seat_at_once),
        cmocka_unit_test(leaving_on_a_link_that_has_gone_quiet_still_frees_the_seat),
        cmocka_unit_test(a_link_that_was_dead_for_long_is_replaced_before_it_times_out),
        cmocka_unit_test(a_silent_player_goes_neutral_then_away),
        cmocka_unit_test(a_stall_that_is_seen_coming_lets_go_at_once),
        cmocka_unit_test(a_seat_long_away_may_go_to_a_newcomer_but_not_its_score),
        cmocka_unit_test(past_the_hold_the_robot_goes_and_the_score_stays),
        cmocka_unit_test(bots_give_their_seats_up_and_take_them_back),
        cmocka_unit_test(a_stalled_server_runs_one_second_and_keeps_its_players),
        cmocka_unit_test(a_restarted_server_is_joined_afresh),
        cmocka_unit_test(a_bot_cannot_take_over_in_a_game_without_bots),
        cmocka_unit_test(a_score_is_kept_however_its_owner_leaves),
        cmocka_unit_test(a_score_that_returns_on_the_tick_of_a_swap_is_not_the_new_matchs),
        cmocka_unit_test(travel_never_counts_a_point_twice),
        cmocka_unit_test(a_ticket_does_not_erase_a_score_that_was_left_behind),
        cmocka_unit_test(friends_behind_one_router_fill_a_server_until_others_want_in),
        cmocka_unit_test(a_spectator_whose_place_was_taken_is_told_and_waits),
        SCRATCH_TEST(a_kept_score_opens_neither_a_locked_nor_a_full_server),
        SCRATCH_TEST(a_save_does_not_double_a_score_that_travelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
