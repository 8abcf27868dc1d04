#include "server/net/peers.h"

#include <stdarg.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/level/url.h"

enum { RESPONSIVE_TICKS = 3 * TICKS_PER_SECOND / 2 };
#define HELLO_WAIT_US (3 * SECOND_US)
#define JOIN_WAIT_US (30 * SECOND_US) // Renewed by each step of a download.
#define REFUSED_LINGER_US (2 * SECOND_US)
static const LogTopic COMPLAINTS = {"refusals and bad packets", {50, 5 * SECOND_US}};

Peers peers_create(uint16_t capacity, Seats *seats, DownloadServer *downloads, const Log *log) {
    return (Peers){.log = log,
                   .seats = seats,
                   .downloads = downloads,
                   .items = NEW(Peer, capacity),
                   .seat_links = NEW(SeatLink, seats->world->players_max),
                   .capacity = capacity};
}

void peers_destroy(Peers *peers) {
    memory_free(peers->seat_links);
    memory_free(peers->items);
}

Peer *peers_accept(Peers *peers, Transport *transport, const NetEvent *connected, int64_t now_us) {
    Peer *peer = &peers->items[link_slot(connected->link)];
    peer_close(peers, peer);
    *peer = (Peer){.state = PEER_CONNECTED,
                   .opened_us = now_us,
                   .deadline_us = now_us + HELLO_WAIT_US,
                   .session = session_accept(transport, connected->link),
                   .seat = NO_SEAT};
    memcpy(&peer->address, connected->data, MIN(connected->size, sizeof peer->address));
    peer->session.input_schema = peers_world(peers)->game->input;
    peers->count++;
    return peer;
}

const Log *peers_complaint_log(Peers *peers, int64_t now_us) {
    return log_within_limit(&peers->complaints, COMPLAINTS, peers->log, now_us);
}

Seat *peer_held_seat(const Peers *peers, const Peer *peer) {
    Seat *seat = peer->seat == NO_SEAT ? NULL : &peers->seats->items[peer->seat];
    return seat && seat->inputs == &peer->inputs ? seat : NULL;
}

uint16_t peer_seat(const Peers *peers, const Peer *peer) {
    const bool seated = peer->state == PEER_PLAYING && peer_held_seat(peers, peer);
    return seated && seats_world_knows_holder(peers->seats, peer->seat) ? peer->seat : NO_SEAT;
}

Peer *peer_in_seat(const Peers *peers, uint16_t seat) {
    Peer *peer = peers->seat_links[seat].peer;
    return peer && peers->seats->items[seat].inputs == &peer->inputs ? peer : NULL;
}

const SeatLink *peers_link_of_holder(const Peers *peers, uint16_t seat) {
    const Seat *held = &peers->seats->items[seat];
    const SeatLink *link = &peers->seat_links[seat];
    return held->holder == HOLDER_PERSON && link->serial == held->serial ? link : NULL;
}

Peer *peer_playing_as(const Peers *peers, const PublicKey *identity) {
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING && public_key_equal(&peer->login.identity, identity))
            return peer;
    return NULL;
}

bool peer_is_responsive(const Peers *peers, const Peer *peer) {
    return peer->state == PEER_PLAYING &&
           peers_world(peers)->tick - peer->ping_tick < RESPONSIVE_TICKS;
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

void peer_extend_deadline(Peer *peer, int64_t now_us) { peer->deadline_us = now_us + JOIN_WAIT_US; }

void peer_enter_queue(Peers *peers, Peer *peer) {
    peer->queued = true;
    peers->queued_count++;
}

void peer_leave_queue(Peers *peers, Peer *peer) {
    if (peer->queued) peers->queued_count--;
    peer->queued = false;
}

// The player keeps the seat, with no inputs. Only an encrypted Quit frees it.
static void release_holdings(Peers *peers, Peer *peer) {
    Seat *seat = peer_held_seat(peers, peer);
    if (seat) seat->inputs = NULL;
    download_server_release(peers->downloads, &peer->downloads);
    peer_leave_queue(peers, peer);
}

void peer_close(Peers *peers, Peer *peer) {
    if (peer->state == PEER_FREE) return;
    release_holdings(peers, peer);
    bytes_free(&peer->admin_output);
    session_close(&peer->session);
    peer->state = PEER_FREE;
    peers->count--;
}

void peer_send_refusal(Peer *peer) {
    session_send(&peer->session, &(Message){.kind = MESSAGE_REFUSE, .refuse = peer->refusal});
}

void peer_refuse(Peers *peers, Peer *peer, int64_t now_us, RefuseReason reason, const char *format,
                 ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(peer->refusal.text, sizeof peer->refusal.text, format, arguments);
    va_end(arguments);
    peer->refusal.reason = reason;
    log_line(peers_complaint_log(peers, now_us), "Refused %s at %s: %s",
             peer_has_logged_in(peer) ? peer->login.name : "a connection",
             address_host_text(peer->address).text, peer->refusal.text);
    release_holdings(peers, peer);
    peer->state = PEER_REFUSED;
    peer->deadline_us = now_us + REFUSED_LINGER_US;
    peer_send_refusal(peer);
}

void peers_expire(Peers *peers, int64_t now_us) {
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->state == PEER_FREE) continue;
        download_server_expire(peers->downloads, &peer->downloads, now_us);
        if (now_us > peer->deadline_us) peer_close(peers, peer);
    }
}

void peers_close_all(Peers *peers, Refuse refuse) {
    Message message = {.kind = MESSAGE_REFUSE, .refuse = refuse};
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->state != PEER_FREE) session_send_last(&peer->session, &message);
        peer_close(peers, peer);
    }
}
