// A save, with its script's table and waiting effects, which a running server then loads.
#include "server/save/format.h"
#include "server/save/save_store.h"
#include "server/script/saved_table.h"
#include "tests/fuzz/game.h"
#include "tests/fuzz/text_edits.h"
#include "tests/fuzz/worlds.h"

#define SERVER "server.max_players=3 server.bots=1 server.autosave=0"

static Bytes encode(Save *save) {
    Bytes text;
    Error error;
    if (!save_encode(save, &text, &error)) fail_msg("%s", error.text);
    save_destroy(save);
    return text;
}

static Save *decode(Bytes text) {
    Error error;
    Save *save = save_decode((const char *)text.data, text.size, &error);
    if (!save) fail_msg("a save of ours %s", error.text);
    return save;
}

static void sow_moment(Rig *rig, Seeds *seeds) {
    Bytes text = encode(saves_capture(rig->server->saves));
    seed_begin(seeds);
    seed_bytes(seeds, text.data, text.size);
    bytes_free(&text);
}

static void sow_join(Rig *rig, void *seeds) {
    if (rig_count_people(rig) == 0) return;
    rig->after_server_tick = NULL;
    sow_moment(rig, seeds);
}

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    const Path map = game_sample_map(),
               busy = path_format("server.script=%s", game_sample_script().text);
    const char *const scripts[] = {"", busy.text}; // The first leaves it to the map.
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        const Path settings = path_format(SERVER " url=%s %s", map.text, scripts[i]);
        Rig *rig = rig_create_from(&(RigDesc){fuzzed_game, NULL, 1, settings.text, NULL});
        rig->after_server_tick = sow_join;
        rig->context = seeds;
        rig_join(rig, "client.bot=on");
        rig_quit_client(rig_join(rig, ""));
        rig_run(rig, SECONDS(7));
        sow_moment(rig, seeds);
        rig_destroy(rig);
    }
}

static void pass_through_lua(lua_State *lua, void *context) {
    json_t **table = context, *given = *table;
    saved_table_push(lua, given);
    Bytes copy = saved_table_copy(lua, &(Error){0});
    *table = saved_table_to_json(copy);
    bytes_free(&copy);
    json_decref(given);
}

// The first pass may leave out what cannot be saved. The second must change nothing.
static void check_table(json_t *table) {
    Vm *vm = vm_create("fuzzed", NULL);
    json_t *once = json_incref(table);
    if (table && vm_enter(vm, pass_through_lua, &once)) {
        json_t *twice = json_incref(once);
        assert_true(vm_enter(vm, pass_through_lua, &twice) && json_equal(once, twice));
        json_decref(twice);
    }
    json_decref(once);
    vm_destroy(vm);
}

static void check_round_trip(Save *save) {
    Bytes once = encode(save), twice = encode(decode(once));
    assert_int_equal(once.size, twice.size);
    assert_memory_equal(once.data, twice.data, once.size);
    bytes_free(&once);
    bytes_free(&twice);
}

// The player has the identity that the seeds' first had, and so comes back to a seat.
static void load_and_play(Feed feed) {
    feed_to_file(feed, save_store_path(".", &(SaveName){"fuzzed"}).text);
    Rig *rig = rig_create_from(&(RigDesc){fuzzed_game, game_cook_map, 1, SERVER " url=hub", "."});
    node_type(&rig->host, "load fuzzed");
    rig_run(rig, MS(100));
    rig_add_client(rig, "client.bot=on");
    rig_run(rig, MS(300));
    check_round_trip(saves_capture(rig->server->saves));
    game_finish(rig);
}

static void run(void *fixture, Feed feed) {
    (void)fixture;
    Save *save = save_decode((const char *)feed.data, feed.size, &(Error){0});
    if (!save) return;
    check_table(json_object_get(save->script.json, "table"));
    check_round_trip(save);
    load_and_play(feed);
}

static size_t mutate(uint8_t *data, size_t size, size_t size_max, Random *random) {
    return text_mutate(data, size, size_max, random, ": ", ",\n");
}

const FuzzTarget FUZZ_SAVES = {
    "saves",         8192, 200, .sow = sow, .run = run, .mutate = mutate, .writes_files = true,
    .per_game = true};
