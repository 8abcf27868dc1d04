// A rate limit: a burst at once, and after that one for each interval.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/util.h"

typedef struct {
    int64_t burst, interval_us;
} AllowanceRule;

typedef struct {
    int64_t repaid_us; // When all that was spent will have been earned back.
} Allowance;

static inline bool allowance_has_room(Allowance allowance, AllowanceRule rule, int64_t now_us) {
    return allowance.repaid_us - now_us <= (rule.burst - 1) * rule.interval_us;
}

static inline bool allowance_spend(Allowance *allowance, AllowanceRule rule, int64_t now_us) {
    if (!allowance_has_room(*allowance, rule, now_us)) return false;
    allowance->repaid_us = MAX(allowance->repaid_us, now_us) + rule.interval_us;
    return true;
}
