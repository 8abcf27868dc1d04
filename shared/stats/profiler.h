// Nested timings on one thread. Each path of names is a zone, so the zones form a call tree.
#pragma once

#include "shared/stats/trace.h"

enum { ZONES_MAX = 96, ZONE_DEPTH_MAX = 16 };

typedef uint8_t ZoneId;
enum { NO_ZONE = 0 }; // Also the root of the tree, which is never timed.

typedef struct {
    char name[SPAN_NAME_SIZE];
    ZoneId parent, first_child, next_sibling;
    int64_t own_us; // Its time over the whole run, without that of its children.
} Zone;

// Start from zeros, with a trace.
typedef struct {
    Trace *trace; // Has the clock, and is given every span.
    Zone zones[ZONES_MAX];
    ZoneId last_zone;
    struct {
        ZoneId zone;
        int64_t began_us;
    } open[ZONE_DEPTH_MAX + 1]; // The root first.
    uint8_t depth;
    uint32_t untimed_depth;
} Profiler;

// With no room for the zone these return NO_ZONE, and its time counts as its parent's own.
ZoneId profiler_enter(Profiler *profiler, const char *name);
// A span inside the open zone that was timed by other means.
ZoneId profiler_add(Profiler *profiler, const char *name, int64_t began_us, int64_t ended_us);
void profiler_leave(Profiler *profiler, int64_t now_us);
