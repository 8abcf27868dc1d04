// Limits the chunks that a server sends in one tick, and shares them evenly between connections.
#pragma once

#include "protocol/bulk.h"

enum {
    // Sending both budgets in full takes about 3 ms. Each is more than one client requests.
    PACKAGE_CHUNKS_PER_TICK = 354,
    // Snapshots and missed ticks have their own budget, so that map downloads cannot delay them.
    RECOVERY_CHUNKS_PER_TICK = 212,
};

typedef struct {
    uint32_t renewals;
    uint32_t whole_chunks, left_chunks;
    uint32_t askers, askers_before; // Connections asking in this tick, and in recent ones.
} Budget;

// How much of a budget one connection has used.
typedef struct {
    uint32_t renewal, chunks;
} BudgetShare;

void budget_renew(Budget *budget, uint32_t chunks); // Before first use, and then once a tick.
// Like bulk_serve(), but chunks beyond the connection's share are not sent. It will request them
// again.
void budget_serve(Budget *budget, BudgetShare *share, Session *session, const ChunkRequest *request,
                  Bytes object);
