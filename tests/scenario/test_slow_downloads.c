// Whole games in which a map takes a long time to arrive.
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define TWO_MBIT "client.net_sim=delay=50ms,rate=2Mbit"

static size_t count(Node *node, const char *pattern) {
    return events_count(node_events(node), pattern);
}

static void two_megabytes_arrive_at_20_kilobytes_a_second(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "url=heavy");
    RigClient *client = rig_add_client(rig, "client.net_sim=delay=50ms,rate=160kbit");
    assert_between(rig_run_until_playing(rig, client, SECONDS(200)), SECONDS(100), SECONDS(125));
    assert_int_equal(count(&client->node, "handshake message=Hello"), 1);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void a_dropped_link_costs_only_the_outage(void **state) {
    Rig *rig = rig_create(2, "url=heavy");
    RigClient *client = rig_add_client(rig, TWO_MBIT);
    rig_kill_client(client);
    client->cache_folder = scratch_path(*state, "cache");
    rig_start_client(rig, client);
    rig_run(rig, SECONDS(7));
    node_cut(&client->node, SECONDS(6));
    assert_between(rig_run_until_playing(rig, client, SECONDS(30)), SECONDS(8), SECONDS(11));
    assert_int_equal(count(&client->node, "handshake message=Hello"), 2);
    rig_destroy(rig);
}

static void a_frozen_downloader_harms_nobody_else(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "url=heavy");
    RigClient *player = rig_join(rig, ""), *frozen = rig_add_client(rig, TWO_MBIT);
    rig_run(rig, SECONDS(3));
    node_freeze(&frozen->node, SECONDS(40));
    const RigClient *newcomer = rig_add_client(rig, "");
    assert_between(rig_run_until_playing(rig, newcomer, SECONDS(5)), 0, MS(500));
    assert_between(rig_run_until_playing(rig, frozen, MINUTE_US), SECONDS(39), SECONDS(52));
    assert_true(rig_agrees(rig, player));
    assert_int_equal(count(&player->node, "catch_up"), 0);
    assert_int_equal(rig->server->late_ticks, 0);
    rig_destroy(rig);
}

static void play_goes_on_while_the_next_map_comes_over_a_slow_link(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "server.bots=4");
    RigClient *client = rig_join(rig, TWO_MBIT);
    rig_run(rig, SECONDS(3));
    const uint32_t late_before = client->core->net_stats.view.late_inputs;
    node_type(&rig->host, "preparemapchange heavy");
    rig_run(rig, SECONDS(15));
    assert_int_equal(count(&client->node, "download"), 3);
    assert_int_equal(count(&client->node, "catch_up"), 0);
    assert_between(client->core->net_stats.view.late_inputs - late_before, 0, 3);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void a_returning_player_soon_notices_a_link_that_dies_in_a_download(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    RigClient *client = rig_join(rig, "");
    rig_kill_server(rig);
    node_set(&rig->host, "url=heavy");
    rig_start_server(rig);
    const LocalPlayer *player = client->core->players.items;
    for (int ms = 0; !player->pending || player->pending->state != PENDING_LOADING; ms++) {
        assert_in_range(ms, 0, 5000);
        rig_run(rig, MS(1));
    }
    endpoint_change_address(client->node.endpoint);
    assert_between(rig_run_until_event(rig, &client->node, "joined", SECONDS(10)), 0, MS(2500));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_returning_player_soon_notices_a_link_that_dies_in_a_download),
        cmocka_unit_test(two_megabytes_arrive_at_20_kilobytes_a_second),
        SCRATCH_TEST(a_dropped_link_costs_only_the_outage),
        cmocka_unit_test(a_frozen_downloader_harms_nobody_else),
        cmocka_unit_test(play_goes_on_while_the_next_map_comes_over_a_slow_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
