// A rate limit allows `burst` events at once, and then one for each interval. The limiter is a
// token bucket that is stored as a single time. A zeroed limiter is full.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/util.h"

typedef struct {
    int64_t burst, interval_us;
} RateLimit;

typedef struct {
    int64_t repaid_us; // When the bucket will be full again.
} RateLimiter;

static inline bool rate_limiter_allows(RateLimiter limiter, RateLimit limit, int64_t now_us) {
    return limiter.repaid_us - now_us <= (limit.burst - 1) * limit.interval_us;
}

static inline bool rate_limiter_take(RateLimiter *limiter, RateLimit limit, int64_t now_us) {
    if (!rate_limiter_allows(*limiter, limit, now_us)) return false;
    limiter->repaid_us = MAX(limiter->repaid_us, now_us) + limit.interval_us;
    return true;
}
