#include "server/supply.h"

#include "protocol/bulk.h"
#include "shared/sim/snapshot.h"

enum {
    CHUNKS_PER_TICK = 384,
    BUILDS_PER_TICK = 32,
    MISSED_FRAMES_SIZE_MAX = 1 << 20, // Past this a snapshot is much the quicker.
    SNAPSHOT_BURST = 5,
};
#define SNAPSHOT_INTERVAL_US SECOND_US
#define HOLD_US (10 * SECOND_US)

void supply_renew_budget(Supply *supply) {
    supply->budget_chunks = CHUNKS_PER_TICK;
    supply->budget_builds = BUILDS_PER_TICK;
}

void supply_destroy(Supply *supply) { bytes_free(&supply->snapshot); }

void supply_release(PeerSupply *held) { bytes_free(&held->bytes); }

void supply_expire(PeerSupply *held, int64_t now_us) {
    if (held->bytes.data && now_us - held->asked_us > HOLD_US) supply_release(held);
}

static Bytes find_package(const Supply *supply, const Hash *hash) {
    for (uint16_t i = 0; i < supply->packages->count; i++)
        if (hash_equal(&supply->packages->items[i].hash, hash))
            return supply->packages->items[i].bytes;
    return (Bytes){0};
}

static Bytes copy_snapshot(Supply *supply) {
    if (!supply->snapshot.data || supply->snapshot_tick != supply->world->tick) {
        bytes_free(&supply->snapshot);
        supply->snapshot = snapshot_save(supply->world);
        supply->snapshot_tick = supply->world->tick;
    }
    return bytes_copy(supply->snapshot.data, supply->snapshot.size);
}

static bool may_take_snapshot(PeerSupply *held, int64_t now_us) {
    const int64_t debt_us = MAX(held->snapshot_debt_us, now_us) + SNAPSHOT_INTERVAL_US;
    if (debt_us - now_us > SNAPSHOT_BURST * SNAPSHOT_INTERVAL_US) return false;
    held->snapshot_debt_us = debt_us;
    return true;
}

// Makes `held` the object that `want` is about. False if that must wait, or was superseded.
static bool hold(Supply *supply, PeerSupply *held, const Want *want, int64_t now_us) {
    const uint16_t newer_by = (uint16_t)(want->transfer - held->transfer);
    if (newer_by == 0) return true;
    const BulkObject *object = &want->object;
    if (newer_by > UINT16_MAX / 2 || supply->budget_builds == 0 ||
        (object->kind == BULK_SNAPSHOT && !may_take_snapshot(held, now_us)))
        return false;
    supply->budget_builds--;
    supply_release(held);
    held->transfer = want->transfer;
    if (object->kind == BULK_SNAPSHOT)
        held->bytes = copy_snapshot(supply);
    else
        frame_log_pack(supply->history, object->first_tick,
                       MIN(object->last_tick, supply->world->tick), MISSED_FRAMES_SIZE_MAX,
                       &held->bytes);
    return true;
}

void supply_answer(Supply *supply, PeerSupply *held, Channel *channel, const Want *want,
                   int64_t now_us) {
    const bool is_package = want->object.kind == BULK_PACKAGE;
    if (!is_package && !hold(supply, held, want, now_us)) return;
    if (!is_package) held->asked_us = now_us;
    const Bytes object = is_package ? find_package(supply, &want->object.package) : held->bytes;
    if (object.data)
        bulk_serve(channel, want, object, &supply->budget_chunks);
    else
        channel_send(channel, &(Message){.kind = MESSAGE_GONE, .gone = {want->transfer}});
}
