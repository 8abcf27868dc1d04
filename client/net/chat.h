// Chat, delivered exactly once and in order, even across a reconnection. The client sends one line
// at a time, and repeats it until the server confirms it. The server numbers the lines that it
// sends, and the client asks again for any that it has missed.
#pragma once

#include "client/chat_log.h"
#include "client/net/connection.h"
#include "client/present/notice.h"

enum { CHAT_OUTBOX_LINES = 8 };

typedef struct {
    Say outbox[CHAT_OUTBOX_LINES]; // Oldest first.
    uint8_t outbox_count;
    // When the oldest line was first sent, and is next repeated.
    int64_t first_sent_us, repeat_us;
    bool told_of_wait; // The rate limit has been explained since the outbox was last empty.

    bool listening; // Set by the first Pong. Lines from before it are not shown.
    uint32_t heard_serial;
    int64_t ask_us;
    ChatLog log;
} Chat;

// `say_count` numbers the lines, and is advanced.
bool chat_say(Chat *chat, const char *text, uint32_t *say_count, int64_t now_us, Error *error);
// Whether later commands should wait, so that `say bye; quit` is heard. It is true for at most 2 s
// for each line.
bool chat_is_sending(const Chat *chat, int64_t now_us);
// Ignores a message that has nothing to do with chat.
void chat_take(Chat *chat, const Message *message, const Log *log, int64_t now_us);
void chat_tick(Chat *chat, Connection *connection, uint32_t newest_tick, Notice *notice,
               int64_t now_us);
void chat_report_unsent(const Chat *chat, const Log *log); // Call it when the game ends.
