// A player's link once the handshake is over: Join, then pings, whose answers say where the server
// is, which seat is ours and whether the link still works.
#pragma once

#include "client/travel/pending_level.h"

enum { RTT_SAMPLES = 8 };

typedef struct {
    Session session;
    Join join;
    bool answered; // A Pong has come. Until one does, each ping is sent as a Join.
    Pong pong;     // The newest.
    int64_t ping_us;
    uint64_t seen_sent_count;  // Of the packets sent when a ping was last considered.
    WaitReason announced_wait; // What the player was last told of `pong.wait`.
    uint32_t unanswered_pings;
    uint8_t tick_repeats; // Redundant copies of each tick input that we ask for, by measured loss.
    Readiness readiness, told_readiness; // Now, and as last sent.
    bool timed_stall; // From the start of such a stall until the client is live. See Ping.
    Team wanted_team; // For the next ping.
    int64_t spectate_changed_us; // When a ping last switched between playing and spectating.

    int64_t rtt_samples_us[RTT_SAMPLES], last_rtt_us;
    uint32_t rtt_sample_count;
    int64_t rtt_sampled_us; // When the answer that gave the newest sample arrived.
    int64_t stall_ended_us; // This client's last stall. A ping from before it gives no sample.
    // The server's clock as seen from here: the input of this tick was due to arrive at this time.
    uint32_t anchor_tick;
    int64_t anchor_us;
} Connection;

// Takes the link over from a pending level that is ready, in place of any it had.
void connection_adopt(Connection *connection, PendingLevel *pending, const Join *join);
void connection_take_pong(Connection *connection, const Pong *pong, int64_t arrived_us);
void connection_ping(Connection *connection, uint32_t newest_tick, bool spectating,
                     int64_t now_us); // If one is due.
// Whether the server has yet to answer a change between playing and spectating.
bool connection_spectate_is_unanswered(const Connection *connection);

// The least of the recent samples, since one that spans a stall at either end is much too long.
int64_t connection_rtt_us(const Connection *connection);
// How many ticks should have come after `newest_tick` by now. A stopped process wakes to a socket
// full of old packets, so a packet does not prove that the link is alive. A low count does.
int64_t connection_overdue_ticks(const Connection *connection, uint32_t newest_tick,
                                 int64_t now_us);
// Whether ticks or answers are late enough that pings should go out faster.
bool connection_is_quiet(const Connection *connection, uint32_t newest_tick, int64_t now_us);
// Whether the link may be dead, so that a fresh connection should be tried beside it.
bool connection_in_doubt(const Connection *connection, uint32_t newest_tick, int64_t now_us);
