// When detail is dropped, and when it is not.
#include "tests/support/rig.h"
#include "tests/support/testing.h"

static Detail detail_after(Rig *rig, RigClient *client, const char *settings, int seconds) {
    node_set(&client->node, settings);
    rig_run(rig, SECONDS(seconds));
    return client->core->detail.level;
}

static void it_follows_the_frame_rate_and_leaves_the_world_alone(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.bots=2");
    RigClient *client = rig_join(rig, "");
    assert_int_equal(detail_after(rig, client, "client.draw_cost=27ms", 3), DETAIL_FULL);
    assert_int_equal(detail_after(rig, client, "client.draw_cost=31ms", 2), DETAIL_DROPPED);
    assert_int_equal(detail_after(rig, client, "client.draw_cost=35ms", 2), DETAIL_AGGRESSIVE_LOD);
    node_type(&client->node, "stat pacing");
    rig_run(rig, MS(1100));
    assert_non_null(strstr(node_output(&client->node), "detail aggressive LOD"));
    assert_true(rig_agrees(rig, client));
    assert_int_equal(detail_after(rig, client, "client.min_desired_frame_rate=-7", 8), DETAIL_FULL);
    assert_int_equal(events_count(node_events(&client->node), "detail"), 4);
    rig_destroy(rig);
}

static void stalls_and_the_users_own_cap_do_not_count(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "");
    RigClient *client = rig_join(rig, "client.catch_up=instant");
    for (int i = 0; i < 6; i++)
        node_type(&client->node, "stall 600ms; wait 50ms");
    rig_run(rig, SECONDS(6));
    node_freeze(&client->node, SECONDS(5));
    rig_run(rig, SECONDS(7));
    for (int i = 0; i < 6; i++) {
        client->draw_freeze_us = MS(600);
        rig_run(rig, MS(700));
    }
    detail_after(rig, client, "client.max_fps=20", 3);
    detail_after(rig, client, "client.max_fps=2", 3);
    detail_after(rig, client, "client.max_fps=35", 3);
    assert_int_equal(events_count(node_events(&client->node), "detail"), 0);
    assert_int_equal(detail_after(rig, client, "client.max_fps=20 client.draw_cost=100ms", 3),
                     DETAIL_AGGRESSIVE_LOD);
    rig_destroy(rig);
}

// Returns how often the level changed.
static int run_frames(DetailGovernor *governor, const int64_t cost_us[DETAIL_COUNT],
                      int32_t min_desired_fps, int64_t length_us) {
    int changes = 0;
    for (; length_us > 0; length_us -= cost_us[governor->level])
        changes += detail_note_frame(governor, cost_us[governor->level], min_desired_fps, 1000);
    return changes;
}

static void a_machine_that_is_quick_only_without_detail_does_not_flicker(void **state) {
    (void)state;
    DetailGovernor governor = {0};
    const int64_t cost_us[] = {MS(31), MS(16), MS(12)};
    assert_in_range(run_frames(&governor, cost_us, 35, SECONDS(120)), 1, 11);
    assert_in_range(run_frames(&governor, cost_us, 35, SECONDS(600)), 0, 4);
}

static void the_threshold_is_clamped(void **state) {
    (void)state;
    DetailGovernor governor = {0};
    assert_int_equal(run_frames(&governor, (int64_t[]){MS(9), 1, 1}, 500, SECONDS(5)), 0);
    run_frames(&governor, (int64_t[]){MS(1100), MS(1100), MS(1100)}, 0, SECONDS(5));
    assert_int_equal(governor.level, DETAIL_AGGRESSIVE_LOD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_the_frame_rate_and_leaves_the_world_alone),
        cmocka_unit_test(stalls_and_the_users_own_cap_do_not_count),
        cmocka_unit_test(a_machine_that_is_quick_only_without_detail_does_not_flicker),
        cmocka_unit_test(the_threshold_is_clamped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
