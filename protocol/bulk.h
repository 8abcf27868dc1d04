// The bulk transfer of packages, snapshots and missed ticks. The receiver drives it: it requests
// chunks at the rate that the link allows, and requests lost ones again. The sender therefore keeps
// no timers, and a frozen receiver costs it nothing.
#pragma once

#include "protocol/flow.h"
#include "protocol/session.h"
#include "shared/base/memory.h"

// Answers a ChunkRequest with up to `*budget_chunks` chunks of `object`, and subtracts those sent.
void bulk_serve(Session *session, const ChunkRequest *request, Bytes object,
                uint32_t *budget_chunks);

typedef enum { FETCH_RUNNING, FETCH_DONE, FETCH_NOT_FOUND } FetchState;
typedef struct Fetch Fetch;

// A fetch on the session's link, with its own flow. An object over `size_max` counts as not found.
Fetch *fetch_create(Session *session, const BulkObject *object, size_t size_max, int64_t rtt_us,
                    int64_t now_us);
// A fetch that shares `flow` with others, so the caller calls flow_begin_pass(). It fills in the
// caller's `bytes` past the first `held_size`. An object of another size counts as not found.
Fetch *fetch_create_into(Session *session, const BulkObject *object, Flow *flow, Bytes bytes,
                         size_t held_size);
void fetch_destroy(Fetch *fetch);

void fetch_ask(Fetch *fetch, Session *session, int64_t now_us); // Call it on every pass.
// Returns whether the message was a Chunk or a NotFound that was new to this fetch.
bool fetch_take(Fetch *fetch, const Message *message, int64_t arrived_us);
FetchState fetch_state(const Fetch *fetch);
const BulkObject *fetch_object(const Fetch *fetch);
size_t fetch_unbroken_size(const Fetch *fetch); // Up to the first chunk that is missing.
Bytes fetch_release(Fetch *fetch);              // After FETCH_DONE. The caller frees the bytes.
