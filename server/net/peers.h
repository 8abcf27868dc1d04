// A peer is the server's end of one connection: its state, its seat, and how it is refused or
// closed. handshake.c moves a peer through the states below, in order.
#pragma once

#include "protocol/session.h"
#include "server/net/download_server.h"
#include "server/players/seats.h"
#include "shared/log/log_limit.h"

typedef enum {
    PEER_FREE,
    PEER_CONNECTED,  // Awaits Hello.
    PEER_CHALLENGED, // Awaits Login, or an admin's commands from the shell.
    PEER_WELCOMED,   // May download. Awaits Join.
    PEER_PLAYING,    // Gets tick inputs. It has a seat, is a spectator, or waits to be either.
    PEER_REFUSED,    // Kept for a moment, to repeat the Refuse if it was lost.
} PeerState;

// The portal that a player is standing on, as portals.c last saw it.
typedef struct {
    uint8_t portal;
    uint32_t since_tick;
    // The map on which the player was last seen off every portal. Portals act only on that map, so
    // that a player who arrives on one is not sent straight back.
    uint32_t armed_epoch;
} PortalWatch;

typedef struct {
    PeerState state;
    int64_t opened_us, deadline_us;
    Address address;
    Session session;
    bool logged_bad_packet; // A packet that failed to decrypt is logged once for each connection.

    // The handshake.
    bool queued; // Its Hello or its Login awaits handshake_work().
    PublicKey exchange_key;
    Challenge challenge;
    Login login;
    bool proven; // The client has proved that it holds the key that its Login names.
    Refuse refusal;

    // Play.
    uint16_t seat;
    bool resumed;        // See Pong.resumed.
    bool spectator;      // It holds a spectator's place, until it takes a seat.
    WaitReason wait;     // As sent in the last Pong.
    uint32_t ping_stamp; // The newest Ping's.
    Arrival arrival;     // What the player brings, kept until they have a seat.
    uint32_t ping_tick;  // The server's tick when the newest Ping arrived.
    Readiness readiness;
    uint8_t tick_repeats; // See Ping.repeats.
    uint8_t unsent_ticks; // Held back to be sent together, while the client is away.
    InputQueue inputs;
    PeerDownloads downloads;

    PortalWatch portal_watch;
    Redirect redirect;
    uint16_t next_rtt_seat; // The first seat whose round trip the next Pong lists.
    RateLimiter requests, seat_changes, welcomes, tickets, chat_asks;

    // The result of the connection's last admin command, kept in case it must be sent again.
    AdminReply admin_reply;
    bool admin_pending; // The command is waiting for work in the background.
    Bytes admin_output;
} Peer;

// The connection that last took a seat.
typedef struct {
    Peer *peer;
    Ip ip;             // Its address, which is kept after the connection has closed.
    uint16_t serial;   // The seat's serial when this connection took it.
    int64_t seated_us; // When the seat's holder took it. A reconnection does not change this.
} SeatLink;

typedef struct {
    const Log *log;
    // A connection holds a seat and downloads, and releases them when it closes.
    Seats *seats;
    DownloadServer *downloads;

    Peer *items;          // By link slot.
    SeatLink *seat_links; // By seat.
    uint16_t capacity, count, queued_count;
    LogLimit complaints;
} Peers;

Peers peers_create(uint16_t capacity, Seats *seats, DownloadServer *downloads, const Log *log);
void peers_destroy(Peers *peers);

// Starts a connection in the link's slot, and closes any older one there.
Peer *peers_accept(Peers *peers, Transport *transport, const NetEvent *connected, int64_t now_us);
void peers_expire(Peers *peers, int64_t now_us); // Closes connections that are past their deadline.
void peers_close_all(Peers *peers, Refuse refuse);
// The log for one line about what a client did wrong. Such lines are rate-limited.
const Log *peers_complaint_log(Peers *peers, int64_t now_us);

static inline const World *peers_world(const Peers *peers) { return peers->seats->world; }

static inline bool peer_has_logged_in(const Peer *peer) {
    return peer->state == PEER_WELCOMED || peer->state == PEER_PLAYING;
}

// The seat that the connection claimed, or NULL if it has none or has lost it.
Seat *peer_held_seat(const Peers *peers, const Peer *peer);
// The connection's seat, or NO_SEAT if it has none or its player has yet to join the world.
uint16_t peer_seat(const Peers *peers, const Peer *peer);
// NULL unless a person holds the seat and has connected to it. One from a save may not have.
const SeatLink *peers_link_of_holder(const Peers *peers, uint16_t seat);
Peer *peer_in_seat(const Peers *peers, uint16_t seat);                // Or NULL.
Peer *peer_playing_as(const Peers *peers, const PublicKey *identity); // Or NULL.
bool peer_is_responsive(const Peers *peers, const Peer *peer); // It is playing, and not stalled.
bool peer_redirect(Peer *peer, const char *url, Error *error); // Tells the client to travel there.
// Gives more time to a peer that has not joined, but is downloading or running admin commands.
void peer_extend_deadline(Peer *peer, int64_t now_us);

// The queue for handshake_work().
void peer_enter_queue(Peers *peers, Peer *peer);
void peer_leave_queue(Peers *peers, Peer *peer);

#define KICKED_TEXT "the host sent this player away"
#define BANNED_TEXT "this player is banned from the server"
// Logs the reason, sends it in a Refuse, and closes the connection a moment later.
void peer_refuse(Peers *peers, Peer *peer, int64_t now_us, RefuseReason reason, const char *format,
                 ...) PRINTF_LIKE(5);
void peer_send_refusal(Peer *peer);
void peer_close(Peers *peers, Peer *peer);
