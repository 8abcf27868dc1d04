// Numbers each line of chat, sends it to all, and keeps the last few for those who missed them.
// Chat is no part of the world, so it goes on through a pause and a change of map.
#pragma once

#include "server/net/peers.h"
#include "shared/record/recorder.h"

enum { CHAT_HISTORY_LINES = 256, SPEAKERS_MAX = 256 };

// Kept by identity, so that reconnecting neither doubles a line nor lifts the limit.
typedef struct {
    PublicKey identity;
    uint64_t instance; // Of the program that counts the serials.
    uint32_t serial;
    RateLimiter limiter;
} Speaker;

// All zeros is empty.
typedef struct {
    ChatLine history[CHAT_HISTORY_LINES]; // By serial, modulo its size.
    uint32_t serial;                      // Of the newest.
    Speaker speakers[SPEAKERS_MAX];       // The longest silent is replaced first.
    RateLimiter limiter;                  // Of all players together.
    LogLimit log_limit;
    const RecorderSlot *recorder;
} ChatRoom;

bool chat_room_announce(ChatRoom *room, Peers *peers, const char *text, int64_t now_us,
                        Error *error); // The host's `say`.
// A line over the rate limit gets no reply, so the client sends it again and it is only delayed.
void chat_room_take(ChatRoom *room, Peers *peers, Peer *peer, const Say *say, int64_t now_us);
void chat_room_repeat(const ChatRoom *room, Peer *peer, uint32_t heard_serial, int64_t now_us);
