#include "server/net/pong.h"

#include "server/net/address_limits.h"
#include "server/state.h"

#define REORDER_MAX_US (2 * SECOND_US)
// Each puts commands in everyone's frames.
static const RateLimit SEAT_CHANGES = {6, SECOND_US};

static void claim_seat(Server *server, Peer *peer) {
    if (!address_limits_may_sit(server, peer)) return;
    crowd_free_seat_for(server, peer);
    peer->seat = seats_claim(&server->seats, &peer->login.identity, peer->login.name, &peer->inputs,
                             &peer->arrival);
    if (peer->seat == NO_SEAT) return;
    SeatLink *link = &server->peers.seat_links[peer->seat];
    const uint16_t serial = server->seats.items[peer->seat].serial;
    const int64_t seated_us = link->serial == serial ? link->seated_us : server->now_us;
    *link = (SeatLink){peer, peer->address.ipv4, serial, seated_us};
    input_queue_start(&peer->inputs, server->world->game->input, server->world->inputs[peer->seat]);
    peer->arrival = (Arrival){0};
    peer->spectator = false;
}

// Each ping asks for a seat or for a place to watch from, and a stalled client sends none. One that
// was overtaken on the way must not undo what a newer one asked for.
static void seat_as_asked(Server *server, Peer *peer, const Ping *ping) {
    if (peer->ping_stamp - ping->stamp - 1 < REORDER_MAX_US) return;
    peer->ping_stamp = ping->stamp;
    if (ping->spectating && !peer->spectator && crowd_has_place_for(server, peer) &&
        address_limits_may_watch(server, peer) &&
        rate_limiter_take(&peer->seat_changes, SEAT_CHANGES, server->now_us)) {
        crowd_free_place_for(server, peer);
        seats_give_up(&server->seats, &peer->login.identity);
        peer->spectator = true;
    }
    if (peer_held_seat(server, peer)) return;
    peer->seat = NO_SEAT;
    // Someone who waits for a place to watch from keeps a seat that they own, but takes no new one.
    if (!ping->spectating ||
        (!peer->spectator && seats_find_own(&server->seats, &peer->login.identity) != NO_SEAT))
        claim_seat(server, peer);
}

static WaitReason wait_reason(const Server *server, const Peer *peer, const Ping *ping) {
    const bool seated = peer_held_seat(server, peer) != NULL;
    if (ping->spectating ? peer->spectator : seated) return WAIT_NONE;
    if (ping->spectating) return seated ? WAIT_NO_PLACE : WAIT_PLACE_TAKEN;
    if (!address_limits_may_sit(server, peer)) return WAIT_ADDRESS_LIMIT;
    const AbsentPlayer *absent =
        absent_players_find(&server->seats.absent_players, &peer->login.identity);
    if (absent && absent->reason == BENCH_AWAY) return WAIT_SEAT_TAKEN;
    if (absent && absent->reason == BENCH_ADDRESS_SHARE) return WAIT_ADDRESS_SHARE;
    return WAIT_SERVER_FULL;
}

static SeatRtts next_rtts(const Server *server, Peer *peer) {
    const uint16_t seat_count = server->world->seat_count;
    SeatRtts rtts = {.first_seat = peer->next_rtt_seat < seat_count ? peer->next_rtt_seat : 0};
    rtts.count = (uint8_t)MIN(seat_count - rtts.first_seat, PONG_RTTS_MAX);
    for (uint8_t i = 0; i < rtts.count; i++)
        rtts.rtts_ms[i] = server->seats.items[rtts.first_seat + i].rtt_ms;
    peer->next_rtt_seat = (uint16_t)(rtts.first_seat + rtts.count);
    return rtts;
}

void pong_answer_ping(Server *server, Peer *peer, const Ping *ping) {
    seat_as_asked(server, peer, ping);
    Seat *seat = peer_held_seat(server, peer);
    if (seat) seat->rtt_ms = ping->rtt_ms;
    peer->wait = wait_reason(server, peer, ping);
    peer->tick_repeats = ping->repeats;
    peer->readiness = ping->readiness;
    peer->ping_tick = server->world->tick;
    const Pong pong = {.stamp = ping->stamp,
                       .tick = server->world->tick,
                       .late_inputs = peer->inputs.late_count,
                       .seat = peer->seat,
                       .serial = seat ? seat->serial : 0,
                       .resumed = peer->resumed,
                       .repeats = session_repeats_needed(&peer->session),
                       .maps = travel_news(&server->travel),
                       .chat_serial = server->chat.serial,
                       .rtts = next_rtts(server, peer),
                       .saving = saves_are_shown(server->saves),
                       .wait = peer->wait};
    session_send(&peer->session, &(Message){.kind = MESSAGE_PONG, .pong = pong});
    if (peer->readiness.redirect_serial != peer->redirect.serial)
        session_send(&peer->session,
                     &(Message){.kind = MESSAGE_REDIRECT, .redirect = peer->redirect});
}
