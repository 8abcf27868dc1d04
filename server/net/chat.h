// Numbers each line of chat, sends it to every client, and keeps the latest lines for clients that
// missed them. Chat is not part of the world, so it works during a pause and a change of map.
#pragma once

#include "server/net/peers.h"
#include "shared/record/recorder.h"

enum { CHAT_HISTORY_LINES = 256, SPEAKERS_MAX = 256 };

// A player who has spoken lately. Speakers are kept by identity, so that reconnecting neither
// doubles a line nor resets the rate limit.
typedef struct {
    PublicKey identity;
    uint64_t instance; // The Login.instance of the client process that sent `serial`.
    uint32_t serial;   // Of the speaker's last Say.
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

// The host's `say` command.
bool chat_room_announce(ChatRoom *room, Peers *peers, const char *text, int64_t now_us,
                        Error *error);
// A line over the rate limit gets no reply, so the client sends it again and it is only delayed.
void chat_room_take(ChatRoom *room, Peers *peers, Peer *peer, const Say *say, int64_t now_us);
// Answers a ChatAsk: sends the next few lines after `heard_serial` again.
void chat_room_repeat(const ChatRoom *room, Peer *peer, uint32_t heard_serial, int64_t now_us);
