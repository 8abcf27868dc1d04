// The pace of a fast-forward.
#pragma once

#include <stdint.h>

#include "shared/system/clock.h"

#define FAST_FORWARD_MAX_US (500 * MILLISECOND_US) // Unless the user chose a speed.

// How a fast-forward shrinks its backlog: at a steady rate, which then eases to zero.
typedef struct {
    double chosen_speed;     // The value of client.catch_up_speed that the plan is for.
    double closing_ticks_us; // Ticks of backlog removed per microsecond, before easing.
    int64_t ease_us, end_us;
} FastForwardPlan;

// With a speed of 0, the fast-forward takes a tenth of the backlog's duration, up to
// FAST_FORWARD_MAX_US.
FastForwardPlan fast_forward_plan(uint32_t backlog_ticks, double speed, int64_t now_us);
double fast_forward_backlog_ticks(const FastForwardPlan *plan, int64_t now_us);
double fast_forward_speed(const FastForwardPlan *plan, int64_t now_us);
