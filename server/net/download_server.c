#include "server/net/download_server.h"

#include "shared/sim/snapshot.h"

enum {
    BUILDS_PER_TICK = 32,            // Of snapshots and long runs of missed ticks.
    SHORT_RUN_TICKS = 32,            // A shorter gap comes from packet loss, not a stall.
    MISSED_TICKS_SIZE_MAX = 1 << 20, // Past this a snapshot is much the quicker.
    HELD_TICKS_SIZE_MAX = 16 << 20,  // Past this, whoever asks for a long run takes a snapshot.
};
static const RateLimit COSTLY_BUILDS = {5, SECOND_US};
static const RateLimit SHORT_RUNS = {32, SECOND_US / 60};
#define HOLD_US (10 * SECOND_US)

void download_server_renew_budget(DownloadServer *downloads) {
    budget_renew(&downloads->package_budget, PACKAGE_CHUNKS_PER_TICK);
    budget_renew(&downloads->recovery_budget, RECOVERY_CHUNKS_PER_TICK);
    downloads->builds_left = BUILDS_PER_TICK;
}

void download_server_destroy(DownloadServer *downloads) { bytes_free(&downloads->snapshot); }

void download_server_release(DownloadServer *downloads, PeerDownloads *held) {
    if (held->holds_ticks) downloads->held_ticks_size -= held->bytes.size;
    held->holds_ticks = false;
    bytes_free(&held->bytes);
}

void download_server_expire(DownloadServer *downloads, PeerDownloads *held, int64_t now_us) {
    if (held->bytes.data && now_us - held->asked_us > HOLD_US)
        download_server_release(downloads, held);
}

static Bytes find_in_map(const CookedMap *map, const BulkObject *object) {
    if (object->kind == BULK_MANIFEST)
        return map->epoch == object->epoch ? map->manifest : (Bytes){0};
    for (uint16_t i = 0; i < map->packages.count; i++)
        if (hash_equal(&map->packages.items[i].hash, &object->package))
            return map->packages.items[i].bytes;
    return (Bytes){0};
}

static Bytes find_content(const DownloadServer *downloads, const BulkObject *object) {
    const Bytes bytes = find_in_map(downloads->present, object);
    return bytes.data ? bytes : find_in_map(downloads->next, object);
}

static Bytes copy_snapshot(DownloadServer *downloads) {
    if (!downloads->snapshot.data || downloads->snapshot_tick != (*downloads->world)->tick) {
        bytes_free(&downloads->snapshot);
        downloads->snapshot = snapshot_save(*downloads->world);
        downloads->snapshot_tick = (*downloads->world)->tick;
    }
    return bytes_copy(downloads->snapshot.data, downloads->snapshot.size);
}

static bool take_build(DownloadServer *downloads, RateLimiter *own, int64_t now_us) {
    if (downloads->builds_left == 0 || !rate_limiter_take(own, COSTLY_BUILDS, now_us)) return false;
    downloads->builds_left--;
    return true;
}

static bool hold_ticks(DownloadServer *downloads, PeerDownloads *held, const BulkObject *object,
                       int64_t now_us) {
    const uint32_t last_tick = MIN(object->last_tick, (*downloads->world)->tick);
    const bool is_short = (int64_t)last_tick - object->first_tick < SHORT_RUN_TICKS;
    if (is_short ? !rate_limiter_take(&held->short_runs, SHORT_RUNS, now_us)
                 : !take_build(downloads, &held->long_runs, now_us))
        return false;
    download_server_release(downloads, held);
    if (!is_short && downloads->held_ticks_size >= HELD_TICKS_SIZE_MAX) return true;
    held->holds_ticks = tick_log_pack(downloads->history, object->first_tick, last_tick,
                                      MISSED_TICKS_SIZE_MAX, &held->bytes);
    downloads->held_ticks_size += held->bytes.size;
    return true;
}

static bool hold_snapshot(DownloadServer *downloads, PeerDownloads *held, uint32_t epoch,
                          int64_t now_us) {
    const bool is_present = epoch == downloads->present->epoch;
    if (is_present && !take_build(downloads, &held->snapshots, now_us)) return false;
    download_server_release(downloads, held);
    if (is_present) held->bytes = copy_snapshot(downloads);
    return true;
}

// Makes `held` the requested object, or empty if that is unavailable. Returns false if the request
// must wait, or a newer one has replaced it.
static bool hold(DownloadServer *downloads, PeerDownloads *held, const ChunkRequest *request,
                 int64_t now_us) {
    const uint16_t newer_by = (uint16_t)(request->transfer - held->transfer);
    if (newer_by == 0) return true;
    if (newer_by > UINT16_MAX / 2) return false;
    const BulkObject *object = &request->object;
    const bool replaced = object->kind == BULK_TICKS
                              ? hold_ticks(downloads, held, object, now_us)
                              : hold_snapshot(downloads, held, object->epoch, now_us);
    if (replaced) held->transfer = request->transfer;
    return replaced;
}

void download_server_answer(DownloadServer *downloads, PeerDownloads *held, Session *session,
                            const ChunkRequest *request, int64_t now_us) {
    const bool is_content =
        request->object.kind == BULK_PACKAGE || request->object.kind == BULK_MANIFEST;
    if (!is_content && !hold(downloads, held, request, now_us)) return;
    if (!is_content) held->asked_us = now_us;
    const Bytes object = is_content ? find_content(downloads, &request->object) : held->bytes;
    if (!object.data)
        session_send(session,
                     &(Message){.kind = MESSAGE_NOT_FOUND, .not_found = {request->transfer}});
    else if (is_content)
        budget_serve(&downloads->package_budget, &held->package_share, session, request, object);
    else
        budget_serve(&downloads->recovery_budget, &held->recovery_share, session, request, object);
}
