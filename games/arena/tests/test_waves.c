// The wave mode that ships, played by bots.
#include "games/arena/tests/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static void await(Rig *rig, const char *event) {
    assert_true(rig_run_until_event(rig, &rig->host, event, SECONDS(300)) != NEVER_US);
}

static void await_banner(Rig *rig, const char *words) {
    for (int i = 0; i < 600 && !strstr(rig->server->world->match.banner.text, words); i++)
        rig_run(rig, MS(500));
    assert_non_null(strstr(rig->server->world->match.banner.text, words));
}

static void assert_all_is_well(Rig *rig, RigClient *client) {
    assert_true(rig_agrees(rig, client));
    assert_int_equal(events_count(node_events(&client->node), "desync"), 0);
    assert_int_equal(events_count(node_events(&rig->host), "script_failed"), 0);
}

static void bots_play_across_a_change_of_map(void **state) {
    (void)state;
    Rig *rig = arena_rig_create(1, "url=outpost server.bots=2", NULL);
    RigClient *ann = rig_join(rig, "client.bot=on");
    RigClient *bob = rig_join(rig, "client.bot=on client.net_sim=delay=60ms,loss=5%");
    await(rig, "map map=caverns how=commit");
    await_banner(rig, "Wave 1 of 3");
    assert_non_null(strstr(rig->server->world->match.caption, "Wave 1 of 3  ·  Lives: "));
    assert_int_equal(events_count(node_events(&rig->host), "script"), 1);
    assert_true(rig->server->world->players[rig_seat(ann)].standing.score >= 30);
    assert_all_is_well(rig, ann);
    assert_all_is_well(rig, bob);
    rig_destroy(rig);
}

static void a_team_that_does_not_fight_loses_and_starts_again(void **state) {
    (void)state;
    Rig *rig = arena_rig_create(2, "url=sanctum", NULL);
    RigClient *client = rig_join(rig, "");
    await_banner(rig, "0 lives left");
    assert_non_null(strstr(rig->server->world->match.caption, "Lives: 0"));
    assert_int_equal(rig->server->world->match.outcome, OUTCOME_LOST);
    await_banner(rig, "The Sanctum");
    assert_int_equal(events_count(node_events(&rig->host), "script"), 2);
    assert_all_is_well(rig, client);
    rig_destroy(rig);
}

static void a_saved_game_is_loaded_and_resumed_where_it_was(void **state) {
    const Scratch *scratch = *state;
    Rig *rig = arena_rig_create(3, "url=outpost server.bots=3", scratch->folder.text);
    RigClient *client = rig_join(rig, "client.bot=on");
    await_banner(rig, "Wave 2 of 3");
    node_type(&rig->host, "save second_wave");
    await(rig, "map map=caverns how=commit");
    node_type(&rig->host, "load second_wave");
    await(rig, "script resumed=true");
    await_banner(rig, "Wave 3 of 3");
    assert_string_equal(rig->server->world->level->name, "outpost");

    // A prepared map is in no save, so the script must prepare it again.
    await_banner(rig, "The exit is open");
    node_type(&rig->host, "save at_the_exit");
    rig_run(rig, SECONDS(1));
    rig_kill_server(rig);
    node_set(&rig->host, "server.resume=on");
    rig_start_server(rig);
    const int64_t crossed_us = rig_run_until_event(rig, &rig->host, "map map=caverns", SECONDS(40));
    assert_true(crossed_us != NEVER_US);
    await_banner(rig, "Wave 1 of 3");
    assert_all_is_well(rig, client);
    rig_destroy(rig);
}

static void a_commit_to_a_map_without_waves_starts_that_maps_own_match(void **state) {
    (void)state;
    Rig *rig = arena_rig_create(5, "url=outpost server.bots=2", NULL);
    RigClient *client = rig_join(rig, "client.bot=on");
    await_banner(rig, "are coming");
    node_type(&rig->host, "preparemapchange range; commitmapchange");
    await(rig, "map map=range how=seamless");
    rig_run(rig, SECONDS(10));
    assert_string_equal(rig->server->world->match.caption, "");
    assert_all_is_well(rig, client);
    rig_destroy(rig);
}

// Counting the team again for each join would take more instructions than a script may use at once.
static void a_crowd_that_arrives_in_one_tick_does_not_stop_the_script(void **state) {
    (void)state;
    Rig *rig = arena_rig_create(4, "url=foundry server.max_players=330 server.bots=329", NULL);
    RigClient *client = rig_join(rig, "");
    node_type(&rig->host, "seamlesstravel outpost");
    await(rig, "script");
    rig_run(rig, SECONDS(1));
    assert_string_equal(rig->server->world->match.caption, "Wave 1 of 3  ·  Lives: 662");
    assert_all_is_well(rig, client);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bots_play_across_a_change_of_map),
        cmocka_unit_test(a_team_that_does_not_fight_loses_and_starts_again),
        SCRATCH_TEST(a_saved_game_is_loaded_and_resumed_where_it_was),
        cmocka_unit_test(a_commit_to_a_map_without_waves_starts_that_maps_own_match),
        cmocka_unit_test(a_crowd_that_arrives_in_one_tick_does_not_stop_the_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
