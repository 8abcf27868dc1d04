// Server travel, seamless travel, and prepare and commit.
#include <malloc.h>

#include "tests/game/state.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static const char *server_map(const Rig *rig) { return rig->server->world->level->name; }

static void assert_playing_on(Rig *rig, RigClient *client, const char *map) {
    assert_true(rig_agrees(rig, client));
    assert_string_equal(server_map(rig), map);
    assert_string_equal(client->picture.map, map);
    assert_int_equal(events_count(client->node.events, "desync"), 0);
    assert_int_equal(events_count(client->node.events, "failed"), 0);
}

static void count_fires(Rig *rig, void *context) {
    *(uint32_t *)context += test_input(rig->server->world, 0)->fire;
}

static void seamless_travel_loses_no_tick_and_no_input(void **state) {
    (void)state;
    const char *const links[] = {"", "client.net_sim=delay=100ms,jitter=10ms"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        Rig *rig = rig_create(i, "");
        RigClient *client = rig_join(rig, links[i]);
        rig_run(rig, SECONDS(3));
        const size_t transitions = events_count(node_events(&client->node), "transition");
        uint32_t fires = 0;
        rig->after_server_tick = count_fires;
        rig->context = &fires;
        node_type(&rig->host, "seamlesstravel second");

        Picture last = client->picture;
        for (int tick_input = 0; tick_input < 240; tick_input++, last = client->picture) {
            as_test_input(&client->window.first.presses)->fire |= tick_input % 3 == 0;
            while (client->picture.frame_count == last.frame_count)
                rig_run(rig, 500);
            assert_between(client->picture.time_ticks - last.time_ticks, 0.8, 1.2);
        }
        rig_run(rig, MS(500));
        assert_int_equal(fires, 80);
        assert_playing_on(rig, client, "second");
        assert_int_equal(events_count(client->node.events, "transition"), transitions);
        assert_int_equal(events_count(client->node.events, "catch_up"), 0);
        assert_int_equal(events_count(client->node.events, "handshake message=Hello"), 1);
        assert_int_equal(
            field_integer(events_last(client->node.events, "map how=seamless"), "tick"),
            field_integer(events_last(rig->host.events, "map how=seamless"), "tick"));
        rig_destroy(rig);
    }
}

// Nobody is there to change a score or hurt a robot but the test, which tells both ends.
static void endow(Rig *rig, RigClient *client) {
    World *const worlds[] = {rig->server->world, client->core->game->replica.world};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        worlds[i]->players[0].standing = (Standing){250, 1000, {2, 1}};
        robot_of(worlds[i], 0)->health = 37;
        robot_of(worlds[i], 0)->coins = 9;
    }
}

static void a_new_match_keeps_names_and_totals(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "url=hub");
    RigClient *client = rig_join(rig, "client.name=ann");
    endow(rig, client);
    rig_run(rig, SECONDS(5));
    node_type(&rig->host, "seamlesstravel third?TimeLimit=2?bots=1; wait 400ms; status");
    rig_run(rig, MS(500));
    const json_t *ann =
        status_player(events_last(node_events(&rig->host), "status map=third"), "ann");
    assert_int_equal(field_integer(ann, "score"), 0);
    assert_int_equal(field_integer(ann, "total"), 1250);
    assert_int_equal(field_integer(ann, "health"), ROBOT_HEALTH_MAX);
    assert_between(rig->server->world->match.elapsed_ticks, 1, 30);
    assert_int_equal(rig->server->world->match.limit_ticks, 2 * 60 * TICKS_PER_SECOND);

    node_type(&rig->host, "seamlesstravel hub");
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig->server->world->match.limit_ticks, 2 * 60 * TICKS_PER_SECOND);
    assert_true(rig->server->world->players[1].bot);
    node_type(&rig->host, "seamlesstravel absolute hub");
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig->server->world->match.limit_ticks, 0);
    assert_false(rig->server->world->players[1].present);
    assert_playing_on(rig, client, "hub");
    rig_destroy(rig);
}

static void a_commit_carries_the_match_over(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "url=hub server.time_limit=5m");
    RigClient *client = rig_join(rig, "");
    endow(rig, client);
    node_type(&rig->host, "commitmapchange; preparemapchange second; wait 2s; cancelmapchange");
    rig_run(rig, SECONDS(1));
    assert_non_null(strstr(node_output(&rig->host), "no map has been prepared"));
    assert_non_null(client->core->game->maps.next_level);
    rig_run(rig, SECONDS(2));
    assert_null(client->core->game->maps.next_level);
    assert_string_equal(server_map(rig), "hub");

    // Before it is even cooked.
    rig->cook.cook_us = SECONDS(1);
    node_type(&rig->host, "preparemapchange annex#hub; commitmapchange");
    assert_between(rig_run_until_event(rig, &client->node, "map how=commit", SECONDS(5)),
                   SECONDS(1), MS(1400));
    const World *world = rig->server->world;
    assert_int_equal(world->match.elapsed_ticks, world->tick);
    assert_int_equal(world->players[0].standing.score, 250);
    assert_int_equal(robot_of(world, 0)->health, 37);
    assert_int_equal(robot_of(world, 0)->coins, 9);
    assert_int_equal(robot_of(world, 0)->body.x_subpx / CELL_SUBPX, 5);
    rig_run(rig, SECONDS(3)); // Arriving on a portal does not set it off.
    assert_playing_on(rig, client, "annex");
    assert_int_equal(events_count(client->node.events, "transition screen=loading"), 1);
    rig_destroy(rig);
}

// Each look at this clock takes a millisecond, so a step of the loader takes as long.
static int64_t read_slow_clock(Clock *base) {
    VirtualClock *clock = (VirtualClock *)base;
    clock->busy_until_us = MAX(clock->busy_until_us, clock->net->now_us) + MS(1);
    return clock->offset_us + clock->busy_until_us;
}

static void a_commit_that_comes_before_its_map_finishes_loading_in_one_pass(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "server.travel_wait=0");
    RigClient *client = rig_join(rig, "client.net_sim=delay=100ms");
    const JoinedGame *game = client->core->game;
    node_type(&rig->host, "preparemapchange second; commitmapchange");
    rig_run_until_event(rig, &client->node, "transition screen=loading", SECONDS(1));
    assert_int_equal(game->maps.awaited.kind, SWAP_COMMIT);

    const Clock usual = client->node.clock.base;
    client->node.clock.base.now_us = read_slow_clock;
    for (int ms = 0; !game->maps.next_level && game->maps.epoch == 1; ms++) {
        assert_null(game->maps.fetch.loader);
        assert_true(ms < 10000);
        rig_run(rig, MS(1));
    }
    client->node.clock.base = usual;
    rig_run(rig, SECONDS(3));
    assert_playing_on(rig, client, "second");
    rig_destroy(rig);
}

static void server_travel_counts_down_and_goes_through_the_pending_level(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "server.bots=2");
    RigClient *client = rig_join(rig, "");
    const uint16_t seat = rig_seat(client);
    node_type(&rig->host, "servertravel second");
    rig_run(rig, MS(1500));
    assert_string_equal(client->picture.banner, "This game is ending. Off to second in 2");
    assert_between(rig_run_until_event(rig, &rig->host, "map how=travel", SECONDS(2)), MS(1500),
                   MS(1600));
    assert_between(rig_run_until_event(rig, &client->node, "joined", SECONDS(1)), 0, MS(100));
    assert_playing_on(rig, client, "second");
    assert_int_equal(rig_seat(client), seat);
    assert_string_equal(client->picture.banner, "");
    const json_t *events = client->node.events;
    assert_int_equal(events_count(events, "game_ending map=first"), 1);
    assert_int_equal(events_count(rig->host.events, "game_ending map=first"), 1);
    assert_int_equal(events_count(events, "handshake message=Join"), 2);
    assert_int_equal(events_count(events, "map map=second how=travel"), 1);
    assert_int_equal(events_count(events, "catch_up"), 0);
    rig_destroy(rig);
}

static void a_fresh_connection_keeps_what_was_learnt_of_a_bad_link(void **state) {
    (void)state;
    Rig *rig = rig_create(9, "server.bots=3");
    RigClient *client =
        rig_join(rig, "client.bot=on client.net_sim=delay=150ms,jitter=25ms,loss=20%");
    rig_run(rig, SECONDS(10));
    const size_t before = events_count(node_events(&client->node), "catch_up");
    for (int travel = 0; travel < 15; travel++) {
        node_type(&rig->host, "servertravel first");
        rig_run(rig, SECONDS(12));
    }
    assert_between(events_count(node_events(&client->node), "catch_up") - before, 0, 3);
    assert_playing_on(rig, client, "first");
    rig_destroy(rig);
}

static void a_bad_request_leaves_the_match_alone(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "");
    RigClient *client = rig_join(rig, "");
    node_type(&rig->host, "servertravel missing; wait 1s; seamlesstravel second?bots=lots;"
                          "seamlesstravel far:1; cancelmapchange");
    rig_run(rig, SECONDS(6));
    const char *const complaints[] = {"no map named 'missing'", "?bots in the URL",
                                      "cannot go to another host", "no change of map is under way"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        assert_non_null(strstr(node_output(&rig->host), complaints[i]));
    assert_int_equal(rig->server->world->match.number, 1);
    assert_playing_on(rig, client, "first");
    rig_destroy(rig);
}

static void the_rotation_swaps_as_the_intermission_ends(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "server.time_limit=5s server.rotation=second,first,third");
    RigClient *client = rig_join(rig, "");
    const char *const maps[] = {"third", "second", "first"};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        rig_run_until_event(rig, &client->node, "map how=seamless", SECONDS(14));
        assert_int_equal(field_integer(events_last(client->node.events, "map"), "tick") / 779,
                         i + 1);
        assert_int_equal(rig->server->world->match.number, i + 2);
        assert_playing_on(rig, client, maps[i]);
    }
    node_type(&rig->host, "seamlesstravel hub"); // Which is not in it, and so stays.
    rig_run(rig, SECONDS(30));
    assert_playing_on(rig, client, "hub");
    rig_destroy(rig);
}

static void the_server_waits_only_so_long_and_the_slow_one_fast_forwards_in(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "server.travel_wait=300ms");
    RigClient *quick = rig_join(rig, ""), *slow = rig_join(rig, "client.net_sim=delay=250ms");
    node_type(&rig->host, "seamlesstravel second");
    assert_between(rig_run_until_event(rig, &rig->host, "map", SECONDS(1)), MS(300), MS(380));
    assert_between(rig_run_until_event(rig, &slow->node, "transition screen=loading", SECONDS(1)),
                   MS(200), MS(300));
    assert_between(
        rig_run_until_event(rig, &slow->node, "catch_up method=fast-forward", SECONDS(3)), MS(300),
        SECONDS(2));
    assert_playing_on(rig, slow, "second");
    assert_playing_on(rig, quick, "second");
    assert_int_equal(events_count(quick->node.events, "catch_up"), 0);
    rig_destroy(rig);
}

static void a_sleeper_wakes_on_the_right_map(void **state) {
    (void)state;
    const char *const changes[] = {"servertravel", "seamlesstravel", "preparemapchange"};
    for (unsigned run = 0; run < 3 * 3 * 2; run++) {
        const unsigned kind = run % 3, stall = run / 3 % 3, count = 1 + run / 9;
        Rig *rig = rig_create(run, "server.bots=2 server.countdown=1s");
        RigClient *client = rig_join(rig, "client.bot=on");
        const uint16_t seat = rig_seat(client);
        if (stall == 0) node_type(&client->node, "stall 20s");
        if (stall == 1) node_freeze(&client->node, SECONDS(20));
        if (stall == 2) node_cut(&client->node, SECONDS(20));
        for (unsigned i = 0; i < count; i++) {
            rig_run(rig, SECONDS(5));
            node_type(&rig->host,
                      path_format("%s %s", changes[kind], i == 0 ? "second" : "third").text);
            if (kind == 2) node_type(&rig->host, "commitmapchange");
        }
        rig_run(rig, SECONDS(20 - 5 * (int)count));
        assert_between(rig_run_until_playing(rig, client, SECONDS(2)), 0, MS(900));
        assert_playing_on(rig, client, count == 1 ? "second" : "third");
        assert_int_equal(rig_seat(client), seat);
        assert_string_equal(field_text(events_last(client->node.events, "catch_up"), "method"),
                            count == 1 ? "fast-forward" : "skip");
        rig_destroy(rig);
    }
}

static void travel_may_strike_at_any_step_of_a_join(void **state) {
    (void)state;
    const struct {
        const char *commands, *newest;
    } cases[] = {{"servertravel second", "second"},
                 {"seamlesstravel first", "first"},
                 {"seamlesstravel second; wait 60ms; servertravel third", "third"},
                 {"servertravel second; servertravel third", "third"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int at_ms = 0; at_ms < 500; at_ms += 10) {
            // Frames overtake the map, and packets of the old one come late.
            Rig *rig = rig_create((uint64_t)at_ms,
                                  "server.bots=1 server.countdown=0 server.travel_wait=0");
            RigClient *client =
                rig_add_client(rig, "client.net_sim=delay=35ms,jitter=30ms,duplicate=20%");
            rig_run(rig, MS(at_ms));
            node_type(&rig->host, cases[i].commands);
            rig_run(rig, SECONDS(2));
            assert_playing_on(rig, client, cases[i].newest);
            assert_int_equal(rig_count_people(rig), 1);
            rig_destroy(rig);
        }
    }
}

static void flush_blocks_until_all_is_in_and_the_server_can_wait_for_it(void **state) {
    (void)state;
    Rig *rig = rig_create(7, "server.travel_wait=3s");
    RigClient *client = rig_add_client(rig, "");
    client->missing_textures = 200;
    assert_between(
        rig_run_until_event(rig, &client->node, "transition screen=precaching", SECONDS(1)), 0,
        MS(100));
    assert_between(rig_run_until_event(rig, &client->node, "transition screen=none", SECONDS(5)),
                   MS(500), SECONDS(3));

    client->missing_textures = 60;
    node_type(&client->node, "flush; status");
    rig_run(rig, MS(50));
    assert_int_equal(client->picture.screen, SCREEN_LOADING);
    rig_run_until_event(rig, &client->node, "status", SECONDS(2));
    assert_int_equal(client->missing_textures, 0);

    client->missing_textures = 60;
    node_type(&rig->host, "seamlesstravel second; flush; status");
    rig_run_until_event(rig, &rig->host, "status", SECONDS(4));
    assert_int_equal(client->missing_textures, 0);
    assert_string_equal(client->picture.map, "second");
    assert_int_equal(events_count(rig->host.events, "visible missing=0"), 1);

    client->missing_textures = UINT32_MAX;
    node_type(&rig->host, "flush");
    assert_between(rig_run_until_event(rig, &rig->host, "visible missing=1", SECONDS(5)), MS(2950),
                   MS(3050));
    rig_destroy(rig);
}

// The sanitizers have their own allocator, and their own count of it.
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t allocated_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                   : heap.uordblks + heap.hblkhd;
}

static void a_thousand_changes_take_no_more_memory_than_ten(void **state) {
    (void)state;
    const char *const changes[] = {"servertravel second", "preparemapchange third; commitmapchange",
                                   "seamlesstravel first"};
    Rig *rig = rig_create(8, "server.bots=2 server.countdown=100ms");
    RigClient *client = rig_join(rig, "client.bot=on");
    rig->server->log = client->node.log = (Log){0};
    size_t after_ten_bytes = 0;
    for (uint32_t count = 1; count <= 1000; count++) {
        node_type(&rig->host, changes[count % COUNT_OF(changes)]);
        rig_run(rig, MS(600));
        assert_int_equal(client->core->game->maps.epoch, count + 1);
        if (count == 10) after_ten_bytes = allocated_bytes();
    }
    assert_between(allocated_bytes(), 1, after_ten_bytes + (64 << 10));
    rig_destroy(rig);
}

static void await_map(Rig *rig, const char *map) {
    assert_true(rig_run_until_event(rig, &rig->host, "map", SECONDS(20)) != NEVER_US);
    assert_string_equal(server_map(rig), map);
}

static void assert_options(const Rig *rig, uint32_t limit_s, int32_t bots) {
    assert_int_equal(rig->server->world->match.limit_ticks, limit_s * TICKS_PER_SECOND);
    assert_int_equal(rig->host.settings.server.bots, bots);
}

static void a_rotation_entrys_options_are_for_that_entry(void **state) {
    (void)state;
    Rig *rig = rig_create(10, "url=first?timelimit=2s "
                              "server.rotation=first,second?timelimit=5s?bots=2?mode=teams,third");
    rig_join(rig, "");
    await_map(rig, "second");
    assert_options(rig, 5, 2);
    assert_int_equal(rig->server->world->match.mode, MODE_TEAMS);
    await_map(rig, "third");
    assert_options(rig, 2, 0);
    assert_int_equal(rig->server->world->match.mode, MODE_FREE_FOR_ALL);

    // A command that takes the next entry is no different, and what the host sets meanwhile lasts.
    node_type(&rig->host, "seamlesstravel first; flush; seamlesstravel");
    await_map(rig, "first");
    await_map(rig, "second");
    node_type(&rig->host, "bots 1; seamlesstravel second");
    await_map(rig, "second");
    assert_options(rig, 5, 1);
    node_type(&rig->host, "seamlesstravel hub");
    await_map(rig, "hub");
    assert_options(rig, 2, 1);
    rig_destroy(rig);
}

static void a_rotation_may_name_a_map_twice(void **state) {
    (void)state;
    Rig *rig = rig_create(11, "server.time_limit=1s server.rotation=first,first?bots=1,third");
    rig_join(rig, "");
    await_map(rig, "first");
    assert_options(rig, 1, 1);
    await_map(rig, "third");
    assert_options(rig, 1, 0);
    rig_destroy(rig);
}

static void a_save_does_not_make_an_entrys_options_last(void **state) {
    (void)state;
    const Scratch scratch = scratch_create();
    Rig *rig = rig_create_storing(
        12, "server.time_limit=2s server.rotation=first,second?timelimit=5s,third",
        scratch.folder.text);
    rig_join(rig, "");
    await_map(rig, "second");
    node_type(&rig->host, "save kept");
    await_map(rig, "third");
    node_type(&rig->host, "load kept");
    await_map(rig, "second");
    assert_options(rig, 5, 0);
    await_map(rig, "third");
    assert_options(rig, 2, 0);

    await_map(rig, "first");
    await_map(rig, "second");
    rig_run(rig, SECONDS(1));
    rig_stop_server(rig, true);
    node_set(&rig->host, "server.time_limit=2s server.resume=on");
    rig_start_server(rig);
    assert_string_equal(server_map(rig), "second");
    assert_options(rig, 5, 0);
    node_type(&rig->host, "seamlesstravel");
    await_map(rig, "third");
    assert_options(rig, 2, 0);
    rig_destroy(rig);
    scratch_destroy(&scratch);
}

static void the_rotation_goes_on_and_a_prepared_map_stays_prepared(void **state) {
    (void)state;
    // Prepared during the match, and during its intermission.
    for (int64_t at_s = 0; at_s <= 4; at_s += 4) {
        Rig *rig = rig_create(13, "server.time_limit=2s server.rotation=first,second");
        RigClient *client = rig_join(rig, "");
        rig_run(rig, SECONDS(at_s));
        node_type(&rig->host, "preparemapchange third");
        await_map(rig, "second");
        rig_run(rig, SECONDS(1));
        assert_string_equal(client->core->game->maps.next_level->name, "third");

        // A commit in the next intermission comes before the rotation.
        rig_run(rig, SECONDS(3));
        assert_true(rig->server->travel.change.at_match_end);
        node_type(&rig->host, "commitmapchange");
        await_map(rig, "third");
        assert_playing_on(rig, client, "third");
        rig_destroy(rig);
    }
}

static void the_rotation_goes_on_after_a_change_that_fails(void **state) {
    (void)state;
    Rig *rig = rig_create(14, "server.time_limit=2s server.rotation=first,second");
    rig_join(rig, "");
    rig->cook.cook_us = SECONDS(3);
    node_type(&rig->host, "seamlesstravel missing");
    await_map(rig, "second");
    assert_int_equal(rig->server->world->match.number, 2);
    rig_destroy(rig);
}

static void the_rotation_skips_maps_that_fail_to_cook(void **state) {
    (void)state;
    Rig *rig =
        rig_create(14, "server.time_limit=2s server.rotation=first,missing,gone,second,lost");
    rig_join(rig, "");
    await_map(rig, "second");
    assert_int_equal(rig->server->world->match.number, 2);
    await_map(rig, "first");
    assert_int_equal(rig->server->world->match.number, 3);
    assert_int_equal(events_count(node_events(&rig->host), "travel_failed"), 3);
    rig_destroy(rig);
}

static void a_portal_works_while_a_map_is_prepared(void **state) {
    (void)state;
    Rig *rig = rig_create(15, "url=hub");
    RigClient *client = rig_join(rig, "");
    node_type(&rig->host, "preparemapchange third");
    rig_run(rig, SECONDS(1));
    World *const worlds[] = {rig->server->world, client->core->game->replica.world};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        robot_of(worlds[i], 0)->body.x_subpx = 5 * CELL_SUBPX + CELL_SUBPX / 2;
        robot_of(worlds[i], 0)->body.y_subpx = 2 * CELL_SUBPX + CELL_SUBPX / 2;
    }
    await_map(rig, "annex");
    node_type(&rig->host, "commitmapchange");
    await_map(rig, "third");
    assert_playing_on(rig, client, "third");
    rig_destroy(rig);
}

static void a_new_request_does_not_wait_for_the_cook_that_it_replaces(void **state) {
    (void)state;
    Rig *rig = rig_create(16, "");
    rig->cook.cook_us = SECONDS(1000);
    node_type(&rig->host, "seamlesstravel second");
    rig_run(rig, SECONDS(1));
    rig->cook.cook_us = MS(30);
    node_type(&rig->host, "seamlesstravel third");
    await_map(rig, "third");
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seamless_travel_loses_no_tick_and_no_input),
        cmocka_unit_test(a_new_match_keeps_names_and_totals),
        cmocka_unit_test(a_commit_carries_the_match_over),
        cmocka_unit_test(a_commit_that_comes_before_its_map_finishes_loading_in_one_pass),
        cmocka_unit_test(server_travel_counts_down_and_goes_through_the_pending_level),
        cmocka_unit_test(a_fresh_connection_keeps_what_was_learnt_of_a_bad_link),
        cmocka_unit_test(a_bad_request_leaves_the_match_alone),
        cmocka_unit_test(the_rotation_swaps_as_the_intermission_ends),
        cmocka_unit_test(the_server_waits_only_so_long_and_the_slow_one_fast_forwards_in),
        cmocka_unit_test(a_sleeper_wakes_on_the_right_map),
        cmocka_unit_test(travel_may_strike_at_any_step_of_a_join),
        cmocka_unit_test(flush_blocks_until_all_is_in_and_the_server_can_wait_for_it),
        cmocka_unit_test(a_thousand_changes_take_no_more_memory_than_ten),
        cmocka_unit_test(a_rotation_entrys_options_are_for_that_entry),
        cmocka_unit_test(a_rotation_may_name_a_map_twice),
        cmocka_unit_test(a_save_does_not_make_an_entrys_options_last),
        cmocka_unit_test(the_rotation_goes_on_and_a_prepared_map_stays_prepared),
        cmocka_unit_test(the_rotation_goes_on_after_a_change_that_fails),
        cmocka_unit_test(the_rotation_skips_maps_that_fail_to_cook),
        cmocka_unit_test(a_portal_works_while_a_map_is_prepared),
        cmocka_unit_test(a_new_request_does_not_wait_for_the_cook_that_it_replaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
