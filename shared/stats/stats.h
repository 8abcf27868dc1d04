// Frame timing and profiling, for both programs. A pass of the loop is:
//
//     stats_begin_pass(stats);
//     STEP(stats, "world", tick_world(...));
//     stats_end_pass(stats, wake_us);
//
// A frame is the time between the ends of two passes that called stats_end_frame(): on a client
// those that drew, and on a server those that stepped the world.
#pragma once

#include "shared/base/frame_arena.h"
#include "shared/log/log.h"
#include "shared/settings/settings.h"
#include "shared/stats/charts.h"
#include "shared/stats/freeze_detector.h"
#include "shared/stats/memory_chart.h"
#include "shared/stats/profiler.h"
#include "shared/stats/timeline.h"

typedef enum {
    STAT_PACING = 1 << 0,
    STAT_NET = 1 << 1,
    STAT_FPS = 1 << 2,
    STAT_HITCHES = 1 << 3,
    STAT_MEMORY = 1 << 4,
    STAT_TICK = 1 << 5,
    STAT_STREAMING = 1 << 6,
    STAT_WINDOW = 1 << 7, // The five groups from STAT_FPS on, in a window of their own.
    STAT_TIMELINE = 1 << 8,
    STAT_PREDICTION = 1 << 9,
} StatGroup;

typedef struct {
    uint64_t texture_size, budget_size;
    uint32_t missing_chunks; // Drawn as stand-ins.
} StreamingUse;

enum { RECENT_FRAMES = 120 };

typedef struct {
    int64_t length_us, cause_us[CAUSE_COUNT];
    uint32_t allocations[ALLOCATOR_COUNT]; // Calls of malloc and realloc.
    StreamingUse streaming;
} RecentFrame;

typedef struct {
    int64_t time_us, worst_us; // In all the frames, and in one.
} FrameCost;

// Sums over the frames of about a second.
typedef struct {
    uint32_t frames;
    FrameCost length, steps[ZONES_MAX];
    int64_t cause_us[CAUSE_COUNT];
    MemoryCalls calls;
} StatsSecond;

typedef struct {
    Program program;
    const Settings *settings;
    const Log *log;
    unsigned groups; // The StatGroup bits that are shown.

    FrameArena arena;
    Trace trace;
    Profiler profiler;
    Cause causes[ZONES_MAX];
    int64_t started_us, pass_ended_us, wake_us;
    bool stalled; // For the client to set: the coming sleep is a stall, not the frame limiter.
    FreezeDetector freezes;    // On a client, the network thread gives it its heartbeat.
    int64_t freeze_charged_us; // The end of the last freeze that was taken out of a step.

    // The frame under way, and the totals from before it.
    int64_t frame_began_us;
    bool frame_over;
    uint8_t marks;
    int64_t own_before_us[ZONES_MAX];
    MemoryCalls calls_before;

    Charts charts;
    Timeline *timeline; // NULL on a server.
    MemoryChart memory_chart;
    RecentFrame recent[RECENT_FRAMES]; // A ring.
    StatsSecond gathering, second;
    int64_t second_began_us;
    ProcessSize process;    // Read only while a group shows it.
    int64_t process_due_us; // When to read it again.
    StreamingUse streaming; // For the view to set.
} Stats;

// The settings, the log and the clock must outlive the Stats.
Stats *stats_create(Program program, const Settings *settings, const Log *log, Clock *clock);
void stats_destroy(Stats *stats);

// Steps 1 to 3 of the engine tick: the allocator tick, the FPS and hitch chart, the memory chart.
void stats_begin_pass(Stats *stats);
// The sleep until `wake_us` is charged to no cause. Any sleep past it is charged to the game.
void stats_end_pass(Stats *stats, int64_t wake_us);
void stats_measure_memory(Stats *stats);

int64_t stats_now_us(const Stats *stats);
void stats_end_frame(Stats *stats);
void stats_drop_frame(Stats *stats); // Leaves the time so far out of the charts.
void stats_mark(Stats *stats, Mark mark);
// A present has just returned. Up to `refresh_us` of its time is the wait for vsync.
void stats_note_present(Stats *stats, int64_t began_us, int64_t refresh_us);

void stats_enter(Stats *stats, const char *name, Cause cause);
void stats_leave(Stats *stats); // A freeze inside the step becomes a step of its own, "frozen".
// Whether the whole process was frozen at some time after `since_us`.
bool stats_froze_since(Stats *stats, int64_t since_us);
#define TIMED(stats, name, cause, work)                                                            \
    (stats_enter(stats, name, cause), (void)(work), stats_leave(stats))
#define STEP(stats, name, work) TIMED(stats, name, CAUSE_GAME, work)
#define RENDER_STEP(stats, name, work) TIMED(stats, name, CAUSE_RENDER, work)

const RecentFrame *stats_recent(const Stats *stats, size_t index); // Oldest first.
// The rest describe the last whole second.
double stats_fps(const Stats *stats);
double stats_ms_per_frame(const Stats *stats, int64_t total_us);
double stats_calls_per_frame(const Stats *stats, Allocator allocator, MemoryCall call);
// The steps that took longest, in order. Returns how many it found.
size_t stats_costliest_steps(const Stats *stats, ZoneId *steps, size_t count_max);
