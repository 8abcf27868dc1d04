// A recording of timed spans from any thread, and of counters, saved in Chrome's trace format.
#pragma once

#include <stdatomic.h>

#include "shared/base/error.h"
#include "shared/system/clock.h"
#include "shared/system/thread.h"

enum { SPAN_NAME_SIZE = 30, TRACE_SPANS_MAX = 1 << 18 }; // Past that, the oldest are lost.

typedef enum { THREAD_MAIN, THREAD_NETWORK, THREAD_COUNT } TraceThread;

typedef struct TraceSpan TraceSpan;

typedef struct {
    Clock *clock;
    atomic_bool recording; // Lets trace_add() skip the lock.
    uint32_t tick; // The tick that the main thread is at, which its spans are labelled with; or 0.

    Mutex lock;
    TraceSpan *ring; // NULL unless recording.
    uint64_t added_count;
    int64_t started_us;
} Trace;

void trace_init(Trace *trace, Clock *clock);
void trace_free(Trace *trace);

// Any thread may call this. `depth` counts the spans that this one lies within.
void trace_add(Trace *trace, TraceThread thread, uint8_t depth, const char *name, int64_t began_us,
               int64_t ended_us);

// A span for one step of a client's confirmed world. It also sets `tick`.
void trace_add_tick(Trace *trace, uint32_t tick, int64_t began_us, int64_t ended_us);
void trace_count(Trace *trace, const char *name, int64_t at_us, uint32_t value);

bool trace_start(Trace *trace, Error *error);
// If the file cannot be written the recording goes on, so that another can be tried.
bool trace_stop(Trace *trace, const char *process_name, const char *path, Error *error);
