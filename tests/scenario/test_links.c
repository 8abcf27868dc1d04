// Joining, the input clock, prediction, bad links and desyncs.
#include <math.h>
#include <utime.h>

#include "tests/game/state.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

// How many ticks an input waits between being made and being used, on average over `length_us`.
static double input_delay_ticks(Rig *rig, const RigClient *client, int64_t length_us) {
    double sum = 0, count = 0;
    for (int64_t spent_us = 0; spent_us < length_us; spent_us += 1700, count++) {
        rig_run(rig, 1700);
        sum += (double)client->core->players.items->inputs.clock.tick - rig->server->world->tick;
    }
    return sum / count;
}

static uint32_t late_inputs(const RigClient *client) {
    return client->core->net_stats.view.late_inputs;
}

static void joining_goes_through_the_pending_level_in_order(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.bots=2");
    RigClient *client = rig_join(rig, "");
    rig_run(rig, MS(50));
    const char *const expected[] = {"Hello", "Challenge", "Login", "Welcome", "Use", "Join"};
    const json_t *events = node_events(&client->node);
    assert_int_equal(events_count(events, "handshake"), COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(field_text(events_find(events, "handshake", i), "message"),
                            expected[i]);
    assert_int_equal(field_integer(events_last(events, "download package=first"), "bytes"),
                     rig->server->travel.present.packages.items[0].bytes.size);
    assert_string_equal(field_text(events_find(events, "transition", 0), "screen"), "connecting");
    assert_string_equal(field_text(events_last(events, "transition"), "screen"), "none");
    rig_destroy(rig);
}

static void an_old_match_is_joined_as_quickly_as_a_young_one(void **state) {
    const int64_t ages_us[] = {MINUTE_US, 120 * MINUTE_US};
    int64_t took_us[2];
    uint64_t bytes[2];
    for (size_t i = 0; i < 2; i++) {
        Rig *rig = rig_create(2, "server.bots=3");
        RigClient *client = rig_add_client(rig, "client.net_sim=delay=50ms");
        rig_kill_client(client);
        client->cache_folder = scratch_path(*state, "cache");
        rig_start_client(rig, client);
        rig_run_until_playing(rig, client, SECONDS(2));
        rig_quit_client(client);
        rig_run(rig, ages_us[i]);
        rig_start_client(rig, client);
        took_us[i] = rig_run_until_event(rig, &client->node, "joined", SECONDS(2));
        bytes[i] = client->node.endpoint->received_bytes;
        assert_true(rig_agrees(rig, client));
        rig_destroy(rig);
    }
    assert_between(took_us[0], MS(400), MS(600));
    assert_between(took_us[1] - took_us[0], -MS(20), MS(20));
    assert_between(bytes[1], (double)bytes[0] * 0.5, (double)bytes[0] * 1.5);
}

static void nobody_there_is_a_failure_that_says_so(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    rig_kill_server(rig);
    RigClient *client = rig_add_client(rig, "");
    assert_between(rig_run_until_event(rig, &client->node, "failed", SECONDS(20)), SECONDS(5),
                   SECONDS(6));
    assert_non_null(
        strstr(field_text(events_last(client->node.events, "failed"), "reason"), "no answer"));
    assert_false(rig_quit_client(client));
    rig_destroy(rig);
}

static void input_delay_does_not_creep_at_any_frame_rate(void **state) {
    (void)state;
    const char *const settings[] = {"client.draw_cost=50ms", "client.max_fps=20",
                                    "client.max_fps=59", "client.max_fps=144"};
    Rig *rig = rig_create(4, "");
    double first_ticks[COUNT_OF(settings)];
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        rig_join(rig, settings[i]);
    rig_run(rig, SECONDS(3));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        first_ticks[i] = input_delay_ticks(rig, rig->clients[i], SECONDS(2));
    rig_run(rig, 10 * MINUTE_US);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        assert_between(first_ticks[i], 1, 4);
        assert_between(input_delay_ticks(rig, rig->clients[i], SECONDS(2)) - first_ticks[i], -1, 1);
    }
    rig_destroy(rig);
}

static void a_clock_that_drifts_is_slewed_and_one_that_steps_is_snapped(void **state) {
    (void)state;
    const double drifts[] = {0.001, -0.02, 0.02};
    Rig *rig = rig_create(5, "");
    for (size_t i = 0; i < COUNT_OF(drifts); i++) {
        RigClient *client = rig_add_client(rig, "client.net_sim=delay=25ms client.max_fps=10");
        rig_kill_client(client);
        // Half an hour short of where milliseconds wrap 32 bits; microseconds do so too.
        client->node.clock =
            virtual_clock(&rig->net, MS(INT64_C(1) << 32) - 30 * MINUTE_US, drifts[i]);
        rig_start_client(rig, client);
    }
    rig_run(rig, 60 * MINUTE_US);
    for (size_t i = 0; i < COUNT_OF(drifts); i++) {
        RigClient *client = rig->clients[i];
        assert_between(input_delay_ticks(rig, client, SECONDS(2)), 2, 7);
        assert_between(late_inputs(client), 0, 5);
        client->node.clock.offset_us += SECONDS(10);
        client->node.wake.at_us = 0;
        rig_run(rig, MS(500));
        assert_between(input_delay_ticks(rig, client, MS(500)), 2, 7);
        assert_true(rig_agrees(rig, client));
        assert_int_equal(events_count(client->node.events, "catch_up"), 0);
    }
    rig_destroy(rig);
}

typedef struct {
    uint32_t fires, dashes;
} Presses;

static void count_presses(Rig *rig, void *context) {
    Presses *presses = context;
    presses->fires += test_input(rig->server->world, 0)->fire;
    presses->dashes += test_input(rig->server->world, 0)->dash;
}

static void tap(Rig *rig, RigClient *client, int count) {
    for (int i = 0; i < count; i++) {
        as_test_input(&client->window.first.presses)->fire =
            as_test_input(&client->window.first.presses)->dash = true;
        rig_run(rig, MS(random_between(&rig->random, 45, 120)));
    }
}

static void each_tap_applies_exactly_once(void **state) {
    (void)state;
    const char *const links[][2] = {
        {"delay=0", "delay=0"},
        {"delay=25ms", "delay=25ms"},
        {"delay=150ms", "delay=150ms"},
        {"delay=10ms", "delay=100ms"},
        {"delay=100ms", "delay=10ms"},
        {"delay=40ms,jitter=30ms,loss=10%,duplicate=10%", "delay=40ms,jitter=30ms,loss=10%"}};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        Rig *rig = rig_create(i, "");
        RigClient *client = rig_join(rig, path_format("client.net_sim=%s", links[i][0]).text);
        rig_run(rig, SECONDS(3));
        Presses presses = {0};
        rig->after_server_tick = count_presses;
        rig->context = &presses;
        const uint32_t late_before = late_inputs(client);
        tap(rig, client, 100);
        node_set(&client->node, path_format("client.net_sim=%s", links[i][1]).text);
        tap(rig, client, 100);
        rig_run(rig, SECONDS(1));
        assert_int_equal(presses.fires, 200);
        assert_int_equal(presses.dashes, 200);
        if (i < 3) assert_int_equal(late_inputs(client), late_before);
        if (i == 3) assert_between(late_inputs(client) - late_before, 1, 40);
        rig_destroy(rig);
    }
}

static void own_input_shows_within_a_tick_at_any_round_trip(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "");
    RigClient *client = rig_join(rig, "client.net_sim=delay=150ms");
    rig_run(rig, SECONDS(2));
    const uint32_t events_before = client->picture.event_count;
    as_test_input(&client->window.first.held)->colour = 2;
    rig_run(rig, 2 * TICK_US);
    assert_int_equal(as_test_input(&client->picture.own_input)->colour, 2);
    assert_int_not_equal(robot_of(rig->server->world, 0)->colour, 2);

    // Its effect plays at once, and not again for any rollback or for the server's word.
    as_test_input(&client->window.first.presses)->dash = true;
    rig_run(rig, 2 * TICK_US);
    assert_int_equal(client->picture.event_count, events_before + 1);
    rig_run(rig, MS(500));
    assert_int_equal(client->picture.event_count, events_before + 1);
    rig_destroy(rig);
}

static void play_stays_smooth_on_a_bad_link(void **state) {
    (void)state;
    const char *const links[] = {"client.net_sim=delay=150ms,jitter=50ms,loss=20%,duplicate=5%",
                                 "client.net_sim=delay=150ms,jitter=25ms,loss=20%,burst=2"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        Rig *rig = rig_create(i, "server.bots=4");
        RigClient *client = rig_join(rig, links[i]);
        node_set(&client->node, "client.bot=on");
        rig_run(rig, SECONDS(10));
        const size_t catch_ups = events_count(node_events(&client->node), "catch_up");
        const uint32_t late_before = late_inputs(client);
        uint32_t ticks = 0, jerks = 0;
        for (Picture last = client->picture; ticks < 3600; rig_run(rig, MS(1))) {
            if (client->picture.frame_count == last.frame_count) continue;
            jerks += fabs(client->picture.time_ticks - last.time_ticks - 1) > 0.5;
            ticks++;
            last = client->picture;
        }
        assert_int_equal(events_count(node_events(&client->node), "catch_up"), catch_ups);
        assert_between(jerks, 0, 36);
        assert_between(late_inputs(client) - late_before, 0, ticks * 0.04); // The lead lets 3% be.
        assert_between(client->core->net_stats.view.repeats, 3, REPEATS_MAX);
        assert_true(rig_agrees(rig, client));
        assert_int_equal(events_count(client->node.events, "desync"), 0);

        node_set(&client->node, "client.net_sim=delay=0");
        rig_run(rig, SECONDS(20));
        assert_int_equal(client->core->net_stats.view.repeats, 0);
        assert_between(input_delay_ticks(rig, client, SECONDS(1)), 1, 3);
        rig_destroy(rig);
    }
}

static void a_desync_is_repaired_in_place_and_reported(void **state) {
    Rig *rig = rig_create(7, "server.bots=3");
    RigClient *client = rig_join(rig, "client.net_sim=delay=50ms client.bot=on");
    client->core->desc.state_folder = scratch_path(*state, "state");
    Path earlier[12]; // Dumps, oldest first.
    for (int i = 0; i < (int)COUNT_OF(earlier); i++) {
        earlier[i] =
            scratch_write(*state, path_format("state/desync-%d/client.txt", 12 - i).text, "");
        assert_int_equal(utime(earlier[i].text, &(struct utimbuf){i, i}), 0);
    }
    const Path notes = scratch_write(*state, "state/desync-12/notes.txt", "mine");
    rig_run(rig, SECONDS(2));
    client->core->game->replica.world->players[1].standing.score += 7;
    assert_between(rig_run_until_event(rig, &client->node, "desync", SECONDS(2)), 0, MS(550));
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++, rig_run(rig, TICK_US))
        assert_true(rig_is_playing(rig, client));
    assert_true(rig_agrees(rig, client));
    assert_int_equal(events_count(client->node.events, "desync"), 1);
    assert_non_null(
        strstr(node_output(&client->node), "First difference: players[1].standing.score"));

    const int64_t tick = field_integer(events_last(client->node.events, "desync"), "tick");
    const char *const names[] = {"client", "server"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Path name = path_format("state/desync-%d/%s.txt", (int)tick, names[i]);
        Bytes dump;
        Error error;
        assert_true(file_read(scratch_path(*state, name.text).text, SIZE_MAX, &dump, &error));
        assert_non_null(strstr((const char *)dump.data, "\nrobots[0].health = "));
        bytes_free(&dump);
    }
    for (size_t i = 0; i < COUNT_OF(earlier); i++)
        assert_int_equal(file_exists(earlier[i].text), i >= 3); // Ten, with the new one.
    assert_true(file_exists(notes.text));
    rig_destroy(rig);
}

static void a_client_that_always_disagrees_costs_the_server_little(void **state) {
    (void)state;
    for (int polite = 0; polite <= 1; polite++) {
        Rig *rig = rig_create(8, "server.bots=3");
        RigClient *client = rig_join(rig, "");
        for (int step = 0; step < 1200; step++) {
            client->core->game->replica.world->random.state++;
            if (!polite) client->core->game->replica.desync.repair_after_us = 0;
            rig_run(rig, MS(100));
        }
        assert_between(client->core->game->replica.desync.count, 5, polite ? 10 : 125);
        rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joining_goes_through_the_pending_level_in_order),
        SCRATCH_TEST(an_old_match_is_joined_as_quickly_as_a_young_one),
        cmocka_unit_test(nobody_there_is_a_failure_that_says_so),
        cmocka_unit_test(input_delay_does_not_creep_at_any_frame_rate),
        cmocka_unit_test(a_clock_that_drifts_is_slewed_and_one_that_steps_is_snapped),
        cmocka_unit_test(each_tap_applies_exactly_once),
        cmocka_unit_test(own_input_shows_within_a_tick_at_any_round_trip),
        cmocka_unit_test(play_stays_smooth_on_a_bad_link),
        SCRATCH_TEST(a_desync_is_repaired_in_place_and_reported),
        cmocka_unit_test(a_client_that_always_disagrees_costs_the_server_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
