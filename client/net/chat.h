// Chat, exactly once and in order. Lines go up one at a time, each repeated until the server has
// taken it. They come down numbered, and a gap is asked for. Both outlast a reconnection.
#pragma once

#include "client/chat_log.h"
#include "client/client.h"
#include "protocol/message.h"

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

bool chat_say(Client *client, const char *text, Error *error);
// Whether commands should wait, so that `say bye; quit` is heard. Never for long.
bool chat_is_sending(const Client *client);
void chat_take(Client *client, const Message *message); // Of any kind.
void chat_tick(Client *client);
void chat_report_unsent(const Chat *chat, const Log *log); // When the game ends.
