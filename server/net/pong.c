#include "server/net/pong.h"

#include <jansson.h>

#include "server/net/address_limits.h"

#define REORDER_MAX_US (2 * SECOND_US)
// Each change of seat adds commands to the tick input that every client is sent.
static const RateLimit SEAT_CHANGES = {6, SECOND_US};

static void claim_seat(Peers *peers, Peer *peer, int64_t now_us) {
    if (!address_limits_may_sit(peers, peer)) return;
    address_limits_free_seat_for(peers, peer);
    peer->seat = seats_claim(peers->seats, &peer->login.identity, peer->login.name, &peer->inputs,
                             &peer->arrival);
    if (peer->seat == NO_SEAT) return;
    SeatLink *link = &peers->seat_links[peer->seat];
    const uint16_t serial = peers->seats->items[peer->seat].serial;
    const int64_t seated_us = link->serial == serial ? link->seated_us : now_us;
    *link = (SeatLink){peer, peer->address.ip, serial, seated_us};
    input_queue_start(&peer->inputs, peers_world(peers)->game->input,
                      peers_world(peers)->inputs[peer->seat]);
    peer->arrival = (Arrival){0};
    peer->spectator = false;
}

// Each Ping asks for a seat or for a spectator's place. A Ping that arrives out of order is
// ignored, so that it cannot undo a newer one.
static void seat_as_asked(Peers *peers, Peer *peer, const Ping *ping, int64_t now_us) {
    if (peer->ping_stamp - ping->stamp - 1 < REORDER_MAX_US) return;
    peer->ping_stamp = ping->stamp;
    if (ping->spectating && !peer->spectator && address_limits_has_place_for(peers, peer) &&
        address_limits_may_watch(peers, peer) &&
        rate_limiter_take(&peer->seat_changes, SEAT_CHANGES, now_us)) {
        address_limits_free_place_for(peers, peer);
        seats_give_up(peers->seats, &peer->login.identity);
        peer->spectator = true;
    }
    if (peer_held_seat(peers, peer)) return;
    peer->seat = NO_SEAT;
    // A player who is waiting to become a spectator may return to their own seat, but to no other.
    if (!ping->spectating ||
        (!peer->spectator && seats_find_own(peers->seats, &peer->login.identity) != NO_SEAT))
        claim_seat(peers, peer, now_us);
}

static WaitReason wait_reason(const Peers *peers, const Peer *peer, const Ping *ping) {
    const bool seated = peer_held_seat(peers, peer) != NULL;
    if (ping->spectating ? peer->spectator : seated) return WAIT_NONE;
    if (ping->spectating) return seated ? WAIT_NO_PLACE : WAIT_PLACE_TAKEN;
    if (!address_limits_may_sit(peers, peer)) return WAIT_ADDRESS_LIMIT;
    const AbsentPlayer *absent =
        absent_players_find(&peers->seats->absent_players, &peer->login.identity);
    if (absent && absent->reason == ABSENT_AWAY) return WAIT_SEAT_TAKEN;
    if (absent && absent->reason == ABSENT_ADDRESS_SHARE) return WAIT_ADDRESS_SHARE;
    return WAIT_SERVER_FULL;
}

// Each Pong lists the round-trip times of the next few seats, for the scoreboard.
static SeatRtts next_rtts(const Peers *peers, Peer *peer) {
    const uint16_t seat_count = peers_world(peers)->seat_count;
    SeatRtts rtts = {.first_seat = peer->next_rtt_seat < seat_count ? peer->next_rtt_seat : 0};
    rtts.count = (uint8_t)MIN(seat_count - rtts.first_seat, PONG_RTTS_MAX);
    for (uint8_t i = 0; i < rtts.count; i++)
        rtts.rtts_ms[i] = peers->seats->items[rtts.first_seat + i].rtt_ms;
    peer->next_rtt_seat = (uint16_t)(rtts.first_seat + rtts.count);
    return rtts;
}

// A client can claim a desync as often as it likes, so the line is rate-limited.
static void report_desync(Peers *peers, const Peer *peer, uint32_t tick, int64_t now_us) {
    if (tick == 0 || tick == peer->readiness.desync_tick) return;
    const Log *log = peers_complaint_log(peers, now_us);
    log_warning(log, "%s is out of step with the server at tick %u.", peer->login.name, tick);
    log_event(log, "desync", "{sisI}", "player", peer->seat == NO_SEAT ? -1 : peer->seat, "tick",
              (json_int_t)tick);
}

void pong_answer_ping(Peers *peers, Peer *peer, const Ping *ping, Pong pong, int64_t now_us) {
    seat_as_asked(peers, peer, ping, now_us);
    Seat *seat = peer_held_seat(peers, peer);
    if (seat) seat->rtt_ms = ping->rtt_ms;
    if (seat) seat->timed_stall = ping->timed_stall;
    if (seat && seat->wanted_team != ping->team &&
        rate_limiter_take(&peer->seat_changes, SEAT_CHANGES, now_us))
        seat->wanted_team = ping->team;
    peer->wait = wait_reason(peers, peer, ping);
    peer->tick_repeats = ping->repeats;
    report_desync(peers, peer, ping->readiness.desync_tick, now_us);
    peer->readiness = ping->readiness;
    peer->ping_tick = peers_world(peers)->tick;
    input_queue_note_lag(&peer->inputs, (uint16_t)(peer->ping_tick - ping->readiness.stepped_tick));
    pong.stamp = ping->stamp;
    pong.tick = peer->ping_tick;
    pong.late_inputs = peer->inputs.late_count;
    pong.seat = peer->seat;
    pong.serial = seat ? seat->serial : 0;
    pong.resumed = peer->resumed;
    pong.repeats = session_repeats_needed(&peer->session);
    pong.rtts = next_rtts(peers, peer);
    pong.wait = peer->wait;
    session_send(&peer->session, &(Message){.kind = MESSAGE_PONG, .pong = pong});
    if (peer->readiness.redirect_serial != peer->redirect.serial)
        session_send(&peer->session,
                     &(Message){.kind = MESSAGE_REDIRECT, .redirect = peer->redirect});
}
