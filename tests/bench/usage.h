// What the kernel says that a process has used.
#pragma once

#include <string.h>
#include <sys/types.h>
#include <time.h>

#include "shared/system/clock.h"
#include "tests/bench/table.h"

// The number that follows `label` at the start of a line.
static inline double proc_number(const char *path, const char *label) {
    FILE *file = fopen(path, "re");
    char line[256];
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, label, strlen(label)) == 0;
    if (!found) refuse("cannot read %s", path);
    fclose(file);
    return strtod(line + strlen(label), NULL);
}

// User and system time, of all its threads, with those that have ended.
static inline double usage_cpu_ms(pid_t id) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(id, &clock) != 0 || clock_gettime(clock, &used) != 0)
        refuse("cannot read the CPU time of process %d", (int)id);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

// The same for its first thread alone, which is the one that runs the ticks.
static inline double usage_tick_thread_ms(pid_t id) {
    return proc_number(path_format("/proc/%d/task/%d/schedstat", (int)id, (int)id).text, "") / 1e6;
}

typedef struct {
    double seconds, cpu_ms_per_s;
} Usage;

// Watches for about that long.
static inline Usage usage_over(pid_t id, int64_t length_us) {
    Clock clock = clock_real();
    const int64_t start_us = clock_now_us(&clock);
    const double before_ms = usage_cpu_ms(id);
    clock_spend(&clock, length_us);
    const double spent_ms = usage_cpu_ms(id) - before_ms;
    const double seconds = seconds_from_us(clock_now_us(&clock) - start_us);
    return (Usage){seconds, spent_ms / seconds};
}

static inline double usage_resident_mib(pid_t id) {
    return proc_number(path_format("/proc/%d/status", (int)id).text, "VmRSS:") / 1024;
}
