#include "server/supply.h"

#include "shared/sim/snapshot.h"

enum {
    BUILDS_PER_TICK = 32,
    MISSED_FRAMES_SIZE_MAX = 1 << 20, // Past this a snapshot is much the quicker.
};
static const AllowanceRule SNAPSHOTS = {5, SECOND_US};
#define HOLD_US (10 * SECOND_US)

void supply_renew_budget(Supply *supply) {
    budget_renew(&supply->package_budget, PACKAGE_CHUNKS_PER_TICK);
    budget_renew(&supply->recovery_budget, RECOVERY_CHUNKS_PER_TICK);
    supply->budget_builds = BUILDS_PER_TICK;
}

void supply_destroy(Supply *supply) { bytes_free(&supply->snapshot); }

void supply_release(PeerSupply *held) { bytes_free(&held->bytes); }

void supply_expire(PeerSupply *held, int64_t now_us) {
    if (held->bytes.data && now_us - held->asked_us > HOLD_US) supply_release(held);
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

// Makes `held` the object that `want` is about. False if that must wait, or was superseded.
static bool hold(Supply *supply, PeerSupply *held, const Want *want, int64_t now_us) {
    const uint16_t newer_by = (uint16_t)(want->transfer - held->transfer);
    if (newer_by == 0) return true;
    const BulkObject *object = &want->object;
    const bool is_snapshot =
        object->kind == BULK_SNAPSHOT && object->epoch == supply->present->epoch;
    if (newer_by > UINT16_MAX / 2 || supply->budget_builds == 0 ||
        (is_snapshot && !allowance_spend(&held->snapshots, SNAPSHOTS, now_us)))
        return false;
    supply->budget_builds--;
    supply_release(held);
    held->transfer = want->transfer;
    if (is_snapshot) held->bytes = copy_snapshot(supply);
    if (object->kind == BULK_FRAMES)
        frame_log_pack(supply->history, object->first_tick,
                       MIN(object->last_tick, (*supply->world)->tick), MISSED_FRAMES_SIZE_MAX,
                       &held->bytes);
    return true;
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
