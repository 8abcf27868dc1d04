#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "shared/base/pacing.h"
#include "shared/base/util.h"

typedef struct {
    uint32_t hz, max_fps;
    int64_t step_cost_us, draw_cost_us;
} LoopDesc;

typedef struct {
    LoopDesc desc;
    int64_t now_us, drawn_us, longest_undrawn_us;
    Pacer pacer;
    Rate rate;
    PacingCounts total;
} Loop;

static Loop loop_start(LoopDesc desc) {
    return (Loop){.desc = desc, .pacer = pacer_start(0, desc.max_fps), .rate = {desc.hz, 0}};
}

// The loop of pacing.h, on a virtual clock.
static void loop_run(Loop *loop, int64_t length_us) {
    Pacer *pacer = &loop->pacer;
    for (const int64_t end_us = loop->now_us + length_us; loop->now_us < end_us;) {
        rate_feed(&loop->rate, pacer_begin_pass(pacer, loop->now_us));
        loop->total.passes++;
        if (rate_take(&loop->rate)) {
            loop->now_us += loop->desc.step_cost_us;
            loop->total.ticks++;
            pacer->counting.ticks++;
        }
        if (pacer_should_draw(pacer, rate_behind(&loop->rate), loop->now_us)) {
            loop->longest_undrawn_us = MAX(loop->longest_undrawn_us, loop->now_us - loop->drawn_us);
            loop->drawn_us = loop->now_us += loop->desc.draw_cost_us;
            loop->total.draws++;
        }
        const int64_t tick_us = pacer_deadline_us(pacer, &loop->rate);
        const int64_t frame_us = pacer_deadline_us(pacer, &pacer->frames);
        const int64_t wake_us = rate_behind(&loop->rate) ? tick_us : MIN(tick_us, frame_us);
        loop->now_us = MAX(loop->now_us, wake_us);
    }
}

static void test_a_rate_pays_one_step_at_a_time(void **state) {
    (void)state;
    Rate rate = {10, 0};
    rate_feed(&rate, 99999);
    assert_false(rate_take(&rate));
    assert_int_equal(rate_wait_us(&rate), 1);
    rate_feed(&rate, 150001);
    assert_true(rate_take(&rate));
    assert_true(rate_behind(&rate));
    assert_int_equal(rate_wait_us(&rate), 0);
    assert_true(rate_take(&rate));
    assert_false(rate_behind(&rate));
    assert_int_equal(rate_wait_us(&rate), 50000);
}

static void test_rates_run_side_by_side(void **state) {
    (void)state;
    Rate rates[] = {{60, 0}, {30, 0}, {144, 0}, {1, 0}};
    uint32_t steps[COUNT_OF(rates)] = {0};
    for (int pass = 0; pass < 20000; pass++) {
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            rate_feed(&rates[i], pass % 2 == 0 ? 4321 : 1679);
            steps[i] += rate_take(&rates[i]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        assert_int_equal(steps[i], 60 * rates[i].hz);
}

static void test_forgiving_keeps_only_so_much_debt(void **state) {
    (void)state;
    Rate rate = {60, 0};
    rate_feed(&rate, 5 * SECOND_US);
    assert_int_equal(rate_forgive(&rate, SECOND_US), 4 * SECOND_US);
    assert_int_equal(rate_forgive(&rate, 2 * SECOND_US), 0);
    assert_int_equal(rate_owed_us(&rate), SECOND_US);
}

static void test_logic_keeps_its_rate_however_slow_drawing_is(void **state) {
    (void)state;
    static const struct {
        int64_t draw_cost_ms;
        uint32_t passes_min, passes_max;
    } rows[] = {{800, 10, 10}, {200, 10, 10}, {50, 20, 20}, {20, 50, 50}, {2, 100, 500}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Loop loop = loop_start((LoopDesc){10, 10000, 0, rows[i].draw_cost_ms * MILLISECOND_US});
        loop_run(&loop, 100 * SECOND_US);
        assert_in_range(loop.total.ticks, 992, 1000);
        assert_in_range((loop.total.passes + 50) / 100, rows[i].passes_min, rows[i].passes_max);
        // What `stat pacing` shows.
        const PacingCounts shown = loop.pacer.per_second;
        assert_int_equal(shown.ticks, 10);
        assert_in_range(shown.passes, rows[i].passes_min, rows[i].passes_max);
    }
}

static void test_a_loop_that_never_catches_up_still_draws(void **state) {
    (void)state;
    const int64_t step_cost_us = 25 * MILLISECOND_US;
    Loop loop = loop_start((LoopDesc){60, 60, step_cost_us, MILLISECOND_US});
    loop_run(&loop, 10 * SECOND_US);
    assert_in_range(loop.longest_undrawn_us, SKIP_MAX_US, SKIP_MAX_US + step_cost_us - 1);
    assert_in_range(loop.total.draws, 95, 105);
}

static void test_the_limiter_neither_drifts_nor_spins(void **state) {
    (void)state;
    static const uint32_t caps[] = {0, 20, 59, 60, 144};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        Loop loop = loop_start((LoopDesc){60, caps[i], 137, 1234});
        loop_run(&loop, 60 * MINUTE_US + 1000);
        assert_int_equal(loop.total.ticks, 3600 * 60);
        assert_int_equal(loop.total.draws, 3600 * caps[i]);
        assert_true(loop.total.passes <= loop.total.ticks + loop.total.draws + 1);
    }
}

static void test_lost_time_owes_ticks_but_no_frames(void **state) {
    (void)state;
    Loop loop = loop_start((LoopDesc){60, 60, 0, 0});
    loop.now_us += 5 * SECOND_US;
    loop_run(&loop, 1);
    assert_int_equal(loop.total.ticks, 300);
    assert_int_equal(loop.total.draws, 1);
    assert_int_equal(loop.now_us, 5 * SECOND_US + 16667);
}

static void test_time_never_runs_backwards(void **state) {
    (void)state;
    Pacer pacer = pacer_start(1000, 60);
    assert_int_equal(pacer_begin_pass(&pacer, 400), 0);
    assert_int_equal(pacer_begin_pass(&pacer, 500), 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_rate_pays_one_step_at_a_time),
        cmocka_unit_test(test_rates_run_side_by_side),
        cmocka_unit_test(test_forgiving_keeps_only_so_much_debt),
        cmocka_unit_test(test_logic_keeps_its_rate_however_slow_drawing_is),
        cmocka_unit_test(test_a_loop_that_never_catches_up_still_draws),
        cmocka_unit_test(test_the_limiter_neither_drifts_nor_spins),
        cmocka_unit_test(test_lost_time_owes_ticks_but_no_frames),
        cmocka_unit_test(test_time_never_runs_backwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
