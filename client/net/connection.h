// A player's link after the handshake. It sends Join, and then Pings. Each Pong gives the server's
// tick and the player's seat, and shows that the link still works.
#pragma once

#include "client/travel/pending_level.h"

enum { RTT_SAMPLES = 8 };

typedef struct {
    Session session;
    Join join;
    bool answered; // A Pong has come. Until one does, each ping is sent as a Join.
    Pong pong;     // The newest.
    int64_t ping_us;
    uint64_t seen_sent_count;  // The session's packet count at the last connection_ping().
    WaitReason announced_wait; // What the player was last told of `pong.wait`.
    uint32_t unanswered_pings;
    uint8_t tick_repeats; // Redundant copies of each tick input that we ask for, by measured loss.
    Readiness readiness, told_readiness; // The present value, and the one last sent.
    // Set from the start of a `stall` or a rewind until the client is live again. See Ping.
    bool timed_stall;
    Team wanted_team;            // For the next ping.
    int64_t spectate_changed_us; // When a ping last switched between playing and spectating.

    int64_t rtt_samples_us[RTT_SAMPLES], last_rtt_us;
    uint32_t rtt_sample_count;
    int64_t rtt_sampled_us; // When the answer that gave the newest sample arrived.
    // When the client's last stall ended. An older ping gives no sample.
    int64_t stall_ended_us;
    // The server's clock as seen from here: the input of this tick was due to arrive at this time.
    uint32_t anchor_tick;
    int64_t anchor_us;
} Connection;

// Takes over the link of a pending level that is ready, and closes the old link.
void connection_adopt(Connection *connection, PendingLevel *pending, const Join *join);
void connection_take_pong(Connection *connection, const Pong *pong, int64_t arrived_us);
// Sends a ping if one is due.
void connection_ping(Connection *connection, uint32_t newest_tick, bool spectating, int64_t now_us);
// Whether the server has yet to answer a change between playing and spectating.
bool connection_spectate_is_unanswered(const Connection *connection);

// The least of the recent samples, since one that spans a stall at either end is much too long.
int64_t connection_rtt_us(const Connection *connection);
// How many ticks should have arrived after `newest_tick` by now. A stopped process wakes to a
// socket full of old packets, so receiving one does not prove that the link is alive. Only a low
// count here does.
int64_t connection_overdue_ticks(const Connection *connection, uint32_t newest_tick,
                                 int64_t now_us);
// Whether ticks or answers are late enough that pings should go out faster.
bool connection_is_quiet(const Connection *connection, uint32_t newest_tick, int64_t now_us);
// Whether the link may be dead, so that a fresh connection should be tried beside it.
bool connection_in_doubt(const Connection *connection, uint32_t newest_tick, int64_t now_us);
