// Recording whole matches, the viewer, rewind, and what a desync leaves behind.
#include <math.h>

#include "shared/record/verify.h"
#include "tests/game/state.h"
#include "tests/support/assert_text.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static void type(Rig *rig, Node *node, const char *line) {
    node_type(node, line);
    rig_run(rig, MS(50));
}

// Empty if every tick matches.
static Error verdict_on(const Path *path) {
    Error error;
    return recording_verify(path->text, &(uint32_t){0}, &error) ? (Error){""} : error;
}

static size_t count_marks(RecordingIndex index, MarkKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < index.mark_count; i++)
        count += index.marks[i].kind == kind;
    return count;
}

static void both_ends_record_through_stalls_map_changes_and_loads(void **state) {
    const Path paths[] = {scratch_path(*state, "server.twr"), scratch_path(*state, "client.twr")};
    Rig *rig = rig_create_storing(1, path_format("server.bots=3 run.record=%s", paths[0].text).text,
                                  scratch_path(*state, "data").text);
    RigClient *client = rig_join(rig, "client.bot=on");
    type(rig, &client->node, path_format("record %s; say hello; stall 1s", paths[1].text).text);
    rig_run(rig, SECONDS(6));
    type(rig, &client->node, "set client.catch_up skip; stall 3s");
    rig_run(rig, SECONDS(5));
    type(rig, &rig->host, "save one; seamlesstravel garden");
    rig_run(rig, SECONDS(3));
    node_type(&rig->host, "load one");
    assert_true(rig_run_until_event(rig, &rig->host, "loaded", SECONDS(600)) < NEVER_US);
    rig_run(rig, SECONDS(1));
    const uint32_t last_tick = server_world(rig->server)->tick;
    rig_destroy(rig);

    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_string_equal(verdict_on(&paths[i]).text, "");
        Recording *recording = recording_open(paths[i].text, &(Error){""});
        const RecordingIndex index = recording_index(recording);
        if (i == 0)
            assert_int_equal(index.tick_count, last_tick + 1);
        else
            assert_between(last_tick - index.tick_count, 2 * TICKS_PER_SECOND,
                           5 * TICKS_PER_SECOND);
        assert_int_equal(count_marks(index, MARK_KIND_MAP), 2);
        assert_true(count_marks(index, MARK_KIND_STALL) >= 2 &&
                    count_marks(index, MARK_KIND_HIGHLIGHT) > 0);
        size_t first_stall = 0;
        while (index.marks[first_stall].kind != MARK_KIND_STALL)
            first_stall++;
        assert_between(index.marks[first_stall].position, 0, 2 * TICKS_PER_SECOND);
        assert_int_equal(index.chat_count, 1);
        assert_string_equal(index.chat[0].text, "hello");
        recording_close(recording);
    }
}

static void the_viewer_seeks_steps_and_runs_at_any_speed(void **state) {
    const Path path = scratch_path(*state, "match.twr");
    Rig *rig = rig_create(2, path_format("server.bots=3 run.record=%s", path.text).text);
    RigClient *client = rig_join(rig, "");
    Node *node = &client->node;
    type(rig, node, "seek 1s");
    assert_text_contains(node_output(node), "seek: not in a replay");
    rig_run(rig, SECONDS(10));
    type(rig, &rig->host, "seamlesstravel garden");
    rig_run(rig, SECONDS(3));
    type(rig, node, "disconnect");
    const uint32_t last_tick = server_world(rig->server)->tick;
    rig_stop_server(rig, false);

    type(rig, node, path_format("replay %s; pause on; seek 5s; status", path.text).text);
    assert_int_equal(field_integer(events_last(node_events(node), "seek"), "tick"), 300);
    assert_int_equal(field_integer(events_last(node_events(node), "status"), "tick"), 300);
    assert_int_equal(client->picture.screen, SCREEN_NONE);
    type(rig, node, "step; step -11");
    assert_int_equal(client->picture.tick, 290);
    node_type(node, "speed -2; pause off");
    rig_run(rig, SECONDS(1));
    assert_between(client->picture.tick, 168, 178);
    type(rig, node, "speed 0.1; seek 2s");
    rig_run(rig, SECONDS(1));
    assert_between(client->picture.time_ticks - floor(client->picture.time_ticks), 0.01, 0.99);
    assert_between(client->picture.tick, 126, 127);
    type(rig, node, "seek end; watch 2");
    assert_int_equal(client->picture.tick, last_tick);
    assert_string_equal(client->picture.map, "garden");
    assert_memory_equal(&client->picture.own_body,
                        world_player_body(viewer_world(client->core->viewer), 2), sizeof(Body));
    type(rig, node, "seek 0; watch nobody; speed fast");
    assert_string_equal(client->picture.map, "first");
    assert_text_contains(node_output(node), "nobody has the seat or the name 'nobody'");
    assert_text_contains(node_output(node), "'fast' is not a number");
    type(rig, node, "disconnect");
    assert_int_equal(client->picture.screen, SCREEN_LEFT);
    rig_destroy(rig);
}

static void a_rewind_shows_the_past_and_then_catches_up_in_the_same_seat(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "server.bots=3");
    RigClient *client = rig_join(rig, "client.bot=on");
    const uint16_t seat = rig_seat(client);
    rig_run(rig, SECONDS(13));
    const uint32_t tick = client_world(client->core)->tick;
    const uint64_t hash = world_hash(client_world(client->core));
    rig_run(rig, SECONDS(4));
    type(rig, &client->node, "rewind 10s; pause on");
    assert_between(client->picture.tick, tick - 360, tick - 357);
    type(rig, &client->node, path_format("step %u", tick - client->picture.tick).text);
    assert_int_equal(world_hash(viewer_world(client->core->viewer)), hash);
    rig_run(rig, SECONDS(3));
    assert_true(server_world(rig->server)->players[seat].away);
    type(rig, &client->node, "speed 2; pause off");
    assert_between(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(10)), SECONDS(2),
                   SECONDS(5));
    const json_t *catch_up = events_last(client->node.events, "catch_up method=fast-forward");
    assert_between(field_integer(catch_up, "behind_ticks"), 300, 330);
    rig_run(rig, SECONDS(1));
    assert_true(rig_agrees(rig, client));
    assert_int_equal(rig_seat(client), seat);

    type(rig, &client->node, "rewind catch-up; pause on");
    assert_between(client->picture.tick, tick + 240, tick + 243);
    type(rig, &client->node, "rewind 1h; pause on");
    assert_between(client->picture.tick, 0, 60);
    assert_int_equal(client->core->viewer->spectator.seat,
                     seat); // Though it starts before they joined.
    type(rig, &client->node, "rewind stop");
    assert_true(rig_run_until_playing(rig, client, SECONDS(2)) < NEVER_US);
    rig_destroy(rig);
}

static void note_hash(Rig *rig, void *hashes) {
    const World *world = server_world(rig->server);
    ((uint64_t *)hashes)[world->tick] = world_hash(world);
}

static void a_rewind_has_the_servers_worlds_in_any_order_and_outlasts_the_match(void **state) {
    (void)state;
    uint64_t hashes[15 * TICKS_PER_SECOND];
    Rig *rig = rig_create(5, "server.bots=3");
    rig->after_server_tick = note_hash;
    rig->context = hashes;
    RigClient *client = rig_join(rig, "client.bot=on client.catch_up=skip");
    rig_run(rig, SECONDS(4));
    node_cut(&client->node, SECONDS(5));
    rig_run(rig, SECONDS(8));
    Rewind *rewind = rewind_create(&client->core->game->replica, "11s", &(Error){""});
    const uint32_t last_tick = client_world(client->core)->tick;
    rig_destroy(rig);

    const uint32_t count = rewind_index(rewind).tick_count;
    assert_between(count, 5 * TICKS_PER_SECOND, 7 * TICKS_PER_SECOND); // Less the skipped ticks.
    uint32_t ticks[COUNT_OF(hashes)] = {0};
    for (uint32_t position = 0; position < count; position++) {
        rewind_seek(rewind, position, NULL);
        ticks[position] = rewind_world(rewind)->tick;
        assert_int_equal(world_hash(rewind_world(rewind)), hashes[ticks[position]]);
    }
    assert_int_equal(ticks[0], last_tick - 11 * TICKS_PER_SECOND);
    assert_int_equal(ticks[count - 1], last_tick);
    assert_true(count_marks(rewind_index(rewind), MARK_KIND_STALL) > 0);
    Random random = {1};
    for (int i = 0; i < 200; i++) {
        const uint32_t position = random_below(&random, count);
        rewind_seek(rewind, position, NULL);
        assert_int_equal(world_hash(rewind_world(rewind)), hashes[ticks[position]]);
    }
    rewind_destroy(rewind);
}

static void a_desync_names_its_first_tick_and_leaves_a_recording(void **state) {
    Rig *rig = rig_create(4, "server.bots=3");
    RigClient *client = rig_join(rig, "client.bot=on");
    client->core->desc.state_folder = scratch_path(*state, "state");
    World *world = client->core->game->replica.world;
    while (world->tick < 100 || world->tick % CHECK_INTERVAL_TICKS != 7)
        rig_run(rig, MS(1));
    const int64_t tick = world->tick + 1;
    test_state(world)->counter += 9;
    rig_run(rig, SECONDS(3));
    assert_int_equal(field_integer(events_last(node_events(&client->node), "desync"), "tick"),
                     tick);
    assert_int_equal(events_count(node_events(&rig->host), "desync"), 1);
    const json_t *logged = events_last(rig->host.events, "desync");
    assert_int_equal(field_integer(logged, "tick"), tick);
    assert_int_equal(field_integer(logged, "player"), rig_seat(client));
    assert_true(rig_agrees(rig, client));
    rig_destroy(rig);

    const Path folder = scratch_path(*state, path_format("state/desync-%d", (int)tick).text);
    const Path recording = path_format("%s/match.twr", folder.text);
    assert_text_contains(verdict_on(&recording).text,
                         path_format("tick %d differs: counter: 0 here, 9 there", (int)tick).text);
    Bytes dump;
    assert_true(
        file_read(path_format("%s/server.txt", folder.text).text, SIZE_MAX, &dump, &(Error){""}));
    assert_text_contains((const char *)dump.data, path_format("\ntick = %d\n", (int)tick).text);
    bytes_free(&dump);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(both_ends_record_through_stalls_map_changes_and_loads),
        SCRATCH_TEST(the_viewer_seeks_steps_and_runs_at_any_speed),
        cmocka_unit_test(a_rewind_shows_the_past_and_then_catches_up_in_the_same_seat),
        cmocka_unit_test(a_rewind_has_the_servers_worlds_in_any_order_and_outlasts_the_match),
        SCRATCH_TEST(a_desync_names_its_first_tick_and_leaves_a_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
