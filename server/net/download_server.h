// Answers clients' requests for packages, snapshots and missed ticks, within budgets that keep
// them from making a tick late.
#pragma once

#include "protocol/tick_log.h"
#include "server/cook/map_cook.h"
#include "server/net/budget.h"
#include "shared/base/rate_limit.h"
#include "shared/sim/world.h"

typedef struct {
    const CookedMap *present, *next;
    World *const *world; // A change of map replaces the world.
    const TickLog *history;
    Bytes snapshot; // The last one made, for all who ask in the same tick.
    uint32_t snapshot_tick;
    Budget package_budget, recovery_budget;
    uint32_t builds_left;   // Of snapshots and long runs of ticks, until the next tick.
    size_t held_ticks_size; // For all connections together.
} DownloadServer;

// The snapshot or missed ticks that one connection is fetching, and its rate limits.
typedef struct {
    uint16_t transfer;
    Bytes bytes;
    int64_t asked_us;
    bool holds_ticks;
    RateLimiter snapshots, long_runs, short_runs;
    BudgetShare package_share, recovery_share;
} PeerDownloads;

void download_server_renew_budget(DownloadServer *downloads); // Call it once a tick.
void download_server_destroy(DownloadServer *downloads);

// A request that is over a budget gets no answer, and the client repeats it.
void download_server_answer(DownloadServer *downloads, PeerDownloads *held, Session *session,
                            const ChunkRequest *request, int64_t now_us);
// Both free what the connection holds: the first only if it has not been requested for a while.
void download_server_expire(DownloadServer *downloads, PeerDownloads *held, int64_t now_us);
void download_server_release(DownloadServer *downloads, PeerDownloads *held);
