// The server's end of each connection: the handshake, then inputs in and frames out.
#pragma once

#include "protocol/channel.h"
#include "server/input_queue.h"
#include "server/server.h"
#include "server/supply.h"

typedef enum {
    PEER_FREE,
    PEER_CONNECTED,  // Awaits Hello.
    PEER_CHALLENGED, // Awaits Login.
    PEER_WELCOMED,   // May download. Awaits Join.
    PEER_PLAYING,    // With a seat, or waiting for one.
    PEER_REFUSED,    // Kept a moment, to repeat the reason if it was lost.
} PeerState;

typedef struct {
    PeerState state;
    int64_t deadline_us;
    Channel channel;
    bool complained; // Of a packet that would not open.
    Challenge challenge;
    Login login;
    Refuse refusal;

    uint16_t seat;
    bool resumed;
    uint8_t frame_repeats;
    InputQueue inputs;
    PeerSupply supply;
} Peer;

typedef struct {
    Peer *items; // By link slot.
    uint16_t capacity, count;
    int64_t hurry_until_us; // Someone is joining or fetching, and should not wait for a tick.
} Peers;

void peers_receive(Server *server);
void peers_send_frame(Server *server); // The one that the world has just stepped.
void peers_expire(Server *server);
void peers_close_all(Server *server, const char *reason);

// For handshake.c.
void peer_refuse(Server *server, Peer *peer, const char *format, ...) PRINTF_LIKE(3);
void peer_close(Server *server, Peer *peer);
