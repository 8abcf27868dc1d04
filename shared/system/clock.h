// Time. The client and the server are given a Clock, so that tests can run them on a virtual one.
#pragma once

#include <stdint.h>
#include <time.h>

#include "shared/base/util.h"

#define NEVER_US (INT64_MAX / 4) // Later than any deadline, with room to add to it.

typedef struct Clock Clock;
struct Clock {
    int64_t (*now_us)(Clock *clock);
    void (*sleep_until)(Clock *clock, int64_t deadline_us); // A signal may cut it short.
    // Only clock_real() uses these: see clock_run_for().
    _Atomic int64_t stop_us, stopped_for_us;
};

// A monotonic clock that keeps counting during a suspend, so that a suspend is handled as a stall.
Clock clock_real(void);
// Lets a real clock run for this much longer, and then stand still: 0 stops it now, and NEVER_US
// lets it run freely. Short runs add up. Other threads may read the clock meanwhile.
void clock_run_for(Clock *clock, int64_t length_us);
int64_t clock_unix_us(void);
int64_t clock_thread_cpu_us(void);
// An absolute deadline on the system clock `id`, for the timed waits of pthreads.
struct timespec clock_deadline(clockid_t id, int64_t from_now_us);

static inline int64_t clock_now_us(Clock *clock) { return clock->now_us(clock); }
static inline double seconds_from_us(int64_t time_us) { return (double)time_us / 1e6; }
static inline double ms_from_us(int64_t time_us) { return (double)time_us / 1e3; }

static inline int64_t us_from_timespec(struct timespec time) {
    return time.tv_sec * SECOND_US + time.tv_nsec / 1000;
}

static inline struct timespec timespec_from_us(int64_t time_us) {
    return (struct timespec){(time_t)(time_us / SECOND_US), (long)(time_us % SECOND_US * 1000)};
}

// Simulates slow work, for --draw-cost and --step-cost.
static inline void clock_spend(Clock *clock, int64_t cost_us) {
    if (cost_us > 0) clock->sleep_until(clock, clock_now_us(clock) + cost_us);
}
