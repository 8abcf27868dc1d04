// Saving, loading and resuming, with players looking on.
#include <unistd.h>

#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/game/state.h"
#include "tests/support/assert_text.h"

static Rig *host(const Scratch *scratch, const char *settings) {
    return rig_create_storing(1, settings, scratch->folder.text);
}

static void order(Rig *rig, const char *command, const char *event) {
    node_type(&rig->host, command);
    if (rig_run_until_event(rig, &rig->host, event, SECONDS(10)) == NEVER_US)
        fail_msg("no %s:\n%s", event, node_output(&rig->host));
}

static void start_again(Rig *rig, const char *settings) {
    node_set(&rig->host, settings);
    rig_start_server(rig);
}

static const Player *player_named(const Rig *rig, const char *name) {
    const World *world = rig->server->world;
    for (const Player *one = world->players; one < world->players + world->seat_count; one++)
        if (one->present && strcmp(one->name, name) == 0) return one;
    fail_msg("%s is not there", name);
    return world->players;
}

static int32_t score_of(const Rig *rig, const char *name) {
    return player_named(rig, name)->standing.score;
}

// By the way that a ticket's score comes in, so that every world agrees.
static RigClient *join_with(Rig *rig, const char *name, int32_t score) {
    RigClient *client = rig_add_client(rig, path_format("client.name=%s", name).text);
    const Arrival arrival = {.standing.score = score,
                             .inventory = pocket_to_inventory((Pocket){61, 5})};
    seats_claim(&rig->server->seats, &client->node.identity.public_key, name, NULL, &arrival);
    assert_true(rig_run_until_playing(rig, client, SECONDS(5)) != NEVER_US);
    return client;
}

static size_t count_saves(const Scratch *scratch) {
    StoredSaves list = save_store_list(scratch->folder.text);
    const size_t count = list.count;
    save_store_list_free(&list);
    return count;
}

static void only_a_save_by_name_is_shown_and_play_goes_on(void **state) {
    Rig *rig = host(*state, "server.autosave=1s");
    RigClient *ann = rig_join(rig, "");
    order(rig, "", "saved auto=true");
    rig_run(rig, SECONDS(1));
    assert_int_equal(events_count(node_events(&ann->node), "transition screen=saving"), 0);

    order(rig, "save one", "saved name=one");
    assert_between(rig_run_until_event(rig, &ann->node, "transition screen=saving", SECONDS(1)), 0,
                   MS(300));
    assert_true(rig_is_playing(rig, ann));
    assert_between(rig_run_until_event(rig, &ann->node, "transition screen=none", SECONDS(2)),
                   MS(700), MS(1300));
    rig_destroy(rig);
}

static void a_load_takes_everyone_back(void **state) {
    Rig *rig = host(*state, "url=hub?mode=teams?timelimit=5");
    RigClient *ann = join_with(rig, "ann", 40), *bob = join_with(rig, "bob", 70);
    rig_run(rig, SECONDS(3));
    const Robot robot = *robot_of(rig->server->world, 0);
    const uint32_t elapsed_ticks = rig->server->world->match.elapsed_ticks;
    order(rig, "save one", "saved name=one");
    rig_quit_client(bob);
    order(rig, "seamlesstravel annex?mode=ffa?timelimit=1", "map map=annex");
    RigClient *cat = join_with(rig, "cat", 5); // In what was bob's seat.

    order(rig, "load one", "loaded name=one");
    const World *world = rig->server->world;
    assert_string_equal(world->level->name, "hub");
    assert_int_equal(world->match.limit_ticks, 300 * TICKS_PER_SECOND);
    assert_between(world->match.elapsed_ticks, elapsed_ticks, elapsed_ticks + 2);
    assert_int_equal(score_of(rig, "ann"), 40);
    assert_int_equal(robot_of(world, 0)->health, 61);
    assert_int_equal(robot_of(world, 0)->coins, 5);
    assert_between(robot_of(world, 0)->body.x_subpx - robot.body.x_subpx, -CELL_SUBPX / 4.0,
                   CELL_SUBPX / 4.0);
    assert_int_equal(player_named(rig, "bob")->team, TEAM_RED);
    assert_true(rig_agrees(rig, ann) && rig_agrees(rig, cat));
    assert_int_equal(events_count(ann->node.events, "joined"), 1);
    assert_int_equal(events_count(ann->node.events, "transition screen=paused"), 0);

    assert_true(player_named(rig, "bob")->away);
    rig_start_client(rig, bob);
    assert_true(rig_agrees(rig, bob));
    assert_true(field_flag(events_last(bob->node.events, "joined"), "resumed"));
    assert_int_equal(score_of(rig, "bob"), 70);
    rig_destroy(rig);
}

static void a_full_server_comes_back_whole(void **state) {
    Rig *rig = host(*state, "server.max_players=100 server.bots=100 server.mode=teams");
    RigClient *ann = rig_join(rig, "");
    rig_run(rig, SECONDS(3));
    order(rig, "pause on; wait 50ms; save one", "saved name=one");
    Save *before = saves_capture(rig->server->saves);
    assert_true(before->team_scores[TEAM_BLUE] != 0);
    order(rig, "pause off; wait 1s; load one", "loaded");
    Save *after = saves_capture(rig->server->saves);
    assert_int_equal(after->elapsed_ticks, before->elapsed_ticks);
    assert_memory_equal(after->team_scores, before->team_scores, sizeof after->team_scores);
    assert_int_equal(after->roster.seated_count, 100);
    for (size_t i = 0; i < 100; i++) {
        const Arrival *is = &after->roster.seated[i].arrival,
                      *was = &before->roster.seated[i].arrival;
        assert_memory_equal(&is->standing, &was->standing, sizeof is->standing);
        assert_int_equal(is->team, was->team);
        const uint8_t health = pocket_from_inventory(was->inventory).health; // 0 starts afresh.
        assert_int_equal(pocket_from_inventory(is->inventory).health,
                         health > 0 ? health : ROBOT_HEALTH_MAX);
    }
    assert_true(rig_agrees(rig, ann));
    assert_false(rig->server->world->paused);
    save_destroy(before);
    save_destroy(after);
    rig_destroy(rig);
}

static void a_resumed_match_waits_for_its_players(void **state) {
    Rig *rig = host(*state, "url=hub?timelimit=1");
    RigClient *ann = join_with(rig, "ann", 40), *bob = join_with(rig, "bob", 70);
    rig_run(rig, SECONDS(3));
    rig_kill_server(rig);
    node_cut(&ann->node, SECONDS(90));
    node_cut(&bob->node, SECONDS(90));
    start_again(rig, "url=hub server.resume=on server.max_players=1");
    rig_run(rig, SECONDS(89));
    assert_string_equal(rig->server->world->level->name, "hub");
    assert_between(rig->server->world->match.elapsed_ticks, 100, 200);

    assert_true(rig_run_until_playing(rig, ann, SECONDS(5)) != NEVER_US);
    assert_true(rig_agrees(rig, ann));
    assert_true(field_flag(events_last(ann->node.events, "joined"), "resumed"));
    assert_false(rig->server->world->paused);
    assert_int_equal(score_of(rig, "ann"), 40);
    // There was no seat for bob, whose score is kept until there is.
    rig_quit_client(ann);
    assert_true(rig_run_until_playing(rig, bob, SECONDS(5)) != NEVER_US);
    assert_int_equal(score_of(rig, "bob"), 70);
    rig_destroy(rig);
}

// The rig keeps its settings between runs, where a real program would read them afresh.
static void crash_and_start(Rig *rig, const char *settings) {
    rig_run(rig, SECONDS(3));
    const MatchOptions configured = rig->server->travel.configured;
    rig_kill_server(rig);
    match_options_apply(&configured, &rig->host.settings);
    start_again(rig, settings);
}

static int32_t score_on_return(Rig *rig, RigClient *client) {
    assert_true(rig_run_until_playing(rig, client, SECONDS(10)) != NEVER_US);
    assert_true(rig_agrees(rig, client));
    return rig->server->world->players[rig_seat(client)].standing.score;
}

static void the_same_command_resumes_an_interrupted_match(void **state) {
    Rig *rig = host(*state, "url=hub?timelimit=5 server.autosave=1s");
    RigClient *ann = join_with(rig, "ann", 770);
    crash_and_start(rig, "");
    assert_text_contains(node_output(&rig->host), "interrupted with seats still held");
    assert_int_equal(score_on_return(rig, ann), 770);

    // The command still names the first map and its options, which the match has since left.
    order(rig, "seamlesstravel annex?timelimit=7", "map map=annex");
    for (int crash = 0; crash < 2; crash++) {
        crash_and_start(rig, "");
        assert_string_equal(rig->server->world->level->name, "annex");
        assert_int_equal(rig->server->world->match.limit_ticks, 7 * 60 * TICKS_PER_SECOND);
    }
    crash_and_start(rig, "url=hub?timelimit=9");
    assert_string_equal(rig->server->world->level->name, "annex");
    assert_int_equal(rig->server->world->match.limit_ticks, 9 * 60 * TICKS_PER_SECOND);
    assert_int_equal(count_saves(*state), 1);
    rig_destroy(rig);
}

static void fresh_or_another_map_starts_a_new_match(void **state) {
    Rig *rig = host(*state, "url=hub");
    RigClient *ann = join_with(rig, "ann", 770);
    const char *const starts[] = {"server.fresh=on", "server.fresh=off url=first"};
    order(rig, "save old", "saved name=old");
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        crash_and_start(rig, starts[i]);
        assert_int_equal(score_on_return(rig, ann), 0);
        order(rig, "load old", "loaded");
        assert_int_equal(score_on_return(rig, ann), 770);
    }
    rig_destroy(rig);
}

static void a_match_that_was_ended_or_left_is_not_resumed_by_default(void **state) {
    Rig *rig = host(*state, "");
    rig_kill_client(join_with(rig, "ann", 40));
    rig_stop_server(rig, true);
    start_again(rig, "");
    rig_run(rig, SECONDS(1));
    assert_int_equal(score_of(rig, "ann"), 40);
    rig_stop_server(rig, false);
    start_again(rig, "server.seat_hold=5s");
    rig_run(rig, SECONDS(1));
    assert_int_equal(events_count(node_events(&rig->host), "loaded"), 1);

    rig_kill_client(join_with(rig, "bob", 70));
    rig_run(rig, SECONDS(6));
    rig_stop_server(rig, true);
    start_again(rig, "");
    rig_run(rig, SECONDS(1));
    assert_int_equal(events_count(node_events(&rig->host), "loaded"), 1);
    rig_destroy(rig);
}

// With no folder for saves, which the new run must not need.
static void a_match_outlasts_the_tick_counter(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "url=hub?timelimit=5");
    rig->server->world->tick = UINT32_MAX - (24 * 60 * 60 + 10) * TICKS_PER_SECOND;
    RigClient *ann = join_with(rig, "ann", 770);
    join_with(rig, "bob", 70);
    assert_false(server_must_restart(rig->server));
    rig_run(rig, SECONDS(10));
    assert_true(server_must_restart(rig->server));
    const Agreement before = events_compare(node_events(&rig->host), node_events(&ann->node));
    assert_true(before.agreed > 0 && before.differed == 0);

    const uint32_t elapsed_ticks = rig->server->world->match.elapsed_ticks;
    Error error;
    rig->server = server_restart(rig->server, 2, &error);
    assert_non_null(rig->server);
    rig_run(rig, SECONDS(2));
    assert_int_equal(score_on_return(rig, ann), 770);
    assert_int_equal(score_of(rig, "bob"), 70);
    const World *world = rig->server->world;
    assert_in_range(world->tick, 1, 5 * TICKS_PER_SECOND);
    assert_in_range(world->match.elapsed_ticks, elapsed_ticks + 1, elapsed_ticks + world->tick);
    assert_int_equal(world->match.limit_ticks, 5 * 60 * TICKS_PER_SECOND);
    assert_int_equal(rig->server->travel.configured.time_limit_us, 0);
    rig_destroy(rig);
}

static void a_new_password_holds_for_a_saves_players(void **state) {
    Rig *rig = host(*state, "");
    RigClient *ann = rig_join(rig, "");
    rig_stop_server(rig, true);
    strcpy(rig->host.settings.run.password, "new");
    start_again(rig, "server.resume=on");
    assert_true(rig_run_until_event(rig, &ann->node, "failed", SECONDS(5)) != NEVER_US);
    assert_text_contains(node_output(&ann->node), "needs a password:");
    rig_destroy(rig);
}

static void commands_wait_for_a_resumed_match(void **state) {
    Rig *rig = host(*state, "url=hub server.autosave=0");
    order(rig, "save one", "saved name=one");
    rig_stop_server(rig, false);
    strcpy(rig->host.settings.run.exec, "save two\n");
    start_again(rig, "server.resume=on");
    // Nobody is there and nothing is typed, so only the waiting command can keep it awake.
    assert_true(rig_run_until_event(rig, &rig->host, "saved name=two", SECONDS(10)) != NEVER_US);
    rig_destroy(rig);
}

static void no_seat_is_held_for_a_banned_player(void **state) {
    Rig *rig = host(*state, "");
    join_with(rig, "ann", 40);
    join_with(rig, "bob", 70);
    order(rig, "save one", "saved name=one");
    order(rig, "ban bob; load one", "loaded name=one");
    assert_int_equal(rig_count_people(rig), 1);
    assert_int_equal(score_of(rig, "ann"), 40);
    rig_destroy(rig);
}

static void no_other_run_displaces_a_match(void **state) {
    Rig *rig = host(*state, "url=hub");
    RigClient *ann = join_with(rig, "ann", 40);
    rig_kill_client(ann);
    rig_stop_server(rig, true);

    start_again(rig, "url=first server.bots=2");
    rig_run(rig, SECONDS(40));
    rig_stop_server(rig, true);
    start_again(rig, "server.local=on");
    rig_kill_client(rig_join(rig, ""));
    rig_stop_server(rig, false);
    for (int restart = 0; restart < 3; restart++) {
        start_again(rig, "url=hub server.local=off server.resume=on");
        rig_run(rig, SECONDS(1));
        assert_int_equal(score_of(rig, "ann"), 40);
        rig_stop_server(rig, true);
    }
    assert_int_equal(count_saves(*state), 2);
    rig_destroy(rig);
}

static void players_wait_a_while_only_after_a_signal(void **state) {
    Rig *rig = host(*state, "");
    RigClient *window = rig_join(rig, ""), *headless = rig_join(rig, "client.headless=on");
    rig_stop_server(rig, true);
    assert_between(rig_run_until_event(rig, &headless->node, "failed", SECONDS(60)), SECONDS(9),
                   SECONDS(11));
    assert_false(rig_quit_client(headless));
    assert_text_contains(window->picture.banner, "shut down");

    start_again(rig, "server.resume=on");
    assert_true(rig_run_until_playing(rig, window, SECONDS(2)) != NEVER_US);
    assert_int_equal(events_count(node_events(&window->node), "failed"), 0);
    rig_stop_server(rig, false);
    assert_true(rig_run_until_event(rig, &window->node, "failed", MS(100)) != NEVER_US);
    rig_destroy(rig);
}

static void failures_are_reported_and_cost_nothing(void **state) {
    const Scratch *scratch = *state;
    scratch_write(scratch, "saves", "in the way");
    Rig *rig = host(scratch, "server.autosave=1s");
    RigClient *ann = rig_join(rig, "");
    order(rig, "save one", "save_failed name=one");
    assert_text_contains(node_output(&rig->host), "Not a directory");
    assert_int_equal(unlink(scratch_path(scratch, "saves").text), 0);

    order(rig, "", "saved auto=true");
    const Path name = path_format("%s", field_text(events_last(rig->host.events, "saved"), "name"));
    const Path damaged = scratch_write(scratch, path_format("saves/%s.json", name.text).text, "{");
    order(rig, path_format("load %s; load none; load ../x", name.text).text, "saved auto=true");
    assert_text_contains(node_output(&rig->host), "is damaged at line 1");
    assert_text_contains(node_output(&rig->host), "no save named 'none'");
    assert_string_not_equal(field_text(events_last(rig->host.events, "saved"), "file"),
                            damaged.text);
    assert_int_equal(events_count(rig->host.events, "loaded"), 0);
    assert_true(rig_agrees(rig, ann));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_a_save_by_name_is_shown_and_play_goes_on),
        SCRATCH_TEST(a_load_takes_everyone_back),
        SCRATCH_TEST(a_full_server_comes_back_whole),
        SCRATCH_TEST(a_resumed_match_waits_for_its_players),
        SCRATCH_TEST(the_same_command_resumes_an_interrupted_match),
        SCRATCH_TEST(fresh_or_another_map_starts_a_new_match),
        SCRATCH_TEST(a_match_that_was_ended_or_left_is_not_resumed_by_default),
        cmocka_unit_test(a_match_outlasts_the_tick_counter),
        SCRATCH_TEST(a_new_password_holds_for_a_saves_players),
        SCRATCH_TEST(commands_wait_for_a_resumed_match),
        SCRATCH_TEST(no_seat_is_held_for_a_banned_player),
        SCRATCH_TEST(no_other_run_displaces_a_match),
        SCRATCH_TEST(players_wait_a_while_only_after_a_signal),
        SCRATCH_TEST(failures_are_reported_and_cost_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
