// Chat, exactly once and in order. Lines go up one at a time, each repeated until the server has
// taken it. They come down numbered, and a gap is asked for. Both outlast a reconnection.
#pragma once

#include "client/chat_log.h"
#include "client/net/connection.h"
#include "client/present/notice.h"

enum { CHAT_OUTBOX_LINES = 8 };

typedef struct {
    Say outbox[CHAT_OUTBOX_LINES]; // Oldest first.
    uint8_t outbox_count;
    int64_t first_sent_us, repeat_us; // Of the oldest.
    bool told_of_wait;                // Since the outbox was last empty.

    bool listening; // From the first Pong: what was said before is not for this player.
    uint32_t heard_serial;
    int64_t ask_us;
    ChatLog log;
} Chat;

// `say_count` numbers the lines, and is advanced.
bool chat_say(Chat *chat, const char *text, uint32_t *say_count, int64_t now_us, Error *error);
// Whether commands should wait, so that `say bye; quit` is heard. Never for long.
bool chat_is_sending(const Chat *chat, int64_t now_us);
// Ignores a message that has nothing to do with chat.
void chat_take(Chat *chat, const Message *message, const Log *log, int64_t now_us);
void chat_tick(Chat *chat, Connection *connection, uint32_t newest_tick, Notice *notice,
               int64_t now_us);
void chat_report_unsent(const Chat *chat, const Log *log); // When the game ends.
