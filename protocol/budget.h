// The chunks that a server may send in one tick, shared evenly between those who ask.
#pragma once

#include "protocol/bulk.h"

enum {
    // Some 3 ms of a tick together, and the first alone is more than one flow asks for.
    PACKAGE_CHUNKS_PER_TICK = 320,
    RECOVERY_CHUNKS_PER_TICK = 192, // Snapshots and missed frames, which no download can crowd out.
};

typedef struct {
    uint32_t renewals;
    uint32_t whole_chunks, left_chunks;
    uint32_t askers, askers_before; // In this tick, and lately.
} Budget;

// What one connection has had of a budget.
typedef struct {
    uint32_t renewal, chunks;
} BudgetShare;

void budget_renew(Budget *budget, uint32_t chunks); // Before first use, and then once a tick.
// As bulk_serve(). What is over the asker's share goes unanswered, and is asked for again.
void budget_serve(Budget *budget, BudgetShare *share, Session *session, const ChunkRequest *request,
                  Bytes object);
