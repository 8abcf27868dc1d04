// Names with several addresses, servers that move, and joins that get nowhere.
#include "tests/support/assert_text.h"
#include "tests/support/rig.h"
#include "tests/support/testing.h"

static void every_address_of_a_name_is_tried_in_turn(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    virtual_net_move(&rig->net, NEAR_PORT);
    RigClient *ann = rig_add_client(rig, "");
    ann->locator.dead_count = ADDRESSES_MAX - 1;
    assert_between(rig_run_until_event(rig, &ann->node, "handshake", SECONDS(5)),
                   (ADDRESSES_MAX - 1) * DIAL_INTERVAL_US, (ADDRESSES_MAX + 1) * DIAL_INTERVAL_US);
    assert_true(rig_agrees(rig, ann));

    // The address that worked is then tried first, and the name is not looked up for it.
    node_type(&ann->node, "reconnect");
    assert_between(rig_run_until_event(rig, &ann->node, "joined", SECONDS(5)), 0, MS(150));
    assert_int_equal(ann->locator.repeat_count, 0);

    ann->locator.dead_count = 2;
    node_type(&ann->node, "disconnect; servers");
    rig_run(rig, SECONDS(2));
    assert_int_equal(ann->core->recents.list.items[0].state, RECENT_ANSWERED);
    rig_destroy(rig);
}

static void a_player_follows_a_server_whose_address_changes(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "");
    RigClient *ann = rig_join(rig, "");
    virtual_net_move(&rig->net, NEAR_PORT);
    assert_between(rig_run_until_event(rig, &ann->node, "joined resumed=true", SECONDS(9)), 0,
                   MS(2500));
    assert_true(rig_agrees(rig, ann));

    node_cut(&rig->host, SECONDS(60));
    rig_run(rig, SECONDS(60));
    assert_between(ann->locator.repeat_count, 25, 32); // One look-up every two seconds.
    rig_destroy(rig);
}

static void another_server_at_the_former_address_is_passed_over(void **state) {
    (void)state;
    Rig *rig = rig_create(9, "");
    rig_start_far_server(rig, "");
    RigClient *ann = rig_join(rig, "");
    ann->core->destination.address.port = FAR_PORT;
    node_type(&ann->node, "reconnect");
    assert_between(rig_run_until_event(rig, &ann->node, "joined", SECONDS(5)), 0, SECONDS(1));
    assert_false(rig_is_far(ann));
    rig_destroy(rig);
}

static void open_finds_a_game_that_the_player_has_lost(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    RigClient *ann = rig_join(rig, "");
    ann->locator.base.look_up_again = NULL; // As if the game had been joined by a numeric address.
    virtual_net_move(&rig->net, NEAR_PORT);
    rig_run(rig, SECONDS(20));
    assert_false(rig_is_playing(rig, ann));
    node_type(&ann->node, "open tickwarp://near");
    assert_between(rig_run_until_playing(rig, ann, SECONDS(5)), 0, SECONDS(2));
    assert_null(strstr(node_output(&ann->node), "already playing"));
    rig_destroy(rig);
}

// A path that drops the server's packets over a size, and lets the small ones through.
static void narrow_the_path(Rig *rig, size_t size_max) {
    endpoint_set_mtu(rig->host.endpoint, size_max + PACKET_HEADERS_BYTES, NEVER_US);
}

static void assert_blames_the_path(Rig *rig, RigClient *client, int64_t limit_us) {
    assert_between(rig_run_until_event(rig, &client->node, "failed", SECONDS(60)), SECONDS(10),
                   limit_us);
    assert_text_contains(node_output(&client->node), "MTU");
    assert_false(client_running(client->core));
    assert_false(rig_quit_client(client));
}

#define CROWD "server.max_players=200 server.bots=190" // Its snapshot takes several chunks.

static void a_narrow_path_fails_a_join_at_any_stage(void **state) {
    (void)state;
    const size_t sizes_max[] = {100, 200, 600, PART_SIZE};
    for (size_t i = 0; i < COUNT_OF(sizes_max); i++) {
        Rig *rig = rig_create(4, CROWD);
        rig_run(rig, SECONDS(1));
        narrow_the_path(rig, sizes_max[i]);
        assert_blames_the_path(
            rig, rig_add_client(rig, "client.headless=on client.net_sim=delay=50ms"), SECONDS(15));
        rig_destroy(rig);
    }
}

// Each fresh link gets the small packages and the short last chunks again, which is no progress.
static void a_narrow_path_fails_a_download(void **state) {
    (void)state;
    Rig *rig = rig_create(8, "url=heavy");
    narrow_the_path(rig, PART_SIZE);
    assert_blames_the_path(rig, rig_add_client(rig, "client.headless=on"), SECONDS(15));
    rig_destroy(rig);
}

static void a_narrow_path_fails_a_change_of_map(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "server.countdown=0");
    RigClient *ann = rig_join(rig, "client.headless=on");
    narrow_the_path(rig, 300);
    node_type(&rig->host, "servertravel heavy");
    assert_blames_the_path(rig, ann, SECONDS(15));
    rig_destroy(rig);
}

static void a_narrow_path_fails_a_return_after_an_outage(void **state) {
    (void)state;
    Rig *rig = rig_create(6, CROWD);
    RigClient *ann = rig_join(rig, "client.headless=on");
    node_cut(&ann->node, SECONDS(20));
    rig_run(rig, SECONDS(20));
    narrow_the_path(rig, 600);
    assert_blames_the_path(rig, ann, SECONDS(15));
    rig_destroy(rig);
}

static void a_map_that_the_server_lacks_is_not_asked_for_for_ever(void **state) {
    (void)state;
    Rig *rig = rig_create(10, "");
    RigClient *ann = rig_join(rig, "");
    ann->core->game->maps.server_epoch += 5;
    assert_between(rig_run_until_event(rig, &ann->node, "failed", SECONDS(60)), SECONDS(5),
                   SECONDS(15));
    assert_text_contains(node_output(&ann->node), "does not have the map");
    rig_destroy(rig);
}

static void a_travel_whose_ticket_never_comes_leaves_the_player_in_their_game(void **state) {
    (void)state;
    Rig *rig = rig_create(11, "");
    rig->far_host.identity = rig->host.identity; // So they trust each other.
    rig_start_far_server(rig, "");
    RigClient *ann = rig_join(rig, "");
    narrow_the_path(rig, 100);
    node_type(&ann->node, "open tickwarp://far");
    assert_between(rig_run_until_event(rig, &ann->node, "failed", SECONDS(60)), SECONDS(10),
                   SECONDS(15));
    assert_text_contains(node_output(&ann->node), "no travel ticket");
    assert_true(rig_is_playing(rig, ann) && !rig_is_far(ann));
    rig_destroy(rig);
}

static void run_until_joining(Rig *rig, const RigClient *client) {
    for (int ms = 0; ms < 5000 && client_state(client->core) != CLIENT_JOINING; ms++)
        rig_run(rig, MS(1));
    assert_int_equal(client_state(client->core), CLIENT_JOINING);
}

static void a_headless_client_that_never_got_in_fails(void **state) {
    (void)state;
    static const char settings[] = "client.headless=on client.net_sim=delay=50ms";
    Rig *rig = rig_create(7, "");
    RigClient *answered = rig_add_client(rig, settings);
    assert_between(rig_run_until_event(rig, &answered->node, "handshake", SECONDS(1)), 0,
                   SECONDS(1));
    assert_false(rig_quit_client(answered));
    RigClient *joining = rig_add_client(rig, settings);
    run_until_joining(rig, joining);
    assert_false(rig_quit_client(joining));
    assert_true(rig_quit_client(rig_join(rig, settings)));

    RigClient *abandoned = rig_add_client(rig, settings);
    run_until_joining(rig, abandoned);
    rig_kill_server(rig);
    assert_between(rig_run_until_event(rig, &abandoned->node, "failed", SECONDS(60)), 0,
                   SECONDS(15));
    assert_false(rig_quit_client(abandoned));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_address_of_a_name_is_tried_in_turn),
        cmocka_unit_test(a_player_follows_a_server_whose_address_changes),
        cmocka_unit_test(another_server_at_the_former_address_is_passed_over),
        cmocka_unit_test(open_finds_a_game_that_the_player_has_lost),
        cmocka_unit_test(a_narrow_path_fails_a_join_at_any_stage),
        cmocka_unit_test(a_narrow_path_fails_a_download),
        cmocka_unit_test(a_narrow_path_fails_a_change_of_map),
        cmocka_unit_test(a_narrow_path_fails_a_return_after_an_outage),
        cmocka_unit_test(a_map_that_the_server_lacks_is_not_asked_for_for_ever),
        cmocka_unit_test(a_travel_whose_ticket_never_comes_leaves_the_player_in_their_game),
        cmocka_unit_test(a_headless_client_that_never_got_in_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
