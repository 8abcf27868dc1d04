// Stalls of the main thread, and the three ways back.
#include "tests/game/state.h"
#include "tests/support/rig.h"
#include "tests/support/testing.h"

static const json_t *stall(Rig *rig, RigClient *client, int seconds) {
    node_type(&client->node, path_format("stall %ds", seconds).text);
    assert_between(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(2 * seconds + 10)),
                   SECONDS(seconds), SECONDS(2 * seconds + 10));
    return events_last(client->node.events, "catch_up");
}

static void assert_every_tick_agreed(Rig *rig, RigClient *client) {
    assert_true(rig_agrees(rig, client));
    const Agreement agreement = events_compare(node_events(&rig->host), node_events(&client->node));
    assert_int_equal(agreement.differed, 0);
    assert_int_equal(agreement.agreed, agreement.last_agreed_tick / TICKS_PER_SECOND);
}

static void fast_forward_shows_the_missed_ticks_and_eases_in(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.bots=4");
    RigClient *client = rig_join(rig, "client.bot=on");
    node_type(&client->node, "stall 5s");
    rig_run(rig, SECONDS(4));
    assert_int_equal(client->picture.catch_up.phase, PHASE_STALLED);
    const uint32_t events_before = client->picture.event_count;
    while (client->picture.catch_up.phase == PHASE_STALLED)
        rig_run(rig, MS(1));

    Picture last = client->picture;
    assert_between(last.catch_up.speed, 15, 25);
    for (; client->picture.catch_up.phase == PHASE_CATCHING_UP; rig_run(rig, MS(1))) {
        assert_int_equal(client->picture.event_count, events_before);
        assert_between(client->picture.tick - last.tick, 0, 22);
        assert_true(client->picture.catch_up.speed <= last.catch_up.speed);
        assert_true(client->picture.catch_up.backlog_ticks <= last.catch_up.backlog_ticks);
        last = client->picture;
    }
    assert_between(last.catch_up.speed, 1, 4);
    assert_string_equal(
        client->picture.notice,
        "5.0 s behind, caught up in 0.5 s (fast-forward). Meanwhile: health 100 to 80.");
    const json_t *report = events_last(node_events(&client->node), "catch_up method=fast-forward");
    assert_between(field_integer(report, "behind_ticks"), 299, 302);
    assert_between(field_real(report, "seconds"), 0.4, 0.5);
    assert_between(field_integer(report, "frames_drawn"), 25, 31);
    assert_every_tick_agreed(rig, client);
    rig_destroy(rig);
}

static void fast_forward_takes_a_tenth_of_a_short_stall(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "");
    assert_between(field_real(stall(rig, rig_join(rig, ""), 2), "seconds"), 0.15, 0.21);
    rig_destroy(rig);
}

static void a_chosen_speed_holds_however_long_it_takes(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "server.bots=2");
    RigClient *client = rig_join(rig, "client.catch_up_speed=4");
    assert_between(field_real(stall(rig, client, 6), "seconds"), 2, 2.15);
    const json_t *report = stall(rig, client, 90);
    assert_string_equal(field_text(report, "method"), "fast-forward");
    assert_between(field_real(report, "seconds"), 30, 30.2);
    assert_every_tick_agreed(rig, client);
    rig_destroy(rig);
}

static void the_speed_can_change_half_way(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "");
    RigClient *client = rig_join(rig, "client.catch_up_speed=2");
    node_type(&client->node, "stall 6s; wait 2s; set client.catch_up_speed 5");
    rig_run(rig, SECONDS(12));
    const json_t *report = events_last(node_events(&client->node), "catch_up");
    assert_between(field_real(report, "seconds"), 3, 3.2);
    rig_destroy(rig);
}

static void instant_runs_every_tick_and_draws_none(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "server.bots=4");
    RigClient *client = rig_join(rig, "client.catch_up=instant");
    const json_t *report = stall(rig, client, 70);
    assert_string_equal(field_text(report, "method"), "instant");
    assert_int_equal(field_integer(report, "frames_drawn"), 0);
    assert_every_tick_agreed(rig, client);
    rig_destroy(rig);
}

static void a_long_instant_still_draws_every_100_ms(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "");
    const json_t *report =
        stall(rig, rig_join(rig, "client.catch_up=instant client.step_cost=2ms"), 8);
    assert_between(field_real(report, "seconds"), 1, 1.2);
    assert_between(field_integer(report, "frames_drawn"), 9, 11);
    rig_destroy(rig);
}

static void skip_discards_the_backlog(void **state) {
    (void)state;
    Rig *rig = rig_create(7, "server.bots=4");
    RigClient *client = rig_join(rig, "client.catch_up=skip");
    const json_t *report = stall(rig, client, 5);
    assert_string_equal(field_text(report, "method"), "skip");
    assert_between(field_real(report, "seconds"), 0, 0.04);
    assert_int_equal(events_count(client->node.events, "checkpoint"), 0);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void fast_forward_skips_what_it_cannot_show_in_time(void **state) {
    (void)state;
    Rig *rig = rig_create(8, "");
    RigClient *client = rig_join(rig, "");
    assert_string_equal(field_text(stall(rig, client, 59), "method"), "fast-forward");
    assert_string_equal(field_text(stall(rig, client, 61), "method"), "skip");
    node_set(&client->node, "client.step_cost=3ms");
    rig_run(rig, SECONDS(2));
    assert_string_equal(field_text(stall(rig, client, 1), "method"), "fast-forward");
    assert_string_equal(field_text(stall(rig, client, 5), "method"), "skip");
    rig_destroy(rig);
}

static void a_short_hitch_is_plain_frame_skipping(void **state) {
    (void)state;
    Rig *rig = rig_create(9, "");
    RigClient *client = rig_join(rig, "");
    node_freeze(&client->node, MS(200));
    assert_true(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(2)) == NEVER_US);
    node_freeze(&client->node, MS(300));
    assert_between(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(2)), MS(300),
                   MS(360));
    rig_destroy(rig);
}

static void slow_drawing_keeps_the_tick_rate(void **state) {
    (void)state;
    const struct {
        const char *settings;
        uint32_t draws;
    } cases[] = {{"client.draw_cost=800ms", 1}, {"client.draw_cost=200ms", 5},
                 {"client.draw_cost=50ms", 20}, {"client.draw_cost=20ms", 50},
                 {"client.draw_cost=2ms", 60},  {"client.max_fps=20", 20},
                 {"client.max_fps=144", 144}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_create(i, "");
        RigClient *client = rig_join(rig, cases[i].settings);
        rig_run(rig, SECONDS(5));
        const PacingCounts counts = client->core->timing.pacer.per_second;
        assert_between(counts.ticks, 59, 61);
        if (i < 4) assert_between(counts.passes, 59, 61);
        assert_between(counts.draws, cases[i].draws - 1, cases[i].draws + 1);
        const uint32_t undrawn = 60 - MIN(counts.draws, 60);
        if (i > 0) assert_between(counts.skips, undrawn - MIN(undrawn, 2), undrawn + 2);
        assert_int_equal(events_count(node_events(&client->node), "catch_up"), 0);
        rig_destroy(rig);
    }
}

static void a_stall_is_the_same_with_a_minimise_event_and_without(void **state) {
    (void)state;
    Rig *rig = rig_create(10, "server.bots=2");
    RigClient *minimised = rig_join(rig, ""), *blocked = rig_join(rig, "");
    minimised->window.minimised = true;
    node_type(&blocked->node, "stall 20s");
    rig_run(rig, SECONDS(20));
    minimised->window.minimised = false;
    rig_run(rig, SECONDS(1));
    for (size_t i = 0; i < 2; i++) {
        RigClient *client = rig->clients[i];
        const json_t *report =
            events_last(node_events(&client->node), "catch_up method=fast-forward");
        assert_between(field_integer(report, "behind_ticks"), 1198, 1203);
        assert_between(field_real(report, "seconds"), 0.4, 0.51);
        assert_int_equal(events_count(client->node.events, "handshake message=Hello"), 1);
        assert_every_tick_agreed(rig, client);
    }
    rig_destroy(rig);
}

static void the_window_stalls_only_when_asked_to(void **state) {
    (void)state;
    const struct {
        const char *settings;
        bool minimised, stalls;
    } cases[] = {{"", false, false},
                 {"", true, true},
                 {"client.stall_on=focus", false, true},
                 {"client.stall_on=never", true, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_create(i, "");
        RigClient *client = rig_join(rig, cases[i].settings);
        client->window = (PlatformInput){.minimised = cases[i].minimised};
        rig_run(rig, SECONDS(1));
        assert_int_equal(rig_is_playing(rig, client), !cases[i].stalls);
        rig_destroy(rig);
    }
}

static void a_blocked_present_keeps_the_backlog_bounded(void **state) {
    (void)state;
    Rig *rig = rig_create(11, "server.bots=2");
    RigClient *client = rig_join(rig, "client.bot=on");
    const char *const costs[] = {"client.draw_cost=100ms", "client.draw_cost=1s"};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        node_set(&client->node, costs[i]);
        for (int second = 0; second < 60; second++) {
            rig_run(rig, SECONDS(1));
            assert_between(rig->server->world->tick - client->picture.tick + 30, 0, 30 + 125);
        }
    }
    node_set(&client->node, "client.draw_cost=0");
    rig_run(rig, SECONDS(1)); // The present that is under way.
    assert_between(rig_run_until_playing(rig, client, SECONDS(1)), 0, MS(200));
    assert_int_equal(events_count(node_events(&client->node), "joined"), 1);
    assert_int_equal(events_count(node_events(&rig->host), "player change=away"), 0);
    assert_every_tick_agreed(rig, client);
    rig_destroy(rig);
}

static void a_machine_that_cannot_keep_up_says_so_and_still_responds(void **state) {
    (void)state;
    Rig *rig = rig_create(12, "server.bots=2");
    RigClient *client = rig_join(rig, "");
    node_set(&client->node, "client.step_cost=25ms");
    rig_run(rig, SECONDS(10));
    const uint16_t transfers = client->core->players.items->connection.session.transfer_count;
    const uint32_t polls = client->poll_count, frames = client->picture.frame_count;
    rig_run(rig, SECONDS(60));
    assert_non_null(strstr(client->picture.notice, "cannot keep up"));
    assert_int_equal(events_count(node_events(&client->node), "too_slow"), 1);
    assert_int_equal(client->core->players.items->connection.session.transfer_count, transfers);
    assert_true(client->poll_count - polls >= 600 && client->picture.frame_count - frames >= 600);

    node_set(&client->node, "client.step_cost=0");
    assert_between(rig_run_until_playing(rig, client, SECONDS(2)), 0, SECONDS(1));
    assert_true(rig_agrees(rig, client));

    node_set(&client->node, "client.step_cost=25ms");
    rig_run(rig, SECONDS(10));
    node_type(&client->node, "quit");
    rig_run(rig, MS(250));
    assert_true(client->node.console.quit);
    rig_destroy(rig);
}

static void a_machine_that_barely_keeps_up_reaches_live_play(void **state) {
    (void)state;
    Rig *rig = rig_create(13, "server.bots=7");
    rig_run(rig, SECONDS(30));
    RigClient *client =
        rig_join(rig, "client.step_cost=15.1ms client.net_sim=delay=50ms client.bot=on");
    rig_run(rig, SECONDS(30));
    assert_int_equal(events_count(node_events(&client->node), "catch_up"), 0);
    assert_between(field_real(stall(rig, client, 5), "seconds"), 0, 2);
    assert_int_equal(events_count(client->node.events, "too_slow"), 0);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void a_local_game_pauses_for_a_stall(void **state) {
    (void)state;
    Rig *rig = rig_create(14, "server.bots=3 server.local=on");
    RigClient *client = rig_join(rig, "");
    const uint32_t clock_ticks = rig->server->world->match.elapsed_ticks;
    node_freeze(&client->node, SECONDS(20));
    rig_run(rig, MS(19990));
    assert_true(rig->server->world->paused);
    rig_run(rig, MS(200));
    assert_false(rig->server->world->paused);
    assert_between(rig->server->world->match.elapsed_ticks - clock_ticks, 1, 30);
    assert_int_equal(events_count(node_events(&rig->host), "player change=away"), 0);
    assert_every_tick_agreed(rig, client);
    rig_destroy(rig);
}

static void a_local_game_plays_on_through_a_stall_that_the_player_asked_for(void **state) {
    (void)state;
    Rig *rig = rig_create(14, "server.bots=3 server.local=on");
    RigClient *client = rig_join(rig, "client.catch_up_speed=4");
    node_type(&client->node, "stall 5s");
    for (int tick = 0; tick < 8 * TICKS_PER_SECOND; tick++) {
        rig_run(rig, TICK_US);
        assert_false(rig->server->world->paused);
    }
    assert_between(
        field_integer(events_last(node_events(&client->node), "catch_up"), "behind_ticks"), 295,
        310);
    node_freeze(&client->node, SECONDS(2));
    rig_run(rig, SECONDS(1));
    assert_true(rig->server->world->paused);
    rig_destroy(rig);
}

static void a_paused_game_leaves_nothing_to_catch_up_on(void **state) {
    (void)state;
    const char *const settings[] = {"", "client.catch_up_speed=4", "client.catch_up=instant",
                                    "client.catch_up=skip", "client.draw_cost=300ms"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Rig *rig = rig_create(i, "server.bots=2 server.local=on");
        RigClient *client = rig_join(rig, settings[i]);
        for (int by_command = 0; by_command <= 1; by_command++) {
            if (by_command) node_type(&rig->host, "pause on");
            rig_run(rig, SECONDS(2));
            node_freeze(&client->node, SECONDS(5));
            rig_run(rig, SECONDS(4));
            assert_true(rig->server->world->paused);
            rig_run(rig, SECONDS(4));
            node_freeze(&client->node, SECONDS(70));
            rig_run(rig, SECONDS(76));
            assert_int_equal(rig->server->world->paused, by_command);
            assert_true(rig_is_playing(rig, client));
            assert_int_equal(events_count(node_events(&client->node), "catch_up"), 0);
        }
        rig_destroy(rig);
    }
}

static void a_report_counts_only_the_ticks_that_were_played(void **state) {
    (void)state;
    Rig *rig = rig_create(15, "");
    RigClient *client = rig_join(rig, "");
    node_type(&rig->host, "wait 2s; pause on");
    assert_between(field_integer(stall(rig, client, 5), "behind_ticks"), 117, 123);
    rig_destroy(rig);
}

static void a_stall_inside_a_draw_is_fast_forwarded(void **state) {
    (void)state;
    Rig *rig = rig_create(16, "server.bots=2");
    RigClient *client = rig_join(rig, "client.draw_cost=30ms client.catch_up_speed=4 "
                                      "client.min_desired_frame_rate=20");
    int64_t *const stalls_us[] = {&client->draw_freeze_us, &client->draw_block_us};
    for (size_t i = 0; i < COUNT_OF(stalls_us); i++) {
        rig_run(rig, SECONDS(1));
        *stalls_us[i] = SECONDS(3);
        rig_run(rig, SECONDS(1));
        as_test_input(&client->window.first.presses)->dash = true;
        rig_run(rig, MS(2100));
        assert_false(as_test_input(&client->core->players.items->input.presses)->dash);
        assert_between(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(2)), MS(850),
                       MS(1150));
        assert_between(field_integer(events_last(client->node.events, "catch_up"), "frames_drawn"),
                       30, 38);
    }
    assert_int_equal(events_count(client->node.events, "detail"), 0);
    assert_every_tick_agreed(rig, client);
    rig_destroy(rig);
}

static void a_stall_during_a_fast_forward_is_fast_forwarded_too(void **state) {
    (void)state;
    Rig *rig = rig_create(17, "");
    RigClient *client = rig_join(rig, "client.catch_up_speed=4");
    client->draw_freeze_us = SECONDS(3);
    rig_run(rig, MS(3010));
    client->draw_freeze_us = SECONDS(3); // In the very next draw, so no median could hide both.
    rig_run(rig, SECONDS(6));
    assert_int_equal(events_count(node_events(&client->node), "catch_up"), 1);
    assert_between(field_real(events_last(client->node.events, "catch_up"), "seconds"), 1.9, 2.2);
    rig_destroy(rig);
}

static void a_stall_inside_a_step_leaves_the_step_cost_alone(void **state) {
    (void)state;
    Rig *rig = rig_create(18, "");
    RigClient *client = rig_join(rig, "client.step_cost=14ms");
    rig_run(rig, SECONDS(5));
    const Replica *replica = &client->core->game->replica;
    node_set(&client->node, "client.step_cost=1s");
    for (const uint32_t count = replica->step_count; replica->step_count == count;)
        rig_run(rig, MS(1));
    node_set(&client->node, "client.step_cost=14ms");
    assert_between(replica->step_cost_us, MS(14), MS(14) + 10);
    rig_run(rig, SECONDS(5));
    assert_int_equal(events_count(node_events(&client->node), "too_slow"), 0);
    rig_destroy(rig);
}

static void a_stall_at_either_end_leaves_the_round_trip_alone(void **state) {
    (void)state;
    Rig *rig = rig_create(19, "");
    RigClient *client = rig_join(rig, "client.net_sim=delay=25ms");
    const Connection *connection = &client->core->players.items->connection;
    rig_run(rig, SECONDS(3));
    while (connection->unanswered_pings == 0)
        rig_run(rig, MS(1));
    node_freeze(&client->node, SECONDS(2));
    for (int ms = 0; ms < 3000; ms++, rig_run(rig, MS(1)))
        assert_between(connection->last_rtt_us, MS(50), MS(100));

    // The link dies while the server is stopped, so only the oldest pings are answered.
    node_freeze(&rig->host, SECONDS(3));
    rig_run(rig, SECONDS(2));
    node_cut(&client->node, MS(990));
    for (int ms = 0; ms < 3000; ms++, rig_run(rig, MS(1)))
        assert_between(connection_rtt_us(connection), MS(50), MS(100));
    rig_destroy(rig);
}

// The server's ticks, and what they took from the player in seat 0.
typedef struct {
    uint32_t ticks, moves, dashes;
} KeyCounts;

static void count_keys(Rig *rig, void *context) {
    KeyCounts *counts = context;
    counts->ticks++;
    counts->moves += test_input(rig->server->world, 0)->move != 0;
    counts->dashes += test_input(rig->server->world, 0)->dash;
}

static RigClient *join_holding_a_key(Rig *rig, const char *settings, KeyCounts *counts) {
    RigClient *client = rig_join(rig, settings);
    as_test_input(&client->window.first.held)->move = 1;
    rig_run(rig, SECONDS(10));
    *counts = (KeyCounts){0};
    rig->after_server_tick = count_keys;
    rig->context = counts;
    return client;
}

static void slow_drawing_keeps_every_key_and_stays_live(void **state) {
    (void)state;
    const int draws_ms[] = {50, 101, 200, 240, 300, 520, 800, 1000};
    const struct {
        const char *server, *link;
    } games[] = {{"", "delay=0"},
                 {"server.local=on", "delay=0"},
                 {"", "delay=75ms,jitter=20ms,duplicate=10%"}};
    for (size_t i = 0; i < COUNT_OF(draws_ms) * COUNT_OF(games); i++) {
        const int draw_ms = draws_ms[i / COUNT_OF(games)];
        Rig *rig = rig_create(i, games[i % COUNT_OF(games)].server);
        const Path settings = path_format("client.draw_cost=%dms client.net_sim=%s", draw_ms,
                                          games[i % COUNT_OF(games)].link);
        KeyCounts counts;
        RigClient *client = join_holding_a_key(rig, settings.text, &counts);
        const uint32_t played_before = rig->server->world->match.elapsed_ticks;
        for (int tap = 0; tap < 20; tap++) {
            as_test_input(&client->window.first.presses)->dash = true;
            rig_run(rig, MS(draw_ms + 60));
            assert_int_equal(client->picture.catch_up.phase, PHASE_LIVE);
            assert_between((double)client->core->players.items->inputs.clock.tick -
                               rig->server->world->tick,
                           -61, 12);
        }
        rig_run(rig, SECONDS(2));
        assert_int_equal(counts.moves, counts.ticks);
        assert_int_equal(counts.dashes, 20);
        assert_int_equal(rig->server->world->match.elapsed_ticks - played_before, counts.ticks);
        assert_int_equal(events_count(node_events(&client->node), "catch_up"), 0);

        node_set(&client->node, "client.draw_cost=0");
        rig_run(rig, SECONDS(5));
        assert_int_equal(counts.moves, counts.ticks);
        assert_true(rig_agrees(rig, client));
        rig_destroy(rig);
    }
}

static void slow_drawing_keeps_held_keys_on_a_lossy_link(void **state) {
    (void)state;
    Rig *rig = rig_create(20, "");
    KeyCounts counts;
    RigClient *client = join_holding_a_key(rig, "client.net_sim=delay=25ms,loss=10%", &counts);
    node_set(&client->node, "client.draw_cost=500ms");
    rig_run(rig, SECONDS(5));
    // The first slow draw cannot be told from a stall.
    const size_t reports = events_count(node_events(&client->node), "catch_up");
    counts = (KeyCounts){0};
    rig_run(rig, SECONDS(60));
    assert_int_equal(counts.moves, counts.ticks);
    assert_int_equal(events_count(node_events(&client->node), "catch_up"), reports);
    rig_destroy(rig);
}

static void a_real_stall_releases_the_keys_however_slow_drawing_is(void **state) {
    (void)state;
    const int draws_ms[] = {0, 30, 300, 1000};
    for (size_t i = 0; i < COUNT_OF(draws_ms); i++) {
        Rig *rig = rig_create(i, "");
        KeyCounts counts;
        RigClient *client = join_holding_a_key(
            rig, path_format("client.draw_cost=%dms", draws_ms[i]).text, &counts);
        const int excused_ticks = draws_ms[i] > 100 ? draws_ms[i] * TICKS_PER_SECOND / 1000 : 0;
        client->draw_block_us = SECONDS(5);
        while (client->draw_block_us > 0)
            rig_run(rig, MS(1));
        counts = (KeyCounts){0};
        rig_run(rig, SECONDS(4));
        assert_between((int)counts.moves - excused_ticks, NEUTRAL_AFTER_TICKS - 3,
                       NEUTRAL_AFTER_TICKS + 1);
        rig_run(rig, SECONDS(8));
        assert_int_equal(events_count(node_events(&client->node), "catch_up"), 1);

        node_type(&client->node, "stall 5s");
        while (!client->core->stall.under_way)
            rig_run(rig, MS(1));
        counts = (KeyCounts){0};
        rig_run(rig, SECONDS(4));
        assert_between(counts.moves, 0, 4);
        rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_forward_shows_the_missed_ticks_and_eases_in),
        cmocka_unit_test(fast_forward_takes_a_tenth_of_a_short_stall),
        cmocka_unit_test(a_chosen_speed_holds_however_long_it_takes),
        cmocka_unit_test(the_speed_can_change_half_way),
        cmocka_unit_test(instant_runs_every_tick_and_draws_none),
        cmocka_unit_test(a_long_instant_still_draws_every_100_ms),
        cmocka_unit_test(skip_discards_the_backlog),
        cmocka_unit_test(fast_forward_skips_what_it_cannot_show_in_time),
        cmocka_unit_test(a_short_hitch_is_plain_frame_skipping),
        cmocka_unit_test(slow_drawing_keeps_the_tick_rate),
        cmocka_unit_test(a_stall_is_the_same_with_a_minimise_event_and_without),
        cmocka_unit_test(the_window_stalls_only_when_asked_to),
        cmocka_unit_test(a_blocked_present_keeps_the_backlog_bounded),
        cmocka_unit_test(a_machine_that_cannot_keep_up_says_so_and_still_responds),
        cmocka_unit_test(a_machine_that_barely_keeps_up_reaches_live_play),
        cmocka_unit_test(a_stall_inside_a_draw_is_fast_forwarded),
        cmocka_unit_test(a_stall_during_a_fast_forward_is_fast_forwarded_too),
        cmocka_unit_test(a_stall_inside_a_step_leaves_the_step_cost_alone),
        cmocka_unit_test(a_stall_at_either_end_leaves_the_round_trip_alone),
        cmocka_unit_test(slow_drawing_keeps_every_key_and_stays_live),
        cmocka_unit_test(slow_drawing_keeps_held_keys_on_a_lossy_link),
        cmocka_unit_test(a_real_stall_releases_the_keys_however_slow_drawing_is),
        cmocka_unit_test(a_paused_game_leaves_nothing_to_catch_up_on),
        cmocka_unit_test(a_report_counts_only_the_ticks_that_were_played),
        cmocka_unit_test(a_local_game_pauses_for_a_stall),
        cmocka_unit_test(a_local_game_plays_on_through_a_stall_that_the_player_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
