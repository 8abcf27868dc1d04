#include "client/net/chat.h"

#include <string.h>

#include "client/present/notice.h"
#include "client/state.h"

#define REPEAT_US (200 * MILLISECOND_US)
#define WAITING_US (600 * MILLISECOND_US) // Longer than a loss or two explains.
#define SENDING_MAX_US (2 * SECOND_US)

static void start_on_oldest(Chat *chat, int64_t now_us) {
    chat->first_sent_us = chat->repeat_us = now_us;
}

bool chat_say(Client *client, const char *text, Error *error) {
    if (!client->game) return FAIL(error, "not in a game");
    Chat *chat = &client->game->chat;
    if (chat->outbox_count == CHAT_OUTBOX_LINES)
        return FAIL(error, "%d lines are still waiting to be sent", CHAT_OUTBOX_LINES);
    Say *say = &chat->outbox[chat->outbox_count];
    if (!chat_text_copy(say->text, text, error)) return false;
    say->serial = ++client->say_count;
    if (chat->outbox_count++ == 0) start_on_oldest(chat, client->now_us);
    return true;
}

bool chat_is_sending(const Client *client) {
    const Chat *chat = client->game ? &client->game->chat : NULL;
    return chat && chat->outbox_count > 0 && client->now_us - chat->first_sent_us < SENDING_MAX_US;
}

static void take_reply(Chat *chat, uint32_t serial, int64_t now_us) {
    if (chat->outbox_count == 0 || serial != chat->outbox[0].serial) return;
    memmove(chat->outbox, chat->outbox + 1, --chat->outbox_count * sizeof(Say));
    chat->told_of_wait &= chat->outbox_count > 0;
    start_on_oldest(chat, now_us);
}

static void take_line(Chat *chat, const ChatNews *news, const Log *log) {
    const uint32_t serial = news->line.serial;
    const bool next = serial == chat->heard_serial + 1 || news->oldest;
    if (!chat->listening || serial <= chat->heard_serial || !next) return;
    chat->heard_serial = serial;
    memmove(chat->log.lines + 1, chat->log.lines, (CHAT_LOG_LINES - 1) * sizeof(ChatLine));
    chat->log.lines[0] = news->line;
    chat->log.count++;
    chat_line_log(log, &news->line);
}

void chat_take(Client *client, const Message *message) {
    Chat *chat = &client->game->chat;
    if (message->kind == MESSAGE_SAY_REPLY) take_reply(chat, message->say_serial, client->now_us);
    if (message->kind == MESSAGE_CHAT) take_line(chat, &message->chat, client->desc.log);
    if (message->kind == MESSAGE_PONG && !chat->listening) {
        chat->listening = true;
        chat->heard_serial = message->pong.chat_serial;
    }
}

// An answer to a later ping shows that the link works, so it is the server that holds the line
// back.
static void tell_of_wait(Client *client, Chat *chat, const Connection *connection) {
    const int64_t answered_us =
        client->now_us - stamp_age_us(connection->pong.stamp, client->now_us);
    if (chat->outbox_count == 0 || chat->told_of_wait ||
        answered_us - chat->first_sent_us < WAITING_US)
        return;
    chat->told_of_wait = true;
    notice_announce(client, "Chat is limited to a few lines at a time. Yours is waiting its turn.");
}

void chat_report_unsent(const Chat *chat, const Log *log) {
    for (uint8_t i = 0; i < chat->outbox_count; i++)
        log_warning(log, "The server had not confirmed this line: %s", chat->outbox[i].text);
}

void chat_tick(Client *client) {
    Chat *chat = &client->game->chat;
    Connection *connection = &client->players->connection;
    if (!connection->answered) return;
    const uint32_t newest_tick = client->game->replica.newest_tick;
    const int64_t overdue_ticks = connection_overdue_ticks(connection, newest_tick, client->now_us);
    chat->log.server_tick = newest_tick + (uint32_t)MAX(overdue_ticks, 0);

    tell_of_wait(client, chat, connection);
    if (chat->outbox_count > 0 && client->now_us >= chat->repeat_us) {
        chat->repeat_us = client->now_us + REPEAT_US;
        session_send(&connection->session, &(Message){.kind = MESSAGE_SAY, .say = chat->outbox[0]});
    }
    if (connection->pong.chat_serial > chat->heard_serial && client->now_us >= chat->ask_us) {
        chat->ask_us = client->now_us + REPEAT_US;
        session_send(&connection->session,
                     &(Message){.kind = MESSAGE_CHAT_ASK, .heard_serial = chat->heard_serial});
    }
}
