#include "client/net/connection.h"

#define PING_INTERVAL_US (250 * MILLISECOND_US)
#define URGENT_PING_INTERVAL_US (100 * MILLISECOND_US)
#define PIGGYBACK_WAIT_US (50 * MILLISECOND_US) // Inputs go out at least this often.
#define BURST_GAP_US (URGENT_PING_INTERVAL_US / 2)

enum {
    URGENT_OVERDUE_TICKS = 15,
    DOUBT_OVERDUE_TICKS = TICKS_PER_SECOND,
    URGENT_UNANSWERED_PINGS = 3,
    DOUBT_UNANSWERED_PINGS = 10, // Ticks may still come when only the upstream path is dead.
};

static void add_rtt_sample(Connection *connection, int64_t rtt_us) {
    connection->rtt_samples_us[connection->rtt_sample_count++ % RTT_SAMPLES] = rtt_us;
    connection->last_rtt_us = rtt_us;
}

void connection_adopt(Connection *connection, PendingLevel *pending, const Join *join) {
    pending->session.inherited_repeats = connection->tick_repeats;
    session_close(&connection->session);
    *connection = (Connection){.session = pending->session,
                               .join = *join,
                               .pong.seat = NO_SEAT,
                               .anchor_tick = pending->welcome.tick,
                               .anchor_us = pending->welcomed_us};
    add_rtt_sample(connection, pending->rtt_us);
    pending->session = (Session){0};
    log_event(pending->desc.client->log, "handshake", "{ss}", "message",
              message_name(MESSAGE_JOIN));
}

int64_t connection_rtt_us(const Connection *connection) {
    int64_t least_us = connection->last_rtt_us;
    for (uint32_t i = 0; i < MIN(connection->rtt_sample_count, RTT_SAMPLES); i++)
        least_us = MIN(least_us, connection->rtt_samples_us[i]);
    return least_us;
}

static void measure_rtt(Connection *connection, int64_t age_us, int64_t arrived_us) {
    if (arrived_us - age_us < connection->stall_ended_us) return;
    // A server that was stalled answers all the waiting pings at once. Such a burst counts as one
    // sample, so that it cannot push out the samples from before the stall.
    if (arrived_us - connection->rtt_sampled_us < BURST_GAP_US) {
        connection->rtt_sample_count--;
        age_us = MIN(age_us, connection->last_rtt_us);
    }
    connection->rtt_sampled_us = arrived_us;
    add_rtt_sample(connection, age_us);
}

void connection_take_pong(Connection *connection, const Pong *pong, int64_t arrived_us) {
    const int64_t age_us = stamp_age_us(pong->stamp, arrived_us);
    // A Pong that arrives after a newer one is ignored. Stamps wrap round, hence the window.
    const bool overtaken = connection->pong.stamp - pong->stamp < 2 * SECOND_US;
    if (connection->answered && overtaken) return;
    connection->answered = true;
    connection->pong = *pong;
    connection->unanswered_pings = 0;
    measure_rtt(connection, age_us, arrived_us);
    // The anchor counts from when the ping was sent, since a stall delays the reading of its Pong.
    connection->anchor_tick = pong->tick;
    connection->anchor_us = arrived_us - age_us + connection_rtt_us(connection);
}

int64_t connection_overdue_ticks(const Connection *connection, uint32_t newest_tick,
                                 int64_t now_us) {
    const int64_t since_ticks = (now_us - connection->anchor_us) * TICKS_PER_SECOND / SECOND_US;
    return connection->anchor_tick + since_ticks - newest_tick;
}

void connection_ping(Connection *connection, uint32_t newest_tick, bool spectating,
                     int64_t now_us) {
    const bool urgent =
        !connection->answered || connection_is_quiet(connection, newest_tick, now_us);
    const bool first = !connection->answered && connection->unanswered_pings == 0;
    const Readiness *is = &connection->readiness, *told = &connection->told_readiness;
    const bool spectate_changed = spectating != connection->join.ping.spectating;
    if (spectate_changed) connection->spectate_changed_us = now_us;
    const bool news = spectate_changed || is->ready_epoch != told->ready_epoch ||
                      is->flush_serial != told->flush_serial ||
                      connection->timed_stall > connection->join.ping.timed_stall;
    // A routine ping waits for a pass that sends something else, and shares its datagram.
    const bool alone = connection->session.encryption.sent_count == connection->seen_sent_count;
    connection->seen_sent_count = connection->session.encryption.sent_count;
    const int64_t interval_us =
        urgent ? URGENT_PING_INTERVAL_US : PING_INTERVAL_US + (alone ? PIGGYBACK_WAIT_US : 0);
    if (!first && !news && now_us - connection->ping_us < interval_us) return;
    connection->ping_us = now_us;
    connection->unanswered_pings++;
    connection->tick_repeats = session_repeats_needed(&connection->session);
    connection->told_readiness = connection->readiness;
    const int64_t rtt_ms = connection_rtt_us(connection) / MILLISECOND_US;
    connection->join.ping = (Ping){(uint32_t)now_us,        connection->tick_repeats,
                                   connection->readiness,   spectating,
                                   connection->timed_stall, (uint16_t)CLAMP(rtt_ms, 1, RTT_MAX_MS),
                                   connection->wanted_team};
    Message message = {.kind = MESSAGE_PING, .ping = connection->join.ping};
    if (!connection->answered) message = (Message){.kind = MESSAGE_JOIN, .join = connection->join};
    session_send(&connection->session, &message);
}

bool connection_spectate_is_unanswered(const Connection *connection) {
    return connection->ping_us - stamp_age_us(connection->pong.stamp, connection->ping_us) <
           connection->spectate_changed_us;
}

bool connection_is_quiet(const Connection *connection, uint32_t newest_tick, int64_t now_us) {
    const int64_t pings_under_way = connection_rtt_us(connection) / PING_INTERVAL_US;
    return connection->session.link == NO_LINK ||
           connection->unanswered_pings >= URGENT_UNANSWERED_PINGS + pings_under_way ||
           connection_overdue_ticks(connection, newest_tick, now_us) > URGENT_OVERDUE_TICKS;
}

bool connection_in_doubt(const Connection *connection, uint32_t newest_tick, int64_t now_us) {
    const int64_t pings_under_way = connection_rtt_us(connection) / URGENT_PING_INTERVAL_US;
    return connection->session.link == NO_LINK ||
           connection->unanswered_pings >= DOUBT_UNANSWERED_PINGS + pings_under_way ||
           (connection->answered &&
            connection_overdue_ticks(connection, newest_tick, now_us) > DOUBT_OVERDUE_TICKS);
}
