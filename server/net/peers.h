// The server's end of each connection: its state, its seat, and how it is refused or closed.
#pragma once

#include "protocol/session.h"
#include "server/admin/admin.h"
#include "server/net/download_server.h"
#include "server/net/log_limit.h"
#include "server/players/input_queue.h"
#include "server/players/seats.h"
#include "server/server.h"
#include "server/travel/portals.h"

typedef enum {
    PEER_FREE,
    PEER_CONNECTED,  // Awaits Hello.
    PEER_CHALLENGED, // Awaits Login, or an admin's commands from the shell.
    PEER_WELCOMED,   // May download. Awaits Join.
    PEER_PLAYING,    // With a seat, or waiting for one.
    PEER_REFUSED,    // Kept a moment, to repeat the reason if it was lost.
} PeerState;

struct Peer {
    PeerState state;
    int64_t opened_us, deadline_us;
    Address address;
    Session session;
    bool complained; // Of a packet that would not open.
    bool queued;     // Its Hello or its Login awaits handshake_work().
    PublicKey exchange_key;
    Challenge challenge;
    Login login;
    bool proven; // It has the key that the login names.
    Refuse refusal;

    uint16_t seat;
    bool resumed;
    bool spectator;      // It has one of the spectators' places, until it has a seat.
    WaitReason wait;     // As of its last Pong.
    uint32_t ping_stamp; // Of the newest ping.
    Arrival arrival;     // Until it has a seat.
    uint32_t ping_tick;
    Readiness readiness;
    uint8_t tick_repeats;
    InputQueue inputs;
    PeerDownloads downloads;

    PortalWatch portal_watch;
    Redirect redirect;
    uint16_t next_rtt_seat; // For its next Pong.
    RateLimiter requests, seat_changes, welcomes, tickets, chat_asks;
    AdminAnswer admin;
};

// The connection that last took a seat.
typedef struct {
    Peer *peer;
    uint32_t ipv4;
    uint16_t serial;   // The seat's, then.
    int64_t seated_us; // When the seat's holder took it. A reconnection does not change this.
} SeatLink;

typedef struct {
    Peer *items;          // By link slot.
    SeatLink *seat_links; // By seat.
    uint16_t capacity, count;
    uint16_t queued_count, next_queued_slot;
    RateLimiter handshake_steps;
    LogLimit complaints, logins;
    int64_t read_us;        // When the last pass had done reading.
    int64_t hurry_until_us; // Someone is joining or fetching, and should not wait for a tick.
} Peers;

Peers peers_create(const Settings *settings);
void peers_destroy(Peers *peers);

void peers_expire(Server *server);
void peers_close_all(Server *server, Refuse refuse);
const Log *peers_complaint_log(Server *server); // For one line about what a caller did wrong.

static inline bool peer_has_logged_in(const Peer *peer) {
    return peer->state == PEER_WELCOMED || peer->state == PEER_PLAYING;
}

// The seat that it claimed, or NULL: it may have gone to someone else meanwhile.
Seat *peer_held_seat(const Server *server, const Peer *peer);
// The seat in which the world has this connection's player, or NO_SEAT.
uint16_t peer_seat(const Server *server, const Peer *peer);
Peer *peer_in_seat(const Server *server, uint16_t seat);                // Or NULL.
Peer *peer_playing_as(const Server *server, const PublicKey *identity); // Or NULL.
bool peer_is_attentive(const Server *server, const Peer *peer);         // Playing, and not stalled.
bool peer_redirect(Peer *peer, const char *url, Error *error);

// The queue for handshake_work().
void peer_enter_queue(Server *server, Peer *peer);
void peer_leave_queue(Server *server, Peer *peer);

#define KICKED_TEXT "the host sent this player away"
#define BANNED_TEXT "this player is banned from the server"
void peer_refuse(Server *server, Peer *peer, RefuseReason reason, const char *format, ...)
    PRINTF_LIKE(4);
void peer_send_refusal(Peer *peer); // Again.
void peer_close(Server *server, Peer *peer);
