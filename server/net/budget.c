#include "server/net/budget.h"

void budget_renew(Budget *budget, uint32_t chunks) {
    // A client does not ask in every tick, so the number of askers is lowered only slowly.
    const uint32_t askers_before = MAX(budget->askers, budget->askers_before * 7 / 8);
    *budget = (Budget){budget->renewals + 1, chunks, chunks, 0, askers_before};
}

void budget_serve(Budget *budget, BudgetShare *share, Session *session, const ChunkRequest *request,
                  Bytes object) {
    if (share->renewal != budget->renewals) {
        *share = (BudgetShare){budget->renewals, 0};
        budget->askers++;
    }
    const uint32_t askers = MAX(MAX(budget->askers, budget->askers_before), 1);
    const uint32_t fair_chunks = (budget->whole_chunks + askers - 1) / askers;
    if (share->chunks >= fair_chunks) return;
    const uint32_t granted = MIN(fair_chunks - share->chunks, budget->left_chunks);
    uint32_t unused = granted;
    bulk_serve(session, request, object, &unused);
    share->chunks += granted - unused;
    budget->left_chunks -= granted - unused;
}
