// Measures this thread's processor time. Reading that needs a system call, so a poll does so only
// after the cheaper wall clock has advanced by READ_PERIOD_US.
#pragma once

#include "shared/system/clock.h"

typedef struct {
    Clock wall;
    int64_t due_us;      // The wall-clock time at which a poll next reads.
    int64_t cpu_read_us; // The processor time at the last reading.
} CpuTimer;

CpuTimer cpu_timer_start(void);
// These return the processor time since the last reading. A poll that does not read returns 0.
int64_t cpu_timer_read(CpuTimer *timer);
int64_t cpu_timer_poll(CpuTimer *timer);
