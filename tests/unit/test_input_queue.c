#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "server/players/input_queue.h"
#include "shared/base/random.h"
#include "tests/game/state.h"

// Stands in for the server, whose next tick is `tick`.
typedef struct {
    InputQueue queue;
    uint32_t tick;
    uint8_t draw_ticks; // What the client announces.
} Feed;

static void put(Feed *feed, int32_t early_ticks, InputSample sample) {
    const Inputs inputs = {(uint16_t)((feed->tick + (uint32_t)early_ticks) % INPUT_TICK_SPAN),
                           1,
                           {sample},
                           feed->draw_ticks};
    input_queue_put(&feed->queue, &inputs, feed->tick);
}

static TestInput take(Feed *feed) {
    return *as_test_input((Input[]){input_queue_take(&feed->queue, feed->tick++)});
}

static InputSample holding(TestInput input) { return (InputSample){.held = test_to_input(input)}; }

static InputSample counted(unsigned fire_count, unsigned dash_count) {
    InputSample sample = {0};
    sample.press_counts.bytes[offsetof(TestInput, fire)] = fire_count % PRESS_COUNT_SPAN;
    sample.press_counts.bytes[offsetof(TestInput, dash)] = dash_count % PRESS_COUNT_SPAN;
    return sample;
}

// Just short of where the ticks on the wire wrap, with the counts of taps begun.
static Feed start(void) {
    Feed feed = {.tick = 3 * INPUT_TICK_SPAN - 3};
    input_queue_start(&feed.queue, test_game.input, (Input){0});
    put(&feed, 0, (InputSample){0});
    take(&feed);
    return feed;
}

static void test_a_newcomer_keeps_only_aim_and_colour(void **state) {
    (void)state;
    Feed feed = {.tick = 1};
    input_queue_start(&feed.queue, test_game.input,
                      test_to_input((TestInput){100, 3, 2, true, true}));
    const TestInput input = take(&feed), neutral = {.aim = 100, .colour = 2};
    assert_memory_equal(&input, &neutral, sizeof input);
    put(&feed, 0, counted(5, 3)); // Counts from an earlier link.
    const TestInput first = take(&feed);
    assert_false(first.fire || first.dash);
}

static void test_an_early_input_waits_for_its_tick(void **state) {
    (void)state;
    Feed feed = start();
    feed.queue.has_early = false;
    put(&feed, 4, holding((TestInput){.move = 2}));
    put(&feed, 3, holding((TestInput){.move = 1}));
    assert_int_equal(feed.queue.early_ticks, 3);
    static const uint8_t moves[] = {0, 0, 0, 1, 2, 2};
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        assert_int_equal(take(&feed).move, moves[i]);
    assert_int_equal(feed.queue.late_count, 0);
}

static void test_a_late_input_acts_at_once_and_is_counted_once(void **state) {
    (void)state;
    Feed feed = start();
    for (int i = 0; i < 5; i++)
        take(&feed);
    put(&feed, -2, holding((TestInput){.move = 2}));
    put(&feed, -2, holding((TestInput){.move = 2}));
    assert_int_equal(feed.queue.late_count, 1);
    assert_int_equal(take(&feed).move, 2);
    put(&feed, -4,
        holding((TestInput){.move = 1})); // Overtaken, so it must not undo the newer one.
    assert_int_equal(take(&feed).move, 2);
}

static void test_an_input_out_of_reach_only_steers_the_clock(void **state) {
    (void)state;
    Feed feed = start();
    feed.queue.has_early = false;
    put(&feed, 2 * INPUT_QUEUE_TICKS, holding((TestInput){.move = 1}));
    assert_int_equal(feed.queue.early_ticks, EARLY_MAX_TICKS);
    put(&feed, -2 * INPUT_QUEUE_TICKS, holding((TestInput){.move = 1}));
    assert_int_equal(feed.queue.early_ticks, -EARLY_MAX_TICKS);
    for (int i = 0; i <= 2 * INPUT_QUEUE_TICKS; i++) {
        put(&feed, 1000, holding((TestInput){.move = 1}));
        assert_int_equal(take(&feed).move, 0);
    }
}

static void test_silence_lets_go_within_a_quarter_second_and_for_good(void **state) {
    (void)state;
    Feed feed = start();
    put(&feed, 0, holding((TestInput){7, 1, 0, true, false}));
    for (int i = 0; i < 60; i++) {
        const TestInput input = take(&feed);
        assert_int_equal(input.move == 1 && input.fire, i < NEUTRAL_AFTER_TICKS);
        assert_int_equal(input.aim, 7);
    }
    put(&feed, 3, (InputSample){0});
    assert_int_equal(take(&feed).move, 0);
}

static void test_an_announced_draw_is_no_silence(void **state) {
    (void)state;
    Feed feed = start();
    const InputSample held = holding((TestInput){.move = 1});
    const uint8_t announced[] = {DRAW_MAX_TICKS, 18, 0};
    for (size_t i = 0; i < COUNT_OF(announced); i++) {
        feed.draw_ticks = announced[i];
        put(&feed, 0, held);
        for (int tick = 0; tick < 100; tick++) {
            assert_int_equal(feed.queue.silent_ticks == 0, tick <= announced[i]);
            assert_int_equal(take(&feed).move, tick < announced[i] + NEUTRAL_AFTER_TICKS);
        }
    }
}

static void test_taps_from_an_outage_are_no_burst(void **state) {
    (void)state;
    Feed feed = start();
    for (int i = 0; i < 60; i++)
        take(&feed);
    put(&feed, 0, counted(0, 6));
    assert_true(take(&feed).dash);
    assert_false(take(&feed).dash);
}

static void test_each_tap_acts_once_through_loss_repeats_and_reordering(void **state) {
    (void)state;
    enum { TICKS = 3000, DELAY_MAX = 8 };
    Feed feed = start();
    Random random = {1};
    InputSample history[TICKS];
    unsigned tapped = 0, fired = 0, dashed = 0;
    for (uint32_t now = 0; now < TICKS; now++) {
        tapped += now < TICKS - 60 && now % 2 == 0 && random_below(&random, 2) == 0;
        history[now] = counted(tapped, tapped);
        for (uint32_t copies = now % 4 == 0 ? 2 : random_below(&random, 2); copies > 0; copies--) {
            const uint32_t age = random_below(&random, MIN(now + 1, DELAY_MAX));
            put(&feed, 3 - (int32_t)age, history[now - age]);
        }
        const TestInput input = take(&feed);
        fired += input.fire;
        dashed += input.dash;
    }
    assert_true(feed.queue.late_count > 0);
    assert_int_equal(fired, tapped);
    assert_int_equal(dashed, tapped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_newcomer_keeps_only_aim_and_colour),
        cmocka_unit_test(test_an_early_input_waits_for_its_tick),
        cmocka_unit_test(test_a_late_input_acts_at_once_and_is_counted_once),
        cmocka_unit_test(test_an_input_out_of_reach_only_steers_the_clock),
        cmocka_unit_test(test_silence_lets_go_within_a_quarter_second_and_for_good),
        cmocka_unit_test(test_an_announced_draw_is_no_silence),
        cmocka_unit_test(test_taps_from_an_outage_are_no_burst),
        cmocka_unit_test(test_each_tap_acts_once_through_loss_repeats_and_reordering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
