#include "client/catch_up/recovery.h"

enum { OBJECT_SIZE_MAX = 32 << 20 };

void recovery_cancel(Recovery *recovery) {
    fetch_destroy(recovery->fetch);
    recovery->fetch = NULL;
}

bool recovery_deliver(Recovery *recovery, Replica *replica, int64_t now_us, Error *error) {
    Fetch *fetch = recovery->fetch;
    if (!fetch || fetch_state(fetch) == FETCH_RUNNING) return true;
    const BulkObject *object = fetch_object(fetch);
    Bytes bytes = fetch_release(fetch);
    bool valid = true;
    if (fetch_state(fetch) == FETCH_NOT_FOUND)
        replica->snapshot_needed |= object->kind == BULK_TICKS;
    else if (object->kind == BULK_SNAPSHOT)
        valid = replica_load_snapshot(replica, bytes, object->epoch, now_us, error);
    else if (!tick_log_unpack(replica->ticks, object->first_tick, bytes))
        valid = FAIL(error, "it sent malformed tick inputs");
    bytes_free(&bytes);
    recovery_cancel(recovery);
    return valid;
}

// The range from the first missing tick input to the last. If the newest is missing too, as on a
// fresh connection, the range runs on to whatever tick the server has reached.
static BulkObject describe_gap(const Replica *replica, uint32_t first_tick) {
    uint32_t last_tick = replica->newest_tick;
    while (tick_log_get(replica->ticks, last_tick).data)
        last_tick--;
    return (BulkObject){.kind = BULK_TICKS,
                        .first_tick = first_tick,
                        .last_tick = last_tick == replica->newest_tick ? UINT32_MAX : last_tick};
}

void recovery_ask(Recovery *recovery, Replica *replica, Connection *connection, int64_t now_us) {
    if (replica_backlog_ticks(replica) >= TICK_LOG_LENGTH) replica->snapshot_needed = true;
    const ClientMapChange *maps = replica->maps;
    const bool repair =
        desync_wants_repair(&replica->desync, now_us) && maps->epoch == maps->server_epoch;
    const bool snapshot = replica->snapshot_needed || repair;
    const uint32_t missing_ticks =
        snapshot ? 0 : replica_backlog_ticks(replica) - replica_ready_ticks(replica);

    // Stop fetching tick inputs once a repeat has brought them, or a snapshot will replace them.
    if (recovery->fetch && fetch_object(recovery->fetch)->kind == BULK_TICKS && missing_ticks == 0)
        recovery_cancel(recovery);
    // A snapshot is requested only once its map is loaded, and a gap only if repeats can no longer
    // fill it.
    const bool due = snapshot ? map_change_level_of(maps, maps->server_epoch) != NULL
                              : missing_ticks > connection->tick_repeats;
    if (!recovery->fetch && due) {
        const BulkObject object =
            snapshot ? (BulkObject){.kind = BULK_SNAPSHOT, .epoch = maps->server_epoch}
                     : describe_gap(replica, replica->newest_tick - missing_ticks + 1);
        recovery->fetch = fetch_create(&connection->session, &object, OBJECT_SIZE_MAX,
                                       connection_rtt_us(connection), now_us);
    }
    if (recovery->fetch) fetch_ask(recovery->fetch, &connection->session, now_us);
}
