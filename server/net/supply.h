// Answers clients' requests for packages, snapshots and missed frames, within budgets that keep
// them from making a tick late.
#pragma once

#include "protocol/budget.h"
#include "protocol/frame_log.h"
#include "server/map_cook.h"
#include "shared/base/rate_limit.h"
#include "shared/sim/world.h"

typedef struct {
    const CookedMap *present, *next;
    World *const *world;
    const FrameLog *history;
    Bytes snapshot; // The last one made, for all who ask in the same tick.
    uint32_t snapshot_tick;
    Budget package_budget, recovery_budget;
    uint32_t budget_builds;  // Left until the next tick.
    size_t held_frames_size; // For all connections together.
} Supply;

// The snapshot or frames that one connection is fetching.
typedef struct {
    uint16_t transfer;
    Bytes bytes;
    int64_t asked_us;
    bool holds_frames;
    RateLimiter snapshots, long_runs, short_runs;
    BudgetShare package_share, recovery_share;
} PeerSupply;

void supply_renew_budget(Supply *supply);
void supply_destroy(Supply *supply);

// Over a budget it stays silent, and the client asks again.
void supply_answer(Supply *supply, PeerSupply *held, Channel *channel, const Want *want,
                   int64_t now_us);
void supply_expire(Supply *supply, PeerSupply *held, int64_t now_us);
void supply_release(Supply *supply, PeerSupply *held);
