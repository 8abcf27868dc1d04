// Measures this thread's processor time. That clock needs a system call, so a poll reads it only
// when the wall clock, which is cheap, has moved on.
#pragma once

#include "shared/system/clock.h"

typedef struct {
    Clock wall;
    int64_t due_us;      // On the wall clock: when a poll next reads.
    int64_t cpu_read_us; // On the processor's: the last reading.
} CpuTimer;

CpuTimer cpu_timer_start(void);
// These return the processor time since the last reading. A poll that does not read returns 0.
int64_t cpu_timer_read(CpuTimer *timer);
int64_t cpu_timer_poll(CpuTimer *timer);
