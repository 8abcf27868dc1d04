#include "server/net/supply.h"

#include "shared/sim/snapshot.h"

enum {
    BUILDS_PER_TICK = 32,             // Of snapshots and long runs of frames.
    SHORT_RUN_TICKS = 32,             // What loss leaves out, as against a stall.
    MISSED_FRAMES_SIZE_MAX = 1 << 20, // Past this a snapshot is much the quicker.
    HELD_FRAMES_SIZE_MAX = 16 << 20,  // Past this, whoever asks for a long run takes a snapshot.
};
static const RateLimit COSTLY_BUILDS = {5, SECOND_US};
static const RateLimit SHORT_RUNS = {32, SECOND_US / 60};
#define HOLD_US (10 * SECOND_US)

void supply_renew_budget(Supply *supply) {
    budget_renew(&supply->package_budget, PACKAGE_CHUNKS_PER_TICK);
    budget_renew(&supply->recovery_budget, RECOVERY_CHUNKS_PER_TICK);
    supply->budget_builds = BUILDS_PER_TICK;
}

void supply_destroy(Supply *supply) { bytes_free(&supply->snapshot); }

void supply_release(Supply *supply, PeerSupply *held) {
    if (held->holds_frames) supply->held_frames_size -= held->bytes.size;
    held->holds_frames = false;
    bytes_free(&held->bytes);
}

void supply_expire(Supply *supply, PeerSupply *held, int64_t now_us) {
    if (held->bytes.data && now_us - held->asked_us > HOLD_US) supply_release(supply, held);
}

static Bytes find_in_map(const CookedMap *map, const BulkObject *object) {
    if (object->kind == BULK_MANIFEST)
        return map->epoch == object->epoch ? map->manifest : (Bytes){0};
    for (uint16_t i = 0; i < map->packages.count; i++)
        if (hash_equal(&map->packages.items[i].hash, &object->package))
            return map->packages.items[i].bytes;
    return (Bytes){0};
}

static Bytes find_content(const Supply *supply, const BulkObject *object) {
    const Bytes bytes = find_in_map(supply->present, object);
    return bytes.data ? bytes : find_in_map(supply->next, object);
}

static Bytes copy_snapshot(Supply *supply) {
    if (!supply->snapshot.data || supply->snapshot_tick != (*supply->world)->tick) {
        bytes_free(&supply->snapshot);
        supply->snapshot = snapshot_save(*supply->world);
        supply->snapshot_tick = (*supply->world)->tick;
    }
    return bytes_copy(supply->snapshot.data, supply->snapshot.size);
}

static bool take_build(Supply *supply, RateLimiter *own, int64_t now_us) {
    if (supply->budget_builds == 0 || !rate_limiter_take(own, COSTLY_BUILDS, now_us)) return false;
    supply->budget_builds--;
    return true;
}

static bool hold_frames(Supply *supply, PeerSupply *held, const BulkObject *object,
                        int64_t now_us) {
    const uint32_t last_tick = MIN(object->last_tick, (*supply->world)->tick);
    const bool is_short = (int64_t)last_tick - object->first_tick < SHORT_RUN_TICKS;
    if (is_short ? !rate_limiter_take(&held->short_runs, SHORT_RUNS, now_us)
                 : !take_build(supply, &held->long_runs, now_us))
        return false;
    supply_release(supply, held);
    if (!is_short && supply->held_frames_size >= HELD_FRAMES_SIZE_MAX) return true;
    held->holds_frames = frame_log_pack(supply->history, object->first_tick, last_tick,
                                        MISSED_FRAMES_SIZE_MAX, &held->bytes);
    supply->held_frames_size += held->bytes.size;
    return true;
}

static bool hold_snapshot(Supply *supply, PeerSupply *held, uint32_t epoch, int64_t now_us) {
    const bool is_present = epoch == supply->present->epoch;
    if (is_present && !take_build(supply, &held->snapshots, now_us)) return false;
    supply_release(supply, held);
    if (is_present) held->bytes = copy_snapshot(supply);
    return true;
}

// Makes `held` the object that `want` is about, or nothing if it cannot be had. False if that must
// wait, or was superseded.
static bool hold(Supply *supply, PeerSupply *held, const Want *want, int64_t now_us) {
    const uint16_t newer_by = (uint16_t)(want->transfer - held->transfer);
    if (newer_by == 0) return true;
    if (newer_by > UINT16_MAX / 2) return false;
    const BulkObject *object = &want->object;
    const bool replaced = object->kind == BULK_FRAMES
                              ? hold_frames(supply, held, object, now_us)
                              : hold_snapshot(supply, held, object->epoch, now_us);
    if (replaced) held->transfer = want->transfer;
    return replaced;
}

void supply_answer(Supply *supply, PeerSupply *held, Channel *channel, const Want *want,
                   int64_t now_us) {
    const bool is_content = want->object.kind == BULK_PACKAGE || want->object.kind == BULK_MANIFEST;
    if (!is_content && !hold(supply, held, want, now_us)) return;
    if (!is_content) held->asked_us = now_us;
    const Bytes object = is_content ? find_content(supply, &want->object) : held->bytes;
    if (!object.data)
        channel_send(channel, &(Message){.kind = MESSAGE_GONE, .gone = {want->transfer}});
    else if (is_content)
        budget_serve(&supply->package_budget, &held->package_share, channel, want, object);
    else
        budget_serve(&supply->recovery_budget, &held->recovery_share, channel, want, object);
}
