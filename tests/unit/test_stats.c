// Frames of known length and cause, on a virtual clock, and the files that come of them.
#include <jansson.h>

#include "shared/stats/anim_usage.h"
#include "shared/stats/commands.h"
#include "tests/support/events.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tests/support/virtual_net.h"

#include "tests/support/assert_text.h"

#define REFRESH_US 16667

typedef struct {
    Scratch scratch;
    VirtualNet net;
    VirtualClock clock;
    Settings settings;
    Log log;
    Stats *stats; // Between two frames, in a pass that has begun.
    Bytes file;
    Error error;
} Fixture;

static void restart(Fixture *f) {
    if (f->stats) stats_destroy(f->stats);
    f->stats = stats_create(PROGRAM_CLIENT, &f->settings, &f->log, &f->clock.base);
    stats_begin_pass(f->stats);
}

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    f->scratch = scratch_create();
    f->clock = virtual_clock(&f->net, SECONDS(77), 0);
    restart(f);
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    stats_destroy(f->stats);
    bytes_free(&f->file);
    scratch_destroy(&f->scratch);
    memory_free(f);
    return 0;
}

static void spend(Fixture *f, int64_t time_us) { f->net.now_us += time_us; }

static void next_pass(Fixture *f, int64_t sleep_us, int64_t late_us) {
    stats_end_pass(f->stats, stats_now_us(f->stats) + sleep_us);
    spend(f, sleep_us + late_us);
    stats_begin_pass(f->stats);
}

static void draw(Fixture *f, int64_t render_us, int64_t present_us, int64_t refresh_us) {
    spend(f, render_us);
    const int64_t began_us = stats_now_us(f->stats);
    spend(f, present_us);
    stats_note_present(f->stats, began_us, refresh_us);
}

static void play_parts(Fixture *f, int64_t game_us, int64_t render_us, int64_t present_us,
                       int64_t refresh_us) {
    STEP(f->stats, "world", spend(f, game_us));
    RENDER_STEP(f->stats, "draw", draw(f, render_us, present_us, refresh_us));
    stats_end_frame(f->stats);
    next_pass(f, 0, 0);
}

// Half of it is the cause's, and a quarter each of the others'.
static void play(Fixture *f, int64_t length_us, Cause cause) {
    int64_t parts_us[CAUSE_COUNT] = {length_us / 4, length_us / 4, length_us / 4};
    parts_us[cause] = length_us - length_us / 4 * 2;
    play_parts(f, parts_us[CAUSE_GAME], parts_us[CAUSE_RENDER], parts_us[CAUSE_GPU], 0);
}

static const char *read_text(Fixture *f, const char *name) {
    bytes_free(&f->file);
    assert_true(file_read(scratch_path(&f->scratch, name).text, 1 << 26, &f->file, &f->error));
    return (const char *)f->file.data;
}

static void each_fps_bucket_starts_at_its_edge(void **state) {
    Fixture *f = *state;
    for (int bucket = 1; bucket < FPS_BUCKETS; bucket++) {
        restart(f);
        const int64_t longest_us = SECOND_US / (5 * (int64_t)bucket);
        play(f, longest_us, CAUSE_GAME);
        play(f, longest_us + 1, CAUSE_GAME);
        const FrameTally *fps = f->stats->charts.fps;
        assert_true(fps[bucket].count == 1 && fps[bucket].time_us == longest_us);
        assert_true(fps[bucket - 1].count == 1 && fps[bucket - 1].time_us == longest_us + 1);
    }
    play(f, 0, CAUSE_GAME);
    assert_int_equal(f->stats->charts.fps[12].count, 2);
}

static void frames_under_30_fps_go_to_their_worst_part(void **state) {
    Fixture *f = *state;
    const FrameTally *bound = f->stats->charts.bound;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        play(f, 33333, cause);
        assert_int_equal(bound[cause].count, 0);
        play(f, 33334, cause);
        assert_true(bound[cause].count == 1 && bound[cause].time_us == 33334);
    }
}

static void each_hitch_bucket_starts_at_its_edge(void **state) {
    static const int64_t edges_ms[] = {5000, 2500, 2000, 1500, 1000, 750, 500, 300, 200, 150, 100};
    static const char *const steps[CAUSE_COUNT] = {"world", "draw", "present"};
    Fixture *f = *state;
    for (size_t bucket = 0; bucket < HITCH_BUCKETS; bucket++) {
        for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
            restart(f);
            const Charts *charts = &f->stats->charts;
            const bool last = bucket == HITCH_BUCKETS - 1; // Exactly 10 FPS is not under 10.
            const int64_t shortest_us = MS(edges_ms[bucket]) + last;
            for (int64_t less_us = 0; less_us < 2; less_us++) {
                play(f, MS(16), CAUSE_GAME);
                play(f, shortest_us - less_us, cause);
            }
            assert_int_equal(charts->hitch_count, last ? 1 : 2);
            assert_int_equal(charts->hitches[bucket].count, 1);
            assert_int_equal(charts->hitches[bucket].by_cause[cause], 1);
            if (!last) assert_int_equal(charts->hitches[bucket + 1].by_cause[cause], 1);
            assert_string_equal(charts->worst[0].step, steps[cause]);
        }
    }
}

static void a_hitch_is_1_75_times_the_frame_before(void **state) {
    Fixture *f = *state;
    play(f, MS(200), CAUSE_GAME); // The first has none before it.
    play(f, MS(350) - 1, CAUSE_GAME);
    play(f, MS(200), CAUSE_GAME);
    assert_int_equal(f->stats->charts.hitch_count, 0);
    play(f, MS(350), CAUSE_GAME);
    assert_int_equal(f->stats->charts.hitch_count, 1);
}

static void waiting_on_purpose_is_no_cause_but_waking_late_is(void **state) {
    Fixture *f = *state;
    const FrameTime *frame = &f->stats->charts.last;
    next_pass(f, MS(50), 0);
    play_parts(f, 10, 20, REFRESH_US + 15, REFRESH_US);
    assert_int_equal(frame->length_us, MS(50) + REFRESH_US + 45);
    assert_int_equal(frame->cause_us[CAUSE_GPU], 15);
    assert_int_equal(frame_cause(frame), CAUSE_RENDER);
    assert_int_equal(frame->marks, 0);
    next_pass(f, MS(10), SECONDS(3));
    play(f, MS(4), CAUSE_RENDER);
    assert_string_equal(frame->step, "woke late");
    assert_int_equal(frame->step_us, SECONDS(3));
    assert_int_equal(frame->marks, MARK_STALL);
}

// Time passes for the main thread, while the heartbeat goes on.
static void work(Fixture *f, int64_t time_us) {
    for (; time_us > 0; time_us -= MS(10)) {
        spend(f, MS(10));
        freeze_detector_beat(&f->stats->freezes, stats_now_us(f->stats));
    }
}

static void a_freeze_is_not_blamed_on_the_step_that_it_lands_in(void **state) {
    Fixture *f = *state;
    const FrameTime *frame = &f->stats->charts.last;
    for (int in_present = 0; in_present <= 1; in_present++) {
        work(f, MS(10));
        RENDER_STEP(f->stats, "draw",
                    draw(f, in_present ? 0 : SECONDS(3), in_present ? SECONDS(3) : 0, REFRESH_US));
        stats_end_frame(f->stats);
        next_pass(f, 0, 0);
        assert_int_equal(frame_cause(frame), CAUSE_GAME);
        assert_string_equal(frame->step, "frozen");
        assert_int_equal(frame->step_us, SECONDS(3) - HEARTBEAT_PERIOD_MAX_US);
        assert_between(frame->cause_us[CAUSE_RENDER] + frame->cause_us[CAUSE_GPU], 0, MS(20));
        assert_int_equal(frame->marks, MARK_STALL);
    }
    work(f, MS(10));
    RENDER_STEP(f->stats, "draw", work(f, SECONDS(3)));
    stats_end_frame(f->stats);
    next_pass(f, 0, 0);
    assert_int_equal(frame->cause_us[CAUSE_RENDER], SECONDS(3));
    assert_int_equal(frame->marks, 0);
}

static void a_long_run_keeps_its_worst_moments_in_fixed_memory(void **state) {
    Fixture *f = *state;
    f->settings.run.memory_chart_us = SECONDS(1);
    const MemoryCalls before = memory_calls();
    for (int64_t i = 0; i < 40000; i++) {
        if (i == 10) stats_mark(f->stats, MARK_MAP_CHANGE);
        play(f, i % 1000 == 500 ? MS(200 + i / 1000) : MS(90), CAUSE_GAME);
    }
    const MemoryCalls after = memory_calls();
    assert_memory_equal(&before, &after, sizeof before);
    const Charts *charts = &f->stats->charts;
    for (int64_t i = 0; i < WORST_HITCHES; i++)
        assert_int_equal(charts->worst[i].length_us, MS(239 - i));
    assert_int_equal(charts->timeline[0].marks, MARK_MAP_CHANGE);
    assert_int_equal(charts->timeline[charts->worst[0].ended_us / charts_slot_us(charts)].worst_us,
                     MS(239));
    const MemoryChart *memory = &f->stats->memory_chart;
    assert_between(memory->count, 890, 910); // An hour, by now at one sample in four seconds.
    assert_between(memory->samples[memory->count - 1].at_us, SECONDS(3600), SECONDS(3610));
    assert_between(memory->samples[0].process.physical_size, 1 << 20,
                   memory->samples[0].process.virtual_size);
}

static void allocations_are_counted_by_frame_and_the_arena_settles(void **state) {
    Fixture *f = *state;
    for (int frame = 0; frame < 3; frame++) {
        uint8_t *first = SCRATCH(&f->stats->arena, uint8_t, 3);
        uint64_t *second = SCRATCH(&f->stats->arena, uint64_t, 1000);
        memset(first, 1, 3);
        memset(second, 2, 1000 * sizeof *second);
        assert_true(first[2] == 1 && (uintptr_t)second % _Alignof(max_align_t) == 0);
        play(f, MS(500), CAUSE_GAME);
    }
    assert_int_equal(stats_recent(f->stats, RECENT_FRAMES - 1)->allocations[ALLOCATOR_OURS], 0);
    memory_free(memory_resize(NEW(int, 1), 2, sizeof(int)));
    play(f, MS(500), CAUSE_GAME);
    assert_int_equal(stats_recent(f->stats, RECENT_FRAMES - 1)->allocations[ALLOCATOR_OURS], 2);
    for (MemoryCall call = 0; call < CALL_COUNT; call++)
        assert_between(stats_calls_per_frame(f->stats, ALLOCATOR_OURS, call), 0.5, 0.5);
}

static void zones_past_the_limits_count_as_their_parent(void **state) {
    Fixture *f = *state;
    Profiler *profiler = &f->stats->profiler;
    for (int depth = 0; depth < 2 * ZONE_DEPTH_MAX; depth++)
        profiler_enter(profiler, "deep");
    for (int depth = 0; depth < 2 * ZONE_DEPTH_MAX; depth++)
        profiler_leave(profiler, stats_now_us(f->stats));
    for (int i = 0; i < 2 * ZONES_MAX; i++)
        STEP(f->stats, path_format("step %d", i).text, spend(f, 1));
    play_parts(f, 0, 0, 0, 0);
    assert_int_equal(f->stats->charts.last.cause_us[CAUSE_GAME], 2 * ZONES_MAX);
    assert_string_equal(f->stats->charts.last.step, "pass");
}

static void dumpcharts_writes_the_same_in_every_format(void **state) {
    Fixture *f = *state;
    play(f, MS(10), CAUSE_GAME);
    stats_mark(f->stats, MARK_CATCH_UP);
    play(f, MS(750), CAUSE_GPU);
    assert_true(stats_run_dump(f->stats, scratch_path(&f->scratch, "a/b").text, &f->error));
    json_t *charts = json_loads(read_text(f, "a/b/charts.json"), 0, NULL);
    const json_t *fps = json_object_get(charts, "fps");
    const json_t *hitches = json_object_get(charts, "hitches");
    assert_true(json_array_size(fps) == 13 && json_array_size(hitches) == 11);
    assert_int_equal(field_integer(json_array_get(fps, 12), "from"), 60);
    assert_int_equal(field_integer(json_array_get(fps, 12), "count"), 1);
    assert_int_equal(field_integer(json_array_get(hitches, 5), "from_ms"), 750);
    assert_int_equal(field_integer(json_array_get(hitches, 5), "gpu"), 1);
    const json_t *gpu = json_object_get(json_object_get(charts, "bound"), "gpu");
    assert_between(field_real(gpu, "seconds"), 0.75, 0.75);
    json_decref(charts);
    assert_text_contains(read_text(f, "a/b/fps.csv"), "from,count,seconds\n0,1,0.75\n5,0,0.0\n");
    assert_text_contains(read_text(f, "a/b/hitches.csv"), "\n750,1,0,0,1\n");
    assert_text_contains(read_text(f, "a/b/bound.csv"), "\n\"gpu\",1,0.75\n");
    const char *page = read_text(f, "a/b/charts.html");
    assert_text_contains(page, "<rect class='catch-up'");
    assert_text_contains(page, "<td>750 ms<td>gpu<td>375 ms<td>present");
    assert_null(strstr(page, "http"));
    assert_false(stats_run_dump(f->stats, scratch_write(&f->scratch, "file", "").text, &f->error));
}

static void a_trace_nests_its_spans_and_survives_a_bad_path(void **state) {
    Fixture *f = *state;
    const Path stop = path_format("stop \"%s\"", scratch_path(&f->scratch, "a trace").text);
    assert_false(stats_run_trace(f->stats, stop.text, &f->error));
    assert_true(stats_run_trace(f->stats, "start", &f->error));
    assert_false(stats_run_trace(f->stats, "start", &f->error));
    assert_false(stats_run_trace(f->stats, "stop", &f->error));
    play_parts(f, 100, 0, 50, 0);
    trace_add(&f->stats->trace, THREAD_NETWORK, 0, "\"odd\\\n", stats_now_us(f->stats),
              stats_now_us(f->stats));
    assert_false(
        stats_run_trace(f->stats, path_format("stop %s", f->scratch.folder.text).text, &f->error));
    assert_true(stats_run_trace(f->stats, stop.text, &f->error));

    json_t *trace = json_loads(read_text(f, "a trace"), 0, NULL);
    const json_t *events = json_object_get(trace, "traceEvents");
    Path spans = {""};
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (strcmp(field_text(event, "ph"), "X") != 0) continue;
        spans = path_format("%s%d:%s %d+%d, ", spans.text, (int)field_integer(event, "tid"),
                            field_text(event, "name"), (int)field_integer(event, "ts"),
                            (int)field_integer(event, "dur"));
    }
    json_decref(trace);
    assert_string_equal(spans.text, "1:pass 0+150, 1:world 0+100, 1:draw 100+50, "
                                    "1:present 100+50, 2:'odd'? 150+0, ");
}

static void a_full_trace_keeps_the_newest(void **state) {
    Fixture *f = *state;
    assert_true(stats_run_trace(f->stats, "start", &f->error));
    STEP(f->stats, "oldest", spend(f, 1));
    for (int i = 1; i < TRACE_SPANS_MAX; i++)
        STEP(f->stats, "", spend(f, 1));
    STEP(f->stats, "newest", spend(f, 1));
    assert_true(trace_stop(&f->stats->trace, "", scratch_path(&f->scratch, "t").text, &f->error));
    const char *text = read_text(f, "t");
    assert_true(strstr(text, "newest") && !strstr(text, "oldest"));
}

static void animation_usage_is_safe_in_a_spreadsheet(void **state) {
    static const int copies[] = {1, 3, 0, 1};
    Fixture *f = *state;
    AnimUsage *usage = NEW(AnimUsage, 1);
    for (size_t frame = 0; frame < COUNT_OF(copies); frame++) {
        for (int i = 0; i < copies[frame]; i++)
            anim_usage_note(usage, 4, "blast");
        anim_usage_end_frame(usage, "=A(\"b\",1);@c", MS(100));
    }
    for (int map = 1; map < ANIM_MAPS_MAX + 4; map++) {
        anim_usage_note(usage, 4, "blast");
        anim_usage_end_frame(usage, path_format("map%d", map).text, SECONDS(1));
    }
    assert_true(anim_usage_save(usage, scratch_path(&f->scratch, "a.csv").text, &f->error));
    memory_free(usage);
    const char *text = read_text(f, "a.csv");
    assert_text_contains(text, "\n\"'=A(\"\"b\"\",1)_@c\",\"blast\",4,0.500,3\n");
    assert_text_contains(text, "\n\"(other maps)\",\"blast\",1,5.000,1\n");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_fps_bucket_starts_at_its_edge),
        TEST(frames_under_30_fps_go_to_their_worst_part),
        TEST(each_hitch_bucket_starts_at_its_edge),
        TEST(a_hitch_is_1_75_times_the_frame_before),
        TEST(waiting_on_purpose_is_no_cause_but_waking_late_is),
        TEST(a_freeze_is_not_blamed_on_the_step_that_it_lands_in),
        TEST(a_long_run_keeps_its_worst_moments_in_fixed_memory),
        TEST(allocations_are_counted_by_frame_and_the_arena_settles),
        TEST(zones_past_the_limits_count_as_their_parent),
        TEST(dumpcharts_writes_the_same_in_every_format),
        TEST(a_trace_nests_its_spans_and_survives_a_bad_path),
        TEST(a_full_trace_keeps_the_newest),
        TEST(animation_usage_is_safe_in_a_spreadsheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
