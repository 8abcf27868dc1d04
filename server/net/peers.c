#include "server/net/peers.h"

#include <stdarg.h>
#include <string.h>

#include "server/net/address_limits.h"
#include "server/state.h"
#include "shared/base/text.h"

enum { ATTENTIVE_TICKS = 3 * TICKS_PER_SECOND / 2 };
#define REFUSED_LINGER_US (2 * SECOND_US)

Peers peers_create(const Settings *settings) {
    const uint16_t capacity = server_link_count(settings);
    return (Peers){.items = NEW(Peer, capacity),
                   .seat_links = NEW(SeatLink, (size_t)settings->server.max_players),
                   .capacity = capacity};
}

void peers_destroy(Peers *peers) {
    memory_free(peers->seat_links);
    memory_free(peers->items);
}

const Log *peers_complaint_log(Server *server) {
    return log_within_limit(&server->peers.complaints, TOPIC_COMPLAINTS, server->desc.log,
                            server->now_us);
}

Seat *peer_held_seat(const Server *server, const Peer *peer) {
    Seat *seat = peer->seat == NO_SEAT ? NULL : &server->seats.items[peer->seat];
    return seat && seat->inputs == &peer->inputs ? seat : NULL;
}

uint16_t peer_seat(const Server *server, const Peer *peer) {
    const bool seated = peer->state == PEER_PLAYING && peer_held_seat(server, peer);
    return seated && seats_world_knows_holder(&server->seats, peer->seat) ? peer->seat : NO_SEAT;
}

Peer *peer_in_seat(const Server *server, uint16_t seat) {
    Peer *peer = server->peers.seat_links[seat].peer;
    return peer && server->seats.items[seat].inputs == &peer->inputs ? peer : NULL;
}

Peer *peer_playing_as(const Server *server, const PublicKey *identity) {
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING && public_key_equal(&peer->login.identity, identity))
            return peer;
    return NULL;
}

bool peer_is_attentive(const Server *server, const Peer *peer) {
    return peer->state == PEER_PLAYING && server->world->tick - peer->ping_tick < ATTENTIVE_TICKS;
}

bool peer_redirect(Peer *peer, const char *url, Error *error) {
    Url checked;
    if (!url_parse_foreign(url, &checked, error)) return false;
    if (strlen(url) >= sizeof peer->redirect.url)
        return FAIL(error, "the URL is over %zu bytes long", sizeof peer->redirect.url - 1);
    text_copy(peer->redirect.url, sizeof peer->redirect.url, url);
    peer->redirect.serial++;
    session_send(&peer->session, &(Message){.kind = MESSAGE_REDIRECT, .redirect = peer->redirect});
    return true;
}

void peer_enter_queue(Server *server, Peer *peer) {
    peer->queued = true;
    server->peers.queued_count++;
}

void peer_leave_queue(Server *server, Peer *peer) {
    if (peer->queued) server->peers.queued_count--;
    peer->queued = false;
}

// The seat stays theirs: only a sealed Quit frees it.
static void step_away(Server *server, Peer *peer) {
    Seat *seat = peer_held_seat(server, peer);
    if (seat) seat->inputs = NULL;
    download_server_release(&server->downloads, &peer->downloads);
    peer_leave_queue(server, peer);
}

void peer_close(Server *server, Peer *peer) {
    if (peer->state == PEER_FREE) return;
    step_away(server, peer);
    bytes_free(&peer->admin.output);
    session_close(&peer->session);
    peer->state = PEER_FREE;
    server->peers.count--;
}

void peer_send_refusal(Peer *peer) {
    session_send(&peer->session, &(Message){.kind = MESSAGE_REFUSE, .refuse = peer->refusal});
}

void peer_refuse(Server *server, Peer *peer, RefuseReason reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(peer->refusal.text, sizeof peer->refusal.text, format, arguments);
    va_end(arguments);
    peer->refusal.reason = reason;
    log_line(peers_complaint_log(server), "Refused %s at %s: %s",
             peer_has_logged_in(peer) ? peer->login.name : "a connection",
             address_host_text(peer->address).text, peer->refusal.text);
    step_away(server, peer);
    peer->state = PEER_REFUSED;
    peer->deadline_us = server->now_us + REFUSED_LINGER_US;
    peer_send_refusal(peer);
}

void peers_expire(Server *server) {
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->state == PEER_FREE) continue;
        download_server_expire(&server->downloads, &peer->downloads, server->now_us);
        if (server->now_us > peer->deadline_us) peer_close(server, peer);
    }
    address_limits_make_room(server);
}

void peers_close_all(Server *server, Refuse refuse) {
    const Peers *peers = &server->peers;
    Message message = {.kind = MESSAGE_REFUSE, .refuse = refuse};
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->state != PEER_FREE) session_send_last(&peer->session, &message);
        peer_close(server, peer);
    }
}
