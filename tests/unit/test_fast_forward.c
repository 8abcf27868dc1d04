#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "client/catch_up/fast_forward.h"
#include "shared/base/util.h"
#include "shared/sim/tick_input.h"

#define START_US (1000 * SECOND_US)

static void test_the_default_takes_a_tenth_of_the_stall_up_to_a_limit(void **state) {
    (void)state;
    static const struct {
        uint32_t backlog_ticks;
        int64_t length_us;
    } rows[] = {{0, 1666}, {60, 100000}, {300, FAST_FORWARD_MAX_US}, {3600, FAST_FORWARD_MAX_US}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_in_range(fast_forward_plan(rows[i].backlog_ticks, 0, START_US).end_us - START_US,
                        rows[i].length_us - 1, rows[i].length_us);
}

static void test_a_chosen_speed_holds_until_the_easing(void **state) {
    (void)state;
    const FastForwardPlan plan = fast_forward_plan(360, 4, START_US);
    assert_true(fabs(fast_forward_speed(&plan, START_US + 1800000) - 4) < 1e-6);
    assert_true(fabs(fast_forward_backlog_ticks(&plan, START_US + SECOND_US) - 180) < 0.01);
    assert_in_range(plan.end_us - START_US, 2 * SECOND_US, 2200000);
}

// The speed that is shown must be the one at which the backlog shrinks.
static void assert_eases_to_live(uint32_t backlog_ticks, double speed) {
    const FastForwardPlan plan = fast_forward_plan(backlog_ticks, speed, START_US);
    double backlog = fast_forward_backlog_ticks(&plan, START_US);
    assert_true(fabs(backlog - backlog_ticks) < 1);
    const int64_t step_us = (plan.end_us - START_US) / 20;
    for (int64_t now_us = START_US; now_us < plan.end_us; now_us += step_us) {
        const double next = fast_forward_backlog_ticks(&plan, now_us + step_us);
        const double ran = 1 + (backlog - next) / TICKS_PER_SECOND / seconds_from_us(step_us);
        assert_true(ran <= fast_forward_speed(&plan, now_us) + 1e-6);
        assert_true(ran >= fast_forward_speed(&plan, now_us + step_us) - 1e-6);
        backlog = next;
    }
    assert_true(backlog == 0 && fast_forward_speed(&plan, plan.end_us) == 1);
}

static void test_every_plan_eases_from_its_backlog_into_live_play(void **state) {
    (void)state;
    static const double speeds[] = {0, 1.01, 4, 10000};
    for (size_t i = 0; i < COUNT_OF(speeds); i++)
        for (uint32_t backlog_ticks = 15; backlog_ticks < 9000; backlog_ticks *= 3)
            assert_eases_to_live(backlog_ticks, speeds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_default_takes_a_tenth_of_the_stall_up_to_a_limit),
        cmocka_unit_test(test_a_chosen_speed_holds_until_the_easing),
        cmocka_unit_test(test_every_plan_eases_from_its_backlog_into_live_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
