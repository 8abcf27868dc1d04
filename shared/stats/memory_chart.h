// The size of the process, now and over the whole run.
#pragma once

#include "shared/base/memory.h"
#include "shared/system/clock.h"
#include "shared/system/process.h"

static inline double mib_from_size(uint64_t size) { return (double)size / (1 << 20); }

typedef struct {
    int64_t at_us; // From the start of the run.
    ProcessSize process;
    uint64_t texture_size;
} MemorySample;

enum { MEMORY_SAMPLES_MAX = 1024 };

// Start from zeros.
typedef struct {
    MemorySample samples[MEMORY_SAMPLES_MAX];
    size_t count;
    uint8_t halvings; // Whenever it is full, every other sample goes and the interval doubles.
} MemoryChart;

// Takes a sample if one is due. An interval of 0 takes none.
void memory_chart_tick(MemoryChart *chart, int64_t interval_us, int64_t at_us,
                       uint64_t texture_size);
