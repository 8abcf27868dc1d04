// The statistics of whole games.
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/game/state.h"
#include "tests/support/assert_text.h"

static void run_about_and_fire(Rig *rig, RigClient *client, int seconds) {
    for (int i = 0; i < seconds; i++) {
        *as_test_input(&client->window.first.held) =
            (TestInput){.move = (uint8_t)(1 + i * 5 % MOVE_DIRECTIONS),
                        .aim = (uint16_t)(i * 211 % AIM_STEPS),
                        .fire = true};
        as_test_input(&client->window.first.presses)->dash = true;
        rig_run(rig, SECONDS(1));
    }
}

// Without bots, which allocate a route the first time that any of them heads for each marker.
static void steady_play_allocates_nothing(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "run.memory_chart=1s");
    RigClient *client = rig_join(rig, "run.memory_chart=1s");
    // The rig's link simulator allocates for each packet, so the client goes round it.
    Transport *simulator = client->node.transport;
    client->node.transport = client->core->desc.transport = &client->node.endpoint->base;
    node_type(&client->node, "stat memory; stat tick");
    run_about_and_fire(rig, client, 3);

    const MemoryCalls before = memory_calls();
    const uint32_t events_before = client->picture.event_count;
    run_about_and_fire(rig, client, 60);
    const MemoryCalls after = memory_calls();
    assert_memory_equal(&before, &after, sizeof before);
    assert_true(client->picture.event_count > events_before + 100);
    assert_text_contains(node_output(&client->node), "frame: ours 0.0/0.0/0.0");
    assert_true(rig->server->stats->arena.peak_size > 0);
    assert_true(rig_agrees(rig, client));
    client->node.transport = client->core->desc.transport = simulator;
    rig_destroy(rig);
}

static uint8_t marks_since(const Charts *charts, int64_t from_us) {
    uint8_t marks = 0;
    for (int64_t i = from_us / charts_slot_us(charts); i < TIMELINE_SLOTS; i++)
        marks |= charts->timeline[i].marks;
    return marks;
}

static void assert_last_hitch(const Charts *charts, Cause cause, const char *step) {
    assert_int_equal(frame_cause(&charts->last_hitch), cause);
    assert_string_equal(charts->last_hitch.step, step);
}

static void a_client_names_what_held_it_up(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "");
    RigClient *client = rig_join(rig, "");
    const Charts *charts = &client->core->stats->charts;
    rig_run(rig, SECONDS(2));
    const int64_t settled_us = charts->last.ended_us;
    assert_int_equal(charts->hitch_count, 0);
    assert_between(stats_fps(client->core->stats), 59.5, 60.5);

    node_type(&client->node, "stat hitches; stall 2s");
    rig_run(rig, SECONDS(4));
    assert_int_equal(charts->hitches[2].count, 1);
    assert_last_hitch(charts, CAUSE_GAME, "stalled");
    assert_int_equal(marks_since(charts, settled_us), MARK_STALL | MARK_CATCH_UP);
    assert_text_contains(node_output(&client->node), "ms (game: stalled)");

    node_type(&client->node, "set client.draw_cost 160ms; wait 1s; set client.draw_cost 0");
    rig_run(rig, SECONDS(3));
    assert_int_equal(charts->hitch_count, 2);
    assert_last_hitch(charts, CAUSE_RENDER, "draw");
    assert_between(charts->bound[CAUSE_RENDER].count, 6, 8);

    node_type(&client->node, "set client.step_cost 120ms; wait 100ms; set client.step_cost 0");
    rig_run(rig, SECONDS(3));
    assert_last_hitch(charts, CAUSE_GAME, "world");

    node_type(&rig->host, "seamlesstravel second");
    rig_run(rig, SECONDS(3));
    assert_true(marks_since(charts, settled_us) & MARK_MAP_CHANGE);
    assert_true(marks_since(&rig->server->stats->charts, 0) & MARK_MAP_CHANGE);
    rig_destroy(rig);
}

static void a_server_charts_its_ticks_but_not_its_sleep(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    const Charts *charts = &rig->server->stats->charts;
    rig_run(rig, SECONDS(5));
    rig_join(rig, "");
    node_type(&rig->host, "stat fps; stat streaming");
    rig_run(rig, SECONDS(3));
    assert_int_equal(charts->fps[0].count + charts->fps[1].count, 0);
    assert_text_contains(node_output(&rig->host), "fps: 60.0");
    assert_text_contains(node_output(&rig->host), "one of: fps, hitches, memory, tick, none");
    node_freeze(&rig->host, MS(600));
    rig_run(rig, SECONDS(2));
    assert_int_equal(charts->hitch_count, 1);
    assert_last_hitch(charts, CAUSE_GAME, "woke late");
    assert_int_equal(marks_since(charts, 0), MARK_STALL | MARK_CATCH_UP);
    rig_destroy(rig);
}

static void a_remote_admin_writes_no_files(void **state) {
    const Path secret = path_format("run.admin_file=%s", scratch_write(*state, "s", "hush\n").text);
    Rig *rig = rig_create(4, secret.text);
    RigClient *admin = rig_join(rig, secret.text);
    const Path folder = scratch_path(*state, "charts");
    node_type(&admin->node, path_format("admin dumpcharts %s", folder.text).text);
    rig_run(rig, SECONDS(1));
    assert_text_contains(admin->picture.notice, "own console");
    assert_false(file_exists(scratch_path(*state, "charts/charts.json").text));
    rig_destroy(rig);
}

static void animation_usage_is_saved_every_ten_minutes_and_at_exit(void **state) {
    Rig *rig = rig_create(5, "");
    RigClient *client = rig_add_client(rig, "");
    rig_kill_client(client);
    client->state_folder = scratch_path(*state, "state");
    node_set(&client->node, "client.trace_anim_usage=on");
    rig_start_client(rig, client);
    rig_run(rig, SECONDS(1));
    const Path path = client->core->profiling.anim_usage_path;
    node_freeze(&rig->host, SECONDS(590)); // Which only saves the test's time.
    node_freeze(&client->node, SECONDS(590));
    rig_run(rig, SECONDS(598));
    assert_false(file_exists(path.text));
    rig_run(rig, SECONDS(2));
    assert_int_equal(remove(path.text), 0);
    rig_run(rig, SECONDS(1));
    assert_false(file_exists(path.text));
    rig_destroy(rig);
    assert_true(file_exists(path.text));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_play_allocates_nothing),
        cmocka_unit_test(a_client_names_what_held_it_up),
        cmocka_unit_test(a_server_charts_its_ticks_but_not_its_sleep),
        SCRATCH_TEST(a_remote_admin_writes_no_files),
        SCRATCH_TEST(animation_usage_is_saved_every_ten_minutes_and_at_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
