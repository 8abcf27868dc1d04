// Team matches and spectators, on a whole server with its clients.
#include "tests/support/rig.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static void type_and_wait(Rig *rig, Node *node, const char *line) {
    node_type(node, line);
    rig_run(rig, SECONDS(1));
}

static RigClient *add_and_wait(Rig *rig, const char *settings) {
    RigClient *client = rig_add_client(rig, settings);
    rig_run(rig, SECONDS(2));
    return client;
}

static const json_t *status_of(Rig *rig, Node *node) {
    type_and_wait(rig, node, "status");
    return events_last(node_events(node), "status");
}

static void a_url_changes_the_mode_for_everyone(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.bots=3");
    RigClient *client = rig_join(rig, "client.name=ann");
    assert_true(json_is_null(json_object_get(status_of(rig, &client->node), "teams")));
    type_and_wait(rig, &rig->host, "seamlesstravel second?mode=teams");
    rig_run(rig, SECONDS(20));
    assert_true(rig_agrees(rig, client));
    const json_t *status = status_of(rig, &client->node),
                 *players = json_object_get(status, "players");
    int64_t blue_count = 0, blue_score = 0;
    for (size_t i = 0; i < json_array_size(players); i++) {
        if (strcmp(field_text(json_array_get(players, i), "team"), "blue") != 0) continue;
        blue_count++;
        blue_score += field_integer(json_array_get(players, i), "score");
    }
    assert_int_equal(blue_count, 2);
    assert_int_equal(field_integer(json_object_get(status, "teams"), "blue"), blue_score);
    type_and_wait(rig, &rig->host, "seamlesstravel first");
    assert_int_equal(rig->server->world->match.mode, MODE_TEAMS);
    rig_destroy(rig);
}

static void a_player_gets_their_choice_of_team_if_the_teams_can_stay_even(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.mode=teams");
    RigClient *ann = rig_join(rig, "client.team=red"), *bob = rig_join(rig, "");
    rig_run(rig, SECONDS(1));
    const Player *players = rig->server->world->players;
    assert_int_equal(players[rig_seat(ann)].team, TEAM_RED);
    type_and_wait(rig, &bob->node, "set client.team=red");
    rig_run(rig, SECONDS(1));
    assert_int_equal(players[rig_seat(bob)].team, TEAM_BLUE);
    type_and_wait(rig, &rig->host, "bots 2");
    rig_run(rig, SECONDS(1));
    for (uint16_t seat = 0; seat < 4; seat++)
        assert_int_equal(players[seat].team, players[seat].bot ? TEAM_BLUE : TEAM_RED);
    assert_true(rig_agrees(rig, bob));
    rig_destroy(rig);
}

static void a_seat_given_up_keeps_its_score(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "");
    RigClient *client = rig_join(rig, "client.net_sim=delay=60ms,jitter=50ms");
    World *worlds[] = {rig->server->world, client->core->game->replica.world};
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        worlds[i]->players[rig_seat(client)].standing.score = 700;
    type_and_wait(rig, &client->node, "spectate");
    assert_int_equal(rig_count_people(rig), 0);
    assert_string_equal(client->picture.notice, "");
    type_and_wait(rig, &client->node, "reconnect");
    rig_run(rig, SECONDS(2));
    assert_int_equal(rig_count_people(rig), 0);
    type_and_wait(rig, &client->node, "join");
    assert_true(rig_agrees(rig, client));
    assert_int_equal(rig->server->world->players[rig_seat(client)].standing.score, 700);
    assert_int_equal(events_count(node_events(&rig->host), "player change=joined"), 2);
    rig_destroy(rig);
}

static void spectators_enter_a_full_server_up_to_their_own_limit(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "server.max_players=1 server.max_spectators=1");
    RigClient *player = rig_join(rig, "");
    RigClient *spectator = add_and_wait(rig, "client.spectate=on");
    assert_int_equal(spectator->picture.screen, SCREEN_NONE);
    RigClient *late = add_and_wait(rig, "client.spectate=on");
    assert_text_contains(field_text(events_last(node_events(&late->node), "failed"), "reason"),
                         "no room for spectators");
    type_and_wait(rig, &player->node, "spectate");
    assert_true(rig_is_playing(rig, player));
    assert_text_contains(player->picture.notice, "no room for spectators");
    type_and_wait(rig, &player->node, "join");
    type_and_wait(rig, &spectator->node, "join");
    assert_text_contains(spectator->picture.notice, "The server is full");
    rig_quit_client(player);
    rig_run(rig, SECONDS(1));
    assert_true(rig_agrees(rig, spectator));
    rig_destroy(rig);
}

static void fire_and_dash_choose_whom_to_watch(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "server.bots=3");
    RigClient *client = add_and_wait(rig, "client.spectate=on");
    const Spectator *watch = &client->core->game->spectator;
    const int first = watch->seat;
    for (int taps = 1; taps <= 3; taps++) {
        client->window.spectate_step = 1;
        rig_run(rig, MS(100));
        assert_int_equal(watch->seat, (first + taps) % 3);
    }
    client->window.spectate_step = -1;
    rig_run(rig, MS(100));
    assert_int_equal(watch->seat, (first + 2) % 3);
    type_and_wait(rig, &rig->host, "bots 0");
    assert_false(watch->following);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_url_changes_the_mode_for_everyone),
        cmocka_unit_test(a_player_gets_their_choice_of_team_if_the_teams_can_stay_even),
        cmocka_unit_test(a_seat_given_up_keeps_its_score),
        cmocka_unit_test(spectators_enter_a_full_server_up_to_their_own_limit),
        cmocka_unit_test(fire_and_dash_choose_whom_to_watch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
