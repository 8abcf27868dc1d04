// The server's half of joining: Hello, Challenge, Login, Welcome, Use, Join. The client repeats
// each of its messages until it is answered, so each may come any number of times.
#pragma once

#include "server/admin/bans.h"
#include "server/net/admission.h"
#include "server/net/peers.h"
#include "server/travel/tickets.h"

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
    RateLimiter steps;
    LogLimit logins;
} Handshake;

void handshake_hello(Handshake *handshake, Peer *peer, const Hello *hello, int64_t now_us);
void handshake_login(Handshake *handshake, Peer *peer, const Login *login, int64_t now_us);
// Hellos and Logins cost public-key arithmetic, so they wait in a queue. This answers as many as
// the rate limit allows, taking the connections in turn.
void handshake_work(Handshake *handshake, int64_t now_us);
// Returns whether the client is now playing.
bool handshake_join(Handshake *handshake, Peer *peer, const Join *join, int64_t now_us);
void handshake_quit(Peers *peers, const Peer *peer); // Frees the player's seat.
