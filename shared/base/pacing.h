// Fixed-step pacing with frame skipping, for both ends. A pass of either loop is:
//
//     rate_feed(&rate, pacer_begin_pass(&pacer, now));
//     if (rate_take(&rate)) step();
//     if (pacer_should_draw(&pacer, rate_behind(&rate), now)) draw();
//     sleep until the next step or frame is due;
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/system/clock.h"

#define SKIP_MAX_US (100 * MILLISECOND_US) // The longest run of steps with no frame drawn.

// An accumulator of time owed to a fixed step.
typedef struct {
    uint32_t hz;
    int64_t owed; // Microseconds times hz: a step costs one second, so 60 Hz does not round.
} Rate;

void rate_feed(Rate *rate, int64_t elapsed_us);
bool rate_take(Rate *rate); // Whether a step is due. If so, its time is taken from `owed`.
bool rate_behind(const Rate *rate);
int64_t rate_owed_us(const Rate *rate);
int64_t rate_wait_us(const Rate *rate);            // Until the next step is due; 0 when behind.
int64_t rate_forgive(Rate *rate, int64_t kept_us); // Returns the time over kept_us, which it drops.

// Estimates how long recurring work takes, as the median of its last three times. A stall that
// lands in one of them does not move the estimate. Start from zeros.
typedef struct {
    int64_t samples_us[3]; // Newest first.
    bool seeded;           // False until the first sample, which fills all three places.
} MedianFilter;

void median_filter_add(MedianFilter *filter, int64_t sample_us);
int64_t median_filter_us(const MedianFilter *filter);

typedef struct {
    uint32_t passes, ticks, draws;
    uint32_t skips; // Ticks that were simulated but not drawn.
} PacingCounts;

typedef struct {
    int64_t pass_us;       // When this pass began.
    int64_t busy_since_us; // When this run of skipped frames began; NEVER_US outside one.
    Rate frames;           // The frame limiter; 0 Hz never draws.
    int64_t counted_us;
    PacingCounts counting;   // Whoever steps the world adds to `ticks` and `skips`.
    PacingCounts per_second; // Over the last second or so.
} Pacer;

Pacer pacer_start(int64_t now_us, uint32_t frames_per_second);
// Returns the time since the last pass began, so that time lost anywhere is counted.
int64_t pacer_begin_pass(Pacer *pacer, int64_t now_us);
bool pacer_should_draw(Pacer *pacer, bool behind, int64_t now_us);
// The absolute time at which `rate`, fed in this pass, is next due.
int64_t pacer_deadline_us(const Pacer *pacer, const Rate *rate);
