// Catch-up. While the client is live, the confirmed world steps each tick input as it arrives. Once
// it is more than LIVE_BACKLOG_MAX_TICKS behind the server, it comes back by client.catch_up:
//
//     fast-forward   steps the backlog at a pace that can be watched (fast_forward.h)
//     instant        steps the backlog as fast as it can, and skips the frames
//     skip           discards the backlog, and fetches a snapshot (recovery.h)
//     none           steps one tick in each tick's time, and so stays behind
//
// Lag is measured in ticks, so every kind of stall is found in the same way.
#pragma once

#include "client/catch_up/fast_forward.h"
#include "client/world/replica.h"

enum { LIVE_BACKLOG_MAX_TICKS = 15 }; // Up to 250 ms behind is plain frame skipping.

typedef struct {
    CatchUpView view;
    bool joining; // The backlog is that of entering a game, which is not shown or reported.
    // When the stall ended. NEVER_US during an outage, until the server is heard again.
    int64_t woke_us;
    uint32_t frames_drawn;
    uint32_t first_tick;   // The world's tick when it fell behind.
    uint32_t paused_ticks; // Paused ticks since then. They do not count as missed.
    bool skipped;          // A snapshot has replaced part of the backlog.
    bool planned;          // Whether `plan` is set.
    FastForwardPlan plan;
    Rate pace; // For the mode `none`, fed up to `paced_us`. Its hz is 0 until that mode starts.
    int64_t paced_us;
    bool too_slow; // This machine cannot simulate ticks in real time.
} CatchUp;

typedef struct {
    int64_t now_us;
    bool woke_from_stall;
    int64_t draw_us;       // What a draw is expected to take.
    int64_t frame_us;      // What a whole frame is expected to take.
    uint8_t draw_ticks;    // The backlog that steady, slow drawing leaves, which is no stall.
    int64_t overdue_ticks; // See connection_overdue_ticks().
    uint32_t steps_max;    // See frame_skip_steps_max().
    Events *events;        // Receives the events of ticks stepped while live.
} CatchUpPass;

typedef struct {
    CatchUpMode method;
    uint32_t behind_ticks, frames_drawn;
    int64_t took_us;
} CatchUpReport;

CatchUp catch_up_create(void);
void catch_up_note_stall(CatchUp *catch_up);
// Steps the confirmed world for one pass, live or catching up. Returns true, and fills in `report`,
// on the pass that ends a catch-up which the player should be told of.
bool catch_up_tick(CatchUp *catch_up, Replica *replica, const CatchUpPass *pass,
                   CatchUpReport *report);

static inline bool catch_up_is_live(const CatchUp *catch_up) {
    return catch_up->view.phase == PHASE_LIVE;
}
