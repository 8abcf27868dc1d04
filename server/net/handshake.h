// The server's half of joining. The client's half is client/travel/pending_level.c.
//
//   The client sends   The server checks                   and answers       The peer becomes
//   Hello              version, rules, address's limits    Challenge         PEER_CHALLENGED
//   Login              identity, password, bans, room      Welcome and Uses  PEER_WELCOMED
//   Join               bans and room again, any ticket     Pong              PEER_PLAYING
//
// Between Welcome and Join the client fetches the map from download_server.c. A check that fails is
// answered by Refuse. The client repeats each message until it is answered, so each may come twice.
#pragma once

#include "server/net/admission.h"
#include "server/net/peers.h"
#include "server/players/bans.h"
#include "server/players/tickets.h"

typedef struct {
    Peers *peers;
    Admission *admission;
    Bans *bans;
    Tickets *tickets;
    const CookedMap *map; // The present one, which Welcome describes.
    const Identity *identity;
    uint64_t run_id;
    int64_t unix_offset_us; // See ServerDesc.

    uint16_t next_queued_slot;
    RateLimiter public_key_work;
    LogLimit logins;
} Handshake;

void handshake_hello(Handshake *handshake, Peer *peer, const Hello *hello, int64_t now_us);
void handshake_login(Handshake *handshake, Peer *peer, const Login *login, int64_t now_us);
// Hellos and Logins cost public-key arithmetic, so they wait in a queue. This answers as many as
// the rate limit allows, taking the connections in turn.
void handshake_work(Handshake *handshake, int64_t now_us);
// Returns whether the client is now playing. If so, the caller answers the Ping inside the Join.
bool handshake_join(Handshake *handshake, Peer *peer, const Join *join, int64_t now_us);
void handshake_quit(Peers *peers, const Peer *peer); // Frees the player's seat.
