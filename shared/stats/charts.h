// The FPS chart, the hitch chart and the frame times of the whole run, all of a fixed size.
#pragma once

#include "shared/stats/trace.h"

typedef enum {
    CAUSE_GAME,
    CAUSE_RENDER,
    CAUSE_GPU,
    CAUSE_COUNT,
    CAUSE_NONE = CAUSE_COUNT // Deliberate waiting, as for vsync.
} Cause;

extern const char *const CAUSE_NAMES[CAUSE_COUNT];
#define GPU_CAVEAT "time blocked in present, past vsync" // SDL has no GPU timer.

typedef enum {
    MARK_STALL = 1 << 0,
    MARK_CATCH_UP = 1 << 1,
    MARK_MAP_CHANGE = 1 << 2,
    MARK_SILENCE = 1 << 3, // The server is not heard. Only a client's timeline has these three.
    MARK_RECONNECTION = 1 << 4,
    MARK_SNAPSHOT = 1 << 5,
} Mark;

typedef struct {
    int64_t ended_us, length_us; // `ended_us` counts from the start of the run.
    int64_t cause_us[CAUSE_COUNT];
    char step[SPAN_NAME_SIZE]; // The longest step of the worst cause.
    int64_t step_us;
    uint8_t marks; // Mark bits.
} FrameTime;

Cause frame_cause(const FrameTime *frame); // The cause that took the most time.

enum { FPS_BUCKETS = 13, FPS_PER_BUCKET = 5, SLOW_FPS = 30, HITCH_FPS = 10 };
enum { HITCH_BUCKETS = 11, WORST_HITCHES = 10, TIMELINE_SLOTS = 1024 };
extern const int32_t HITCH_FROM_MS[HITCH_BUCKETS]; // Longest first.

typedef struct {
    uint64_t count;
    int64_t time_us;
} FrameTally;

typedef struct {
    uint64_t count, by_cause[CAUSE_COUNT];
} HitchBucket;

// Sums up the frames that overlap one interval of the run.
typedef struct {
    int64_t worst_us;
    Cause cause; // Of the longest frame.
    uint8_t marks;
} TimelineSlot;

// Start from zeros.
typedef struct {
    FrameTally all, fps[FPS_BUCKETS];
    FrameTally bound[CAUSE_COUNT]; // Frames under SLOW_FPS.
    HitchBucket hitches[HITCH_BUCKETS];
    uint64_t hitch_count;
    FrameTime worst[WORST_HITCHES], last_hitch; // Longest first; unused ones have no length.
    FrameTime last;
    TimelineSlot timeline[TIMELINE_SLOTS];
    uint8_t halvings; // Whenever the timeline is full, neighbours merge.
} Charts;

void charts_add(Charts *charts, const FrameTime *frame);
int64_t charts_slot_us(const Charts *charts);
size_t charts_worst_count(const Charts *charts);
