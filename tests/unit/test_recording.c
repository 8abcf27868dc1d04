// The format of recordings: what is written is what is read, under the same rules and under others.
#include <signal.h>
#include <sys/resource.h>

#include "shared/base/text.h"
#include "shared/record/block_codec.h"
#include "shared/record/recorder.h"
#include "shared/record/recording.h"
#include "shared/record/stored_level.h"
#include "shared/record/verify.h"
#include "shared/sim/step.h"
#include "tests/game/state.h"
#include "tests/support/assert_text.h"
#include "tests/support/bot_match.h"
#include "tests/support/game_maps.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { TICKS = 400, SEATS = 5 };

typedef struct {
    Path path;
    uint64_t hashes[TICKS];
    uint16_t event_counts[TICKS];
    bool written;
    Error error;
} Recorded;

static Recorded record(const Scratch *scratch, const Game *game) {
    Recorded recorded = {.path = scratch_path(scratch, path_format("%s.twr", game->name).text)};
    Level *level = game_map_cook(game, game_map_file(game, 0).text);
    BotMatch *match =
        bot_match_create(level, &(WorldDesc){game, SEATS, 0, 1, MODE_TEAMS}, BOT_STYLE_FIGHTER);
    Recorder *recorder = recorder_open(recorded.path.text, &recorded.error);
    assert_non_null(recorder);
    Events *events = NEW(Events, 1);
    Random random = {1};
    for (size_t i = 0; i < TICKS; i++) {
        events->count = 0;
        bot_match_plan(match);
        bot_match_disturb(match, &random);
        world_step(match->world, &match->tick_input, events);
        recorder_add_tick(recorder, match->world, &match->tick_input, events);
        recorded.hashes[i] = world_hash(match->world);
        recorded.event_counts[i] = events->count;
    }
    memory_free(events);
    bot_match_destroy(match);
    level_destroy(level); // The recorder may still be using it.
    recorded.written = recorder_close(recorder, &recorded.error);
    return recorded;
}

static Recording *open_or_fail(const Path *path) {
    Error error;
    Recording *recording = recording_open(path->text, &error);
    if (!recording) fail_msg("%s", error.text);
    return recording;
}

static const World *seek(Recording *recording, uint32_t position) {
    Error error;
    if (!recording_seek(recording, position, &error)) fail_msg("%s", error.text);
    return recording_world(recording);
}

// Empty if every tick matches.
static Error verdict_on(const Path *path) {
    Error error;
    return recording_verify(path->text, &(uint32_t){0}, &error) ? (Error){""} : error;
}

static void every_game_plays_back_exactly_in_both_directions(void **state) {
    Events *events = NEW(Events, 1);
    for (const Game *const *game = GAMES; *game; game++) {
        const Recorded recorded = record(*state, *game);
        Recording *recording = open_or_fail(&recorded.path);
        assert_int_equal(recording_index(recording).tick_count, TICKS);
        for (uint32_t i = 0; i < 2 * TICKS; i++) {
            const uint32_t position = i < TICKS ? i : 2 * TICKS - 1 - i;
            assert_int_equal(world_hash(seek(recording, position)), recorded.hashes[position]);
            events->count = 0;
            recording_add_events(recording, events);
            assert_int_equal(events->count, recorded.event_counts[position]);
        }
        recording_close(recording);
        assert_string_equal(verdict_on(&recorded.path).text, "");
    }
    memory_free(events);
}

static Level *stored_and_read(const Level *level, const Game *writer, const Game *reader) {
    Buffer stored = {0};
    stored_level_write(level, writer, &stored);
    Error error;
    Level *read = stored_level_read((Bytes){stored.data, stored.size}, reader, &error);
    if (!read) fail_msg("%s", error.text);
    buffer_free(&stored);
    return read;
}

static void a_level_keeps_all_but_its_portals_addresses(void **state) {
    (void)state;
    Level *level = game_map_cook(&test_game, game_map_file(&test_game, 2).text);
    assert_true(level->portal_count > 0 && level->art.texture_count > 0);
    const char *const urls[][2] = {
        {"garden?password=secret", "garden"}, {"10.1.2.3:7777", "elsewhere"}, {"", ""}};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        text_copy(level->portals[0].url, PORTAL_URL_SIZE, urls[i][0]);
        Level *read = stored_and_read(level, &test_game, &test_game);
        assert_string_equal(read->portals[0].url, urls[i][1]);
        assert_memory_equal(&read->art.textures[0].hash, &level->art.textures[0].hash,
                            sizeof(Hash));
        assert_memory_equal(read->solid, level->solid, level_cell_count(level));
        assert_memory_equal(read->art.squares, level->art.squares,
                            level->art.square_count * sizeof(uint32_t));
        level_destroy(read);
    }
    level_destroy(level);
}

static void object_classes_and_properties_are_matched_by_name(void **state) {
    (void)state;
    const ObjectProperty size = {"size", .max = 9}, glow = {"glow", .fallback = 3, .max = 9};
    Game before = test_game, after = test_game;
    before.object_classes = (ObjectClass[]){{"lamp", .properties = {size}}, {.name = "bell"}, {0}};
    after.object_classes =
        (ObjectClass[]){{.name = "flag"}, {"lamp", .properties = {glow, size}}, {0}};
    Level *level = game_map_cook(&test_game, game_map_file(&test_game, 0).text);
    assert_true(level_count_objects(level, OBJECT_SPAWN) > 2);
    level->objects[0].class_index = 0;
    level->objects[0].properties[0] = 7;
    level->objects[1].class_index = 1;
    Level *read = stored_and_read(level, &before, &after);
    assert_int_equal(read->objects[0].class_index, 1);
    assert_int_equal(read->objects[0].properties[0], 3);
    assert_int_equal(read->objects[0].properties[1], 7);
    assert_int_equal(read->objects[1].class_index, OBJECT_TRIGGER);
    level_destroy(read);
    level_destroy(level);
}

// These record under other rules, and play under the test game's.

static void step_with_bonus(World *world, bool predicted, Events *events) {
    test_game.step(world, predicted, events);
    if (world->tick == 150) robot_of(world, 2)->coins += 5;
    if (world->tick == 200) robot_of(world, 1)->health = 250;
}

static void other_rules_play_and_verify_names_their_first_effect(void **state) {
    Game other = test_game;
    other.step = step_with_bonus;
    const Recorded recorded = record(*state, &other);
    Recording *recording = open_or_fail(&recorded.path);
    assert_int_equal(world_hash(seek(recording, 160)), recorded.hashes[160]);
    assert_int_equal(robot_of(seek(recording, 199), 1)->health, ROBOT_HEALTH_MAX);
    recording_close(recording);
    assert_text_contains(verdict_on(&recorded.path).text, "tick 150 differs: robots[2].coins: ");
}

static void fields_and_events_may_come_go_and_move(void **state) {
    Field robot_fields[16] = {0}, state_fields[4] = {0};
    size_t count = 0;
    while (test_game.state[0].row_fields[count].name)
        count++;
    for (size_t i = 0; i < count; i++) {
        robot_fields[i] = test_game.state[0].row_fields[count - 1 - i];
        if (strcmp(robot_fields[i].name, "colour") == 0) robot_fields[i].name = "paint";
    }
    state_fields[0] = test_game.state[1];
    state_fields[1] = test_game.state[0];
    state_fields[1].row_fields = robot_fields;
    Game other = test_game;
    other.state = state_fields;
    other.events = (EventType[]){{.name = "spawn"}, {.name = "gone"}, {.name = "gone"},
                                 {.name = "gone"},  {.name = "gone"}, {0}};
    const Recorded recorded = record(*state, &other);

    Recording *recording = open_or_fail(&recorded.path);
    Events *events = NEW(Events, 1);
    for (uint32_t position = 0; position < TICKS; position++) {
        assert_int_equal(robot_of(seek(recording, position), 0)->colour, 0);
        recording_add_events(recording, events);
    }
    assert_true(events->count > 0);
    for (uint16_t i = 0; i < events->count; i++)
        assert_int_equal(events->items[i].kind, TEST_EVENT_SPAWN);
    memory_free(events);
    recording_close(recording);
    assert_string_equal(verdict_on(&recorded.path).text, "");
}

// Files

static Error verdict_on_bytes(const Scratch *scratch, Bytes bytes) {
    const Path path = scratch_write_bytes(scratch, "edited.twr", bytes.data, bytes.size);
    return verdict_on(&path);
}

static void a_bad_file_is_refused_with_the_cause(void **state) {
    const Path path = record(*state, &test_game).path;
    Bytes bytes;
    assert_true(file_read(path.text, SIZE_MAX, &bytes, &(Error){""}));
    for (size_t at = sizeof(FileHeader); at < bytes.size; at += bytes.size / 23) {
        bytes.data[at] ^= 4;
        assert_text_contains(verdict_on_bytes(*state, bytes).text, "it is damaged");
        bytes.data[at] ^= 4;
    }
    assert_text_contains(verdict_on_bytes(*state, (Bytes){bytes.data, 100}).text,
                         "ends before its first tick");
    assert_text_contains(verdict_on_bytes(*state, (Bytes){bytes.data + 1, 100}).text,
                         "not a Tickwarp recording");
    bytes.data[offsetof(FileHeader, version)]++;
    assert_text_contains(verdict_on_bytes(*state, bytes).text, "from a newer Tickwarp");
    bytes_free(&bytes);

    Game unknown = test_game;
    unknown.name = "unknown";
    Level *level = game_map_cook(&test_game, game_map_file(&test_game, 0).text);
    World *world = world_create(level, &(WorldDesc){.game = &unknown, .players_max = 1});
    const Path other = scratch_path(*state, "unknown.twr");
    Error error;
    Recorder *recorder = recorder_open(other.text, &error);
    recorder_add_tick(recorder, world, NULL, NULL);
    assert_true(recorder_close(recorder, &error));
    assert_text_contains(verdict_on(&other).text, "no game 'unknown'");
    world_destroy(world);
    level_destroy(level);

    assert_null(recorder_open(path.text, &error));
    assert_text_contains(error.text, "it exists");
    assert_string_equal(verdict_on(&path).text, "");
}

static void a_full_disk_loses_only_the_block_that_did_not_fit(void **state) {
    const Path whole = record(*state, &test_game).path;
    const rlim_t size = file_version(whole.text).size;
    assert_true(file_remove(whole.text));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){size - 100, limit.rlim_max});
    const Recorded recorded = record(*state, &test_game);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_false(recorded.written);
    assert_text_contains(recorded.error.text, "File too large");
    Recording *recording = open_or_fail(&recorded.path);
    assert_between(recording_index(recording).tick_count, TICKS - BLOCK_TICKS_MAX, TICKS - 1);
    recording_close(recording);
    assert_string_equal(verdict_on(&recorded.path).text, "");
}

// It is not verified, since the rules may have changed since it was made.
static void a_recording_of_version_1_still_plays(void **state) {
    (void)state;
    const Path path = path_of_content("../tests/fixtures/recording-1.twr");
    Recording *recording = open_or_fail(&path);
    const RecordingIndex index = recording_index(recording);
    assert_int_equal(index.tick_count, 540);
    assert_int_equal(index.chat_count, 2);
    assert_string_equal(index.chat[0].name, "Ann");
    assert_string_equal(index.chat[1].text, "Welcome");

    Events *events = NEW(Events, 1);
    TickInput *tick_input = NEW(TickInput, 1);
    unsigned kills = 0, joins = 0, swaps = 0;
    for (uint32_t position = 0; position < index.tick_count; position++) {
        assert_int_equal(seek(recording, position)->tick, position);
        recording_add_events(recording, events);
        tick_record_read_input(recording_columns(recording), &test_game, tick_input);
        swaps += tick_input->swap.kind == SWAP_SEAMLESS;
        for (uint16_t i = 0; i < tick_input->command_count; i++)
            joins += tick_input->commands[i].kind == TICK_JOIN;
        for (; position <= 300 && events->count > 0; events->count--)
            kills += events->items[events->count - 1].kind == TEST_EVENT_KILL;
    }
    assert_int_equal(kills, 4);
    assert_int_equal(swaps, 1);
    assert_int_equal(joins, 4);
    assert_string_equal(recording_world(recording)->level->name, "plaza");

    const World *world = seek(recording, 300);
    assert_string_equal(world->level->name, "lobby");
    assert_true(world->level->art.texture_count > 0);
    assert_string_equal(world->players[3].name, "Ann");
    assert_int_equal(world->players[0].standing.score, 3);
    assert_int_equal(robot_of(world, 3)->health, 80);
    assert_int_equal(robot_of(world, 3)->body.x_subpx / SUBPX_PER_PX, 575);
    assert_int_equal(robot_of(world, 3)->body.y_subpx / SUBPX_PER_PX, 265);
    memory_free(tick_input);
    memory_free(events);
    recording_close(recording);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_game_plays_back_exactly_in_both_directions),
        cmocka_unit_test(a_level_keeps_all_but_its_portals_addresses),
        cmocka_unit_test(object_classes_and_properties_are_matched_by_name),
        SCRATCH_TEST(other_rules_play_and_verify_names_their_first_effect),
        SCRATCH_TEST(fields_and_events_may_come_go_and_move),
        SCRATCH_TEST(a_bad_file_is_refused_with_the_cause),
        SCRATCH_TEST(a_full_disk_loses_only_the_block_that_did_not_fit),
        cmocka_unit_test(a_recording_of_version_1_still_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
