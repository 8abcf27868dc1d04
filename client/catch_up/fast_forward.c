#include "client/catch_up/fast_forward.h"

#include "shared/base/util.h"
#include "shared/sim/tick_input.h"

#define EASE_US (200 * MILLISECOND_US)
#define TICKS_PER_US ((double)TICKS_PER_SECOND / SECOND_US)

// While it eases, a plan removes half as many ticks as its steady rate would in the same time.
FastForwardPlan fast_forward_plan(uint32_t backlog_ticks, double speed, int64_t now_us) {
    const double backlog = MAX(backlog_ticks, 1);
    if (speed == 0) {
        const int64_t length_us = MIN((int64_t)(backlog / TICKS_PER_US / 10), FAST_FORWARD_MAX_US);
        return (FastForwardPlan){0, 2 * backlog / (double)length_us, length_us, now_us + length_us};
    }
    const double closing = (speed - 1) * TICKS_PER_US;
    const int64_t steady_us = (int64_t)(backlog / closing) + 1;
    const int64_t ease_us = MIN(2 * steady_us, EASE_US);
    return (FastForwardPlan){speed, closing, ease_us, now_us + steady_us + ease_us / 2};
}

double fast_forward_backlog_ticks(const FastForwardPlan *plan, int64_t now_us) {
    const double left_us = (double)MAX(plan->end_us - now_us, 0), ease_us = (double)plan->ease_us;
    return plan->closing_ticks_us *
           (left_us > ease_us ? left_us - ease_us / 2 : left_us * left_us / (2 * ease_us));
}

double fast_forward_speed(const FastForwardPlan *plan, int64_t now_us) {
    const int64_t easing_us = CLAMP(plan->end_us - now_us, 0, plan->ease_us);
    return 1 + plan->closing_ticks_us / TICKS_PER_US * (double)easing_us / (double)plan->ease_us;
}
