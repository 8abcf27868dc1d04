// Stalls of the main thread, and the three ways back.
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
    assert_string_equal(client->picture.notice, "5.0 s behind, caught up in 0.5 s (fast-forward)");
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
    } cases[] = {{"client.draw_cost=200ms", 5},
                 {"client.draw_cost=50ms", 20},
                 {"client.draw_cost=2ms", 60},
                 {"client.max_fps=20", 20},
                 {"client.max_fps=144", 144}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_create(i, "");
        RigClient *client = rig_join(rig, cases[i].settings);
        rig_run(rig, SECONDS(5));
        const PacingCounts counts = client->core->pacer.per_second;
        assert_between(counts.ticks, 59, 61);
        assert_between(counts.draws, cases[i].draws - 1, cases[i].draws + 1);
        assert_int_equal(counts.skips > 0, cases[i].draws < 60 && i < 2);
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
    const uint16_t transfers = client->core->players->connection.channel.transfer_count;
    const uint32_t polls = client->poll_count, frames = client->picture.frame_count;
    rig_run(rig, SECONDS(60));
    assert_non_null(strstr(client->picture.notice, "cannot keep up"));
    assert_int_equal(events_count(node_events(&client->node), "too_slow"), 1);
    assert_int_equal(client->core->players->connection.channel.transfer_count, transfers);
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
    node_type(&client->node, "stall 20s");
    rig_run(rig, MS(19990));
    assert_true(rig->server->world->paused);
    rig_run(rig, MS(200));
    assert_false(rig->server->world->paused);
    assert_between(rig->server->world->match.elapsed_ticks - clock_ticks, 1, 30);
    assert_int_equal(events_count(node_events(&rig->host), "player change=away"), 0);
    assert_every_tick_agreed(rig, client);
    rig_destroy(rig);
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
        cmocka_unit_test(a_local_game_pauses_for_a_stall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
