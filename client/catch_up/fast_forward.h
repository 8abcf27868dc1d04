// The pace of a fast-forward.
#pragma once

#include <stdint.h>

#include "shared/system/clock.h"

#define FAST_FORWARD_MAX_US (500 * MILLISECOND_US) // Unless the user chose a speed.

// How a fast-forward shrinks its backlog: at a steady rate, then easing to nothing.
typedef struct {
    double chosen_speed;     // The setting that it was made for.
    double closing_ticks_us; // Ticks of backlog a microsecond, before the easing.
    int64_t ease_us, end_us;
} FastForwardPlan;

// A speed of 0 fits the plan to the backlog: a tenth of its length, up to the limit above.
FastForwardPlan fast_forward_plan(uint32_t backlog_ticks, double speed, int64_t now_us);
double fast_forward_backlog_ticks(const FastForwardPlan *plan, int64_t now_us);
double fast_forward_speed(const FastForwardPlan *plan, int64_t now_us);
