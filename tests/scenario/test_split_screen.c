// A second local player, and how soon either sees their own input.
#include "shared/geometry/fixed.h"
#include "tests/game/state.h"
#include "tests/support/reaction.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static uint16_t second_seat(const RigClient *client) {
    return local_player_seat(&client->core->players.items[1], client_world(client->core));
}

static RigClient *join_two(Rig *rig, const char *settings) {
    RigClient *client = rig_join(rig, path_format("client.name=ann %s", settings).text);
    node_type(&client->node, "addplayer");
    assert_between(rig_run_until_event(rig, &client->node, "joined", SECONDS(5)), 0, SECONDS(5));
    rig_run(rig, SECONDS(1));
    return client;
}

// Each aims their own way, and the server must hear both.
static void assert_both_play(Rig *rig, RigClient *client) {
    assert_true(rig_agrees(rig, client));
    as_test_input(&client->window.first.held)->aim =
        (uint16_t)(random_next(&rig->random) % HALF_TURN);
    as_test_input(&client->window.second.held)->aim =
        (uint16_t)(as_test_input(&client->window.first.held)->aim + HALF_TURN);
    rig_run(rig, SECONDS(1));
    const World *world = (rig_is_far(client) ? rig->far_server : rig->server)->world;
    assert_true(client->picture.split && second_seat(client) != NO_SEAT);
    const Player *second = &world->players[second_seat(client)];
    assert_string_equal(second->name, "ann-2");
    assert_false(second->away);
    assert_int_equal(test_input(world, second_seat(client))->aim,
                     as_test_input(&client->window.second.held)->aim);
    assert_int_equal(test_input(world, rig_seat(client))->aim,
                     as_test_input(&client->window.first.held)->aim);
}

static void own_input_shows_on_the_next_frame(void **state) {
    (void)state;
    const char *const links[] = {"delay=0", "delay=50ms", "delay=150ms"};
    const int frame_rates[] = {60, 144};
    for (size_t link = 0; link < COUNT_OF(links); link++) {
        for (size_t rate = 0; rate < COUNT_OF(frame_rates); rate++) {
            Rig *rig = rig_create(1, "url=hub");
            RigClient *client = join_two(rig, path_format("client.net_sim=%s client.max_fps=%d",
                                                          links[link], frame_rates[rate])
                                                  .text);
            for (uint8_t viewport = 0; viewport < (uint8_t)VIEWPORTS_MAX; viewport++)
                assert_int_equal(reaction_worst_frames(rig, client, viewport), 1);
            rig_destroy(rig);
        }
    }
}

static void a_tap_between_ticks_plays_at_once_and_only_once(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "url=hub");
    RigClient *client = join_two(rig, "client.net_sim=delay=50ms client.max_fps=144");
    const Picture *picture = &client->picture;
    for (int round = 0; round < 12; round++) {
        const uint32_t events_before = picture->event_count, frames_before = picture->frame_count;
        as_test_input(&client->window.first.presses)->dash =
            as_test_input(&client->window.second.presses)->dash = true;
        while (picture->frame_count == frames_before)
            rig_run(rig, MS(1));
        assert_int_equal(picture->event_count - events_before, 2);
        rig_run(rig, SECONDS(3) + MS(3));
        assert_int_equal(picture->event_count - events_before, 2);
    }
    rig_destroy(rig);
}

static void closing_frees_the_seat_at_once_and_the_last_exits(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    RigClient *client = join_two(rig, "");
    node_type(&client->node, "addplayer");
    assert_both_play(rig, client);
    assert_non_null(strstr(node_output(&client->node), "two are playing already"));
    assert_int_equal(rig_count_people(rig), 2);

    node_type(&client->node, "removeplayer");
    rig_run(rig, MS(100));
    assert_int_equal(rig_count_people(rig), 1);
    assert_false(client->picture.split);

    // Also while still joining, and then straight back.
    node_type(&client->node, "addplayer; wait 20ms; removeplayer; addplayer");
    rig_run(rig, SECONDS(2));
    assert_both_play(rig, client);
    assert_int_equal(rig_count_people(rig), 2);

    node_type(&client->node, "removeplayer; removeplayer");
    rig_run(rig, MS(100));
    assert_false(client_running(client->core));
    assert_true(rig_quit_client(client));
    rig_run(rig, MS(50));
    assert_int_equal(rig_count_people(rig), 0);
    rig_destroy(rig);
}

static void both_keep_their_seats_through_stalls_and_map_changes(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "server.bots=2");
    RigClient *client = join_two(rig, "client.net_sim=delay=30ms,loss=3%");
    const uint16_t seat = second_seat(client);
    const char *const changes[] = {"seamlesstravel second", "servertravel third",
                                   "preparemapchange first; wait 1s; commitmapchange"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        node_type(&rig->host, changes[i]);
        rig_run(rig, SECONDS(10));
        assert_int_equal(events_count(node_events(&client->node), "map"), i + 2);
        assert_both_play(rig, client);
    }
    node_type(&client->node, "stall 5s");
    rig_run(rig, SECONDS(7));
    assert_both_play(rig, client);
    node_freeze(&client->node, SECONDS(90));
    rig_run(rig, SECONDS(94));
    assert_both_play(rig, client);
    assert_int_equal(second_seat(client), seat);
    assert_int_equal(events_count(node_events(&rig->host), "player change=left"), 0);
    rig_destroy(rig);
}

static void the_second_follows_through_client_travel_with_their_score(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "url=hub");
    rig_start_far_server(rig, path_format("url=annex server.trust=%s",
                                          public_key_text(&rig->host.identity.public_key).text)
                                  .text);
    rig_kill_server(rig);
    node_set(&rig->host, path_format("server.trust=%s",
                                     public_key_text(&rig->far_host.identity.public_key).text)
                             .text);
    rig_start_server(rig);
    RigClient *client = join_two(rig, "client.net_sim=delay=30ms");
    rig->server->world->players[second_seat(client)].standing.score = 250;
    rig_run(rig, SECONDS(2));

    node_type(&rig->host, "clienttravel ann-2 tickwarp://far");
    rig_run(rig, SECONDS(2));
    assert_false(rig_is_far(client));
    assert_non_null(strstr(client->picture.notice, "first player leads"));

    node_type(&rig->host, "clienttravel ann tickwarp://far#hub");
    rig_run(rig, SECONDS(3));
    assert_true(rig_is_far(client));
    assert_both_play(rig, client);
    assert_int_equal(rig->far_server->world->players[second_seat(client)].standing.score, 250);
    assert_int_equal(rig->far_server->world->players[rig_seat(client)].standing.score, 0);
    assert_int_equal(rig_count_people(rig), 0);
    rig_destroy(rig);
}

static void a_second_player_who_leaves_comes_back_to_their_score(void **state) {
    (void)state;
    Rig *rig = rig_create(9, "");
    RigClient *client = join_two(rig, "");
    rig->server->world->players[second_seat(client)].standing.score = 250;
    node_type(&client->node, "wait 3s; removeplayer; wait 1s; addplayer");
    rig_run(rig, SECONDS(6));
    assert_int_equal(events_count(node_events(&rig->host), "player change=left"), 1);
    assert_int_equal(rig->server->world->players[second_seat(client)].standing.score, 250);
    rig_destroy(rig);
}

static void a_kicked_second_player_loses_only_their_own_viewport(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "");
    RigClient *client = join_two(rig, "");
    node_type(&rig->host, "kick ann-2");
    rig_run(rig, MS(200));
    assert_false(client->picture.split);
    assert_non_null(strstr(client->picture.notice, "ann-2 is out"));
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void a_restarted_client_has_the_same_second_player(void **state) {
    (void)state;
    Scratch scratch = scratch_create();
    Rig *rig = rig_create(7, "");
    RigClient *client = rig_add_client(rig, "client.name=ann");
    rig_kill_client(client);
    client->data_folder = scratch.folder;
    for (int run = 0; run < 2; run++) {
        rig_start_client(rig, client);
        node_type(&client->node, "addplayer");
        rig_run(rig, SECONDS(3));
        assert_both_play(rig, client);
        assert_int_equal(rig_count_people(rig), 2);
        rig_kill_client(client);
    }
    rig_destroy(rig);
    scratch_destroy(&scratch);
}

static void both_return_to_a_restarted_server_and_leave_no_link_behind(void **state) {
    (void)state;
    Rig *rig = rig_create(8, "");
    RigClient *client = join_two(rig, "");
    rig_stop_server(rig, true);
    rig_run(rig, SECONDS(2));
    rig_start_server(rig);
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig->server->peers.count, 2);
    assert_both_play(rig, client);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_input_shows_on_the_next_frame),
        cmocka_unit_test(a_tap_between_ticks_plays_at_once_and_only_once),
        cmocka_unit_test(closing_frees_the_seat_at_once_and_the_last_exits),
        cmocka_unit_test(both_keep_their_seats_through_stalls_and_map_changes),
        cmocka_unit_test(the_second_follows_through_client_travel_with_their_score),
        cmocka_unit_test(a_kicked_second_player_loses_only_their_own_viewport),
        cmocka_unit_test(a_restarted_client_has_the_same_second_player),
        cmocka_unit_test(both_return_to_a_restarted_server_and_leave_no_link_behind),
        cmocka_unit_test(a_second_player_who_leaves_comes_back_to_their_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
