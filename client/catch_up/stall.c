#include "client/catch_up/stall.h"

void stall_for(Stall *stall, int64_t length_us, int64_t now_us) {
    stall->until_us = MAX(stall->until_us, now_us + length_us);
}

int64_t stall_follow_plan(Stall *stall, const StallPlan *plan, int64_t joined_us, int64_t now_us) {
    _Static_assert(STALLS_MAX <= 64, "each has a bit of planned_done");
    int64_t next_us = NEVER_US;
    for (int32_t i = 0; i < plan->count; i++) {
        const uint64_t bit = UINT64_C(1) << i;
        const int64_t due_us = joined_us + plan->items[i].at_us;
        if (stall->planned_done & bit) continue;
        if (due_us > now_us) {
            next_us = MIN(next_us, due_us);
        } else {
            stall->planned_done |= bit;
            stall_for(stall, plan->items[i].length_us, now_us);
        }
    }
    return next_us;
}

bool stall_is_due_to_window(StallOn when, const PlatformInput *window) {
    return when != STALL_ON_NEVER &&
           (window->minimised || (when == STALL_ON_FOCUS && !window->focused));
}
