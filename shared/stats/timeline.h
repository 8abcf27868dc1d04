// A client's timeline: the server's tick, the newest tick received and the tick simulated, against
// time, and whether each tick was drawn. `stat timeline`, the stall lab and the charts show it.
//
// Packets are noted with their times of arrival, so when the main thread returns from a stall, the
// timeline fills in how the backlog rose meanwhile. Only the main thread touches a timeline.
#pragma once

#include "shared/stats/charts.h"

// What has become of a tick.
typedef enum {
    FATE_WAITING, // The server has run it, and this client has not.
    FATE_DRAWN,
    FATE_NOT_DRAWN, // It was run, and its frame was skipped.
    FATE_NOT_RUN,   // A snapshot jumped over it.
    FATE_COUNT
} TickFate;

extern const char *const FATE_LABELS[FATE_COUNT];

typedef struct {
    int64_t time_us;
    uint32_t server_tick; // Estimated from the answers to pings. It is 0 outside a game.
    uint32_t received_tick, simulated_tick;
    uint32_t waiting_bytes; // Of the packets that arrived after the simulated tick's.
    uint8_t marks;          // Mark bits.
} TimelineSample;

typedef uint32_t SampleMeasure(const TimelineSample *sample); // One of the next five.

static inline uint32_t sample_server_tick(const TimelineSample *sample) {
    return sample->server_tick;
}

static inline uint32_t sample_received_tick(const TimelineSample *sample) {
    return sample->received_tick;
}

static inline uint32_t sample_simulated_tick(const TimelineSample *sample) {
    return sample->simulated_tick;
}

static inline uint32_t sample_behind_ticks(const TimelineSample *sample) {
    return sample->server_tick - sample->simulated_tick;
}

// The ticks that have arrived and have not been run.
static inline uint32_t sample_waiting_ticks(const TimelineSample *sample) {
    return sample->received_tick - sample->simulated_tick;
}

// One column of a plot.
typedef struct {
    TimelineSample sample;      // The one furthest behind in the column, with the marks of all.
    uint32_t fates[FATE_COUNT]; // Counts of the ticks that the server ran during the column.
    TickFate newest_fate;       // Of the server's newest tick, for a column in which it ran none.
} TimelineColumn;

TickFate column_fate(const TimelineColumn *column); // The commonest.
void column_merge(TimelineColumn *column, const TimelineColumn *next);

// What a plot's axes must span. It is all zeros if the columns lie outside the game.
typedef struct {
    uint32_t first_tick, last_tick, behind_max_ticks;
} TimelineRange;

TimelineRange timeline_range(const TimelineColumn *columns, size_t count);

enum { PLOT_COLUMNS_MAX = 600, STALLS_KEPT = 16 };

// A stall or a silence of the server, and the catch-up after it.
typedef struct {
    bool is_silence; // It began with the server going unheard.
    int64_t began_us, ended_us;
    int64_t live_us;                  // When the client was live again; NEVER_US if it was not.
    uint32_t peak_ticks, peak_bytes;  // Of the backlog.
    uint32_t ticks_run, frames_drawn; // During the catch-up.
    uint32_t ticks_jumped;            // By snapshots.
} StallSummary;

// A span of time in columns of one or more ticks each.
typedef struct {
    int64_t from_us, to_us;
    size_t column_count;
    TimelineColumn columns[PLOT_COLUMNS_MAX];
} TimelinePlot;

typedef enum {
    FLOW_LIVE,
    FLOW_STALLED, // The client reads no packets.
    FLOW_SILENT,  // The server is not heard.
    FLOW_BEHIND,  // The client is catching up.
} TickFlow;

typedef struct Timeline Timeline;

Timeline *timeline_create(Trace *trace); // The trace gets the counters of the backlog.
void timeline_destroy(Timeline *timeline);

// Starts afresh in a new game, whose ticks are numbered anew. Past stalls are kept.
void timeline_begin(Timeline *timeline, int64_t now_us, uint32_t server_tick, uint32_t tick);
void timeline_end(Timeline *timeline); // Until the next game, all notes are ignored.
bool timeline_is_running(const Timeline *timeline);

// Takes the samples that are due up to `now_us`. The notes below hold from the last sample on.
void timeline_advance(Timeline *timeline, int64_t now_us);
void timeline_note_flow(Timeline *timeline, TickFlow flow);
void timeline_note_server(Timeline *timeline, uint32_t tick, int64_t at_us);
// `tick` is the newest whose input the packet carries, or 0. This advances to `arrived_us`.
void timeline_note_packet(Timeline *timeline, int64_t arrived_us, size_t size, uint32_t tick);
// The confirmed world has reached `tick`: by running ticks, or by loading a snapshot.
void timeline_note_run(Timeline *timeline, uint32_t tick);
void timeline_note_snapshot(Timeline *timeline, uint32_t tick);
// Returns how many ticks were run with no picture between the last frame and this one.
uint32_t timeline_note_draw(Timeline *timeline, uint32_t tick);
void timeline_mark(Timeline *timeline, Mark mark);

TimelineSample timeline_now(const Timeline *timeline); // What is waiting, also during a stall.
// Cuts a span of time into `count` columns. Those outside the game have a server_tick of 0.
void timeline_plot(const Timeline *timeline, int64_t from_us, int64_t to_us,
                   TimelineColumn *columns, size_t count);
void timeline_plot_game(const Timeline *timeline, TimelinePlot *plot); // The present or last one.

// Of the newest STALLS_KEPT, oldest first. The last may still be under way.
size_t timeline_stall_count(const Timeline *timeline);
StallSummary timeline_stall(const Timeline *timeline, size_t index);
// The plot has a margin on both sides of the stall.
void timeline_plot_stall(const Timeline *timeline, size_t index, TimelinePlot *plot);
// How many stalls there have ever been. Unless `or_open`, the newest counts only once it is over.
uint64_t timeline_stall_total(const Timeline *timeline, bool or_open);
