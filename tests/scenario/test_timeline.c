// What the timeline records of stalls, and the settings that show what frame skipping is for.
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static const Timeline *timeline_of(const RigClient *client) {
    return client->core->stats->timeline;
}

static uint32_t waiting_ticks(const RigClient *client) {
    const TimelineSample now = timeline_now(timeline_of(client));
    return sample_waiting_ticks(&now);
}

// All of the last `length_us` as one column.
static TimelineColumn look_back(const RigClient *client, int64_t length_us) {
    const int64_t now_us = timeline_now(timeline_of(client)).time_us;
    TimelineColumn column;
    timeline_plot(timeline_of(client), now_us - length_us, now_us, &column, 1);
    return column;
}

static void each_mode_leaves_its_own_strip_of_ticks(void **state) {
    (void)state;
    const struct {
        const char *settings;
        uint32_t not_drawn, not_run, waiting;
    } cases[] = {{"client.catch_up_speed=4", 240, 0, 0},
                 {"client.catch_up=instant", 240, 0, 0},
                 {"client.catch_up=skip", 0, 240, 0},
                 {"client.catch_up=none", 0, 0, 240}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_create(i, "");
        RigClient *client = rig_join(rig, cases[i].settings);
        rig_run(rig, SECONDS(1));
        node_type(&client->node, "stall 4s");
        rig_run(rig, SECONDS(8));
        const TimelineColumn all = look_back(client, MS(8500));
        assert_true(abs((int)(all.fates[FATE_NOT_DRAWN] - cases[i].not_drawn)) <= 10);
        assert_true(abs((int)(all.fates[FATE_NOT_RUN] - cases[i].not_run)) <= 10);
        assert_true(abs((int)(all.fates[FATE_WAITING] - cases[i].waiting)) <= 10);
        assert_int_equal((all.sample.marks & MARK_SNAPSHOT) != 0, cases[i].not_run > 0);

        assert_int_equal(timeline_stall_count(timeline_of(client)), 1);
        const StallSummary stall = timeline_stall(timeline_of(client), 0);
        assert_between(stall.ended_us - stall.began_us, MS(3980), MS(4040));
        assert_between(stall.peak_ticks, 238, 245);
        assert_int_equal(stall.live_us == NEVER_US, cases[i].waiting > 0);
        if (i == 0) assert_between(stall.live_us - stall.ended_us, MS(1300), MS(1500));
        if (i == 0) assert_between(stall.frames_drawn, 78, 90);
        rig_destroy(rig);
    }
}

static void the_rise_is_filled_in_after_the_main_thread_was_blocked(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "");
    RigClient *client = rig_join(rig, "");
    rig_run(rig, SECONDS(1));
    client->draw_block_us = SECONDS(3);
    rig_run(rig, SECONDS(5));
    const StallSummary stall = timeline_stall(timeline_of(client), 0);
    TimelineColumn seconds[3];
    timeline_plot(timeline_of(client), stall.began_us, stall.began_us + SECONDS(3), seconds, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_between(sample_waiting_ticks(&seconds[i].sample), 60 * i + 57, 60 * i + 62);
        assert_true(seconds[i].sample.waiting_bytes >
                    (i ? seconds[i - 1].sample.waiting_bytes : 0));
        assert_true(seconds[i].sample.marks & MARK_STALL);
    }
    assert_int_equal(timeline_now(timeline_of(client)).waiting_bytes, 0);
    rig_destroy(rig);
}

static void a_stalled_window_counts_what_piles_up(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "");
    RigClient *client = rig_join(rig, "");
    client->window.minimised = true;
    rig_run(rig, SECONDS(2));
    assert_between(waiting_ticks(client), 116, 122);
    rig_run(rig, SECONDS(2));
    assert_between(waiting_ticks(client), 233, 242); // The server now holds up to three back.
    client->window.minimised = false;
    rig_run(rig, SECONDS(1));
    assert_int_equal(waiting_ticks(client), 0);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

// How many of the next second's ticks bring the stalled client anything.
static uint32_t count_arrivals(Rig *rig, const RigClient *client) {
    uint32_t count = 0;
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        const uint64_t before = client->node.endpoint->received_bytes;
        rig_run(rig, SECOND_US / TICKS_PER_SECOND);
        count += client->node.endpoint->received_bytes > before;
    }
    return count;
}

static void an_away_client_gets_every_tick_in_fewer_packets(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "");
    RigClient *client = rig_join(rig, "client.catch_up=instant");
    client->window.minimised = true;
    rig_run(rig, SECONDS(1));
    assert_between(count_arrivals(rig, client), 59, 60);
    rig_run(rig, SECONDS(2));
    assert_between(count_arrivals(rig, client), 14, 16);
    client->window.minimised = false;
    rig_run(rig, MS(100));
    Replica *replica = &client->core->game->replica;
    assert_between(server_world(rig->server)->tick - replica->newest_tick, 0, 1);
    assert_int_equal(replica_ready_ticks(replica), replica_backlog_ticks(replica));
    assert_between(count_arrivals(rig, client), 59, 60);
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void a_dead_link_is_marked_and_so_is_the_reconnection(void **state) {
    (void)state;
    Rig *rig = rig_create(7, "");
    RigClient *client = rig_join(rig, "");
    node_cut(&client->node, SECONDS(6));
    rig_run(rig, SECONDS(5));
    const TimelineSample now = timeline_now(timeline_of(client));
    assert_between(sample_behind_ticks(&now), 295, 305);
    assert_int_equal(sample_waiting_ticks(&now), 0);
    rig_run(rig, SECONDS(5));
    assert_int_equal(look_back(client, SECONDS(10)).sample.marks,
                     MARK_SILENCE | MARK_RECONNECTION | MARK_CATCH_UP);
    const StallSummary silence = timeline_stall(timeline_of(client), 0);
    assert_true(silence.is_silence);
    assert_between(silence.ended_us - silence.began_us, MS(5950), MS(7000));
    assert_int_equal(timeline_stall_count(timeline_of(client)), 1);
    rig_destroy(rig);
}

static void a_fast_forward_counts_its_skips(void **state) {
    (void)state;
    Rig *rig = rig_create(8, "");
    RigClient *client = rig_join(rig, "client.catch_up_speed=3");
    node_type(&client->node, "stall 8s");
    rig_run(rig, SECONDS(11));
    assert_between(client->core->timing.pacer.per_second.skips, 117, 123);
    rig_destroy(rig);
}

static void none_stays_behind_until_another_mode_is_chosen(void **state) {
    (void)state;
    Rig *rig = rig_create(9, "");
    RigClient *client = rig_join(rig, "client.catch_up=none client.max_fps=144");
    node_type(&client->node, "stall 2s");
    rig_run(rig, SECONDS(30));
    assert_between(waiting_ticks(client), 117, 123);
    node_type(&client->node, "stall 1s");
    rig_run(rig, SECONDS(3));
    assert_between(waiting_ticks(client), 176, 184);
    node_type(&client->node, "set client.catch_up fast-forward");
    rig_run(rig, SECONDS(2));
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void without_frame_skipping_slow_drawing_slows_play(void **state) {
    (void)state;
    Rig *rig = rig_create(10, "");
    RigClient *client = rig_join(rig, "client.draw_cost=50ms");
    node_type(&client->node, "set client.frame_skip off");
    rig_run(rig, SECONDS(6));
    const PacingCounts counts = client->core->timing.pacer.per_second;
    assert_between(counts.ticks, 19, 21);
    assert_int_equal(counts.skips, 0);
    assert_between(waiting_ticks(client), 230, 245);
    node_type(&client->node, "set client.frame_skip on");
    rig_run(rig, SECONDS(2));
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);
}

static void a_stall_is_in_the_charts_the_trace_and_the_text_plot(void **state) {
    const char *folder = ((const Scratch *)*state)->folder.text;
    Rig *rig = rig_create(11, "");
    RigClient *client = rig_join(rig, "client.catch_up=instant");
    node_type(&client->node, "stat timeline; trace start; wait 1s; stall 3s");
    rig_run(rig, SECONDS(6));
    node_type(&client->node,
              path_format("dumpcharts %s; trace stop %s/trace.json", folder, folder).text);
    rig_run(rig, MS(100));
    assert_non_null(strstr(node_output(&client->node), "3.0 s stall, peak 18"));
    assert_non_null(strstr(node_output(&client->node), "-------------------------------------"));

    json_t *charts = json_load_file(path_format("%s/charts.json", folder).text, 0, NULL);
    const json_t *stall = json_array_get(json_object_get(charts, "stalls"), 0);
    const json_int_t peak = json_integer_value(json_object_get(stall, "peak_backlog"));
    assert_between(peak, 179, 183);
    assert_int_equal(json_integer_value(json_object_get(stall, "ticks_run")), peak);
    const char *const tables[] = {"timeline", "stall_timelines"};
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        const json_t *rows = json_object_get(charts, tables[table]);
        json_int_t not_drawn = 0;
        for (size_t i = 0; i < json_array_size(rows); i++)
            not_drawn += json_integer_value(json_object_get(json_array_get(rows, i), "not_drawn"));
        assert_between(not_drawn, 175, 190);
    }
    json_decref(charts);

    json_t *trace = json_load_file(path_format("%s/trace.json", folder).text, 0, NULL);
    const json_t *events = json_object_get(trace, "traceEvents");
    json_int_t backlog = 0, bytes = 0, steps = 0, first_tick = INT32_MAX, last_tick = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i), *args = json_object_get(event, "args");
        backlog = MAX(backlog, json_integer_value(json_object_get(args, "backlog")));
        bytes = MAX(bytes, json_integer_value(json_object_get(args, "queued_bytes")));
        if (strcmp(field_text(event, "name"), "simulate") != 0) continue;
        const json_int_t tick = json_integer_value(json_object_get(args, "tick"));
        first_tick = MIN(first_tick, tick);
        last_tick = MAX(last_tick, tick);
        steps++;
    }
    assert_int_equal(backlog, peak);
    assert_int_equal(bytes, timeline_stall(timeline_of(client), 0).peak_bytes);
    assert_between(steps, 355, 365);
    assert_int_equal(last_tick - first_tick + 1, steps);
    json_decref(trace);
    rig_destroy(rig);
}

static void none_follows_the_server_to_another_map(void **state) {
    (void)state;
    Rig *rig = rig_create(12, "");
    RigClient *client = rig_join(rig, "client.catch_up=none");
    node_type(&client->node, "stall 2s");
    rig_run(rig, SECONDS(3));
    node_type(&rig->host, "seamlesstravel second");
    rig_run(rig, SECONDS(10));
    assert_string_equal(client->picture.map, "second");
    assert_true(look_back(client, SECONDS(10)).sample.marks & MARK_MAP_CHANGE);
    assert_between(waiting_ticks(client), 117, 130);
    rig_destroy(rig);
}

static void an_old_stall_outlasts_the_thinning_of_samples(void **state) {
    (void)state;
    Trace trace;
    trace_init(&trace, NULL);
    Timeline *timeline = timeline_create(&trace);
    timeline_begin(timeline, 0, 1, 1);
    for (uint32_t tick = 2; tick <= 3600 * TICKS_PER_SECOND; tick++) {
        const bool stalled = tick > 600 && tick <= 1200;
        timeline_note_packet(timeline, (tick - 1) * SECOND_US / TICKS_PER_SECOND, 10, tick);
        timeline_note_flow(timeline, stalled ? FLOW_STALLED : FLOW_LIVE);
        if (!stalled) timeline_note_run(timeline, tick);
    }
    TimelineColumn minutes[60];
    timeline_plot(timeline, 0, SECONDS(3600), minutes, COUNT_OF(minutes));
    assert_between(sample_waiting_ticks(&minutes[0].sample), 599, 600);
    assert_int_equal(sample_waiting_ticks(&minutes[1].sample), 0);
    TimelinePlot plot;
    timeline_plot_stall(timeline, 0, &plot);
    assert_int_equal(timeline_stall(timeline, 0).peak_bytes, 6010);
    assert_between(sample_waiting_ticks(&plot.columns[plot.column_count / 2].sample), 297, 304);
    timeline_destroy(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_leaves_its_own_strip_of_ticks),
        cmocka_unit_test(the_rise_is_filled_in_after_the_main_thread_was_blocked),
        cmocka_unit_test(a_stalled_window_counts_what_piles_up),
        cmocka_unit_test(an_away_client_gets_every_tick_in_fewer_packets),
        cmocka_unit_test(a_dead_link_is_marked_and_so_is_the_reconnection),
        cmocka_unit_test(a_fast_forward_counts_its_skips),
        cmocka_unit_test(none_stays_behind_until_another_mode_is_chosen),
        cmocka_unit_test(without_frame_skipping_slow_drawing_slows_play),
        SCRATCH_TEST(a_stall_is_in_the_charts_the_trace_and_the_text_plot),
        cmocka_unit_test(none_follows_the_server_to_another_map),
        cmocka_unit_test(an_old_stall_outlasts_the_thinning_of_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
