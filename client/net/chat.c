#include "client/net/chat.h"

#include <string.h>

#define REPEAT_US (200 * MILLISECOND_US)
// A longer wait is not explained by a lost packet or two.
#define WAITING_US (600 * MILLISECOND_US)
#define SENDING_MAX_US (2 * SECOND_US)

static void start_on_oldest(Chat *chat, int64_t now_us) {
    chat->first_sent_us = chat->repeat_us = now_us;
}

bool chat_say(Chat *chat, const char *text, uint32_t *say_count, int64_t now_us, Error *error) {
    if (chat->outbox_count == CHAT_OUTBOX_LINES)
        return FAIL(error, "%d lines are still waiting to be sent", CHAT_OUTBOX_LINES);
    Say *say = &chat->outbox[chat->outbox_count];
    if (!chat_text_copy(say->text, text, error)) return false;
    say->serial = ++*say_count;
    if (chat->outbox_count++ == 0) start_on_oldest(chat, now_us);
    return true;
}

bool chat_is_sending(const Chat *chat, int64_t now_us) {
    return chat->outbox_count > 0 && now_us - chat->first_sent_us < SENDING_MAX_US;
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

void chat_take(Chat *chat, const Message *message, const Log *log, int64_t now_us) {
    if (message->kind == MESSAGE_SAY_REPLY) take_reply(chat, message->say_serial, now_us);
    if (message->kind == MESSAGE_CHAT) take_line(chat, &message->chat, log);
    if (message->kind == MESSAGE_PONG && !chat->listening) {
        chat->listening = true;
        chat->heard_serial = message->pong.chat_serial;
    }
}

// An answer to a later ping shows that the link works, so it is the server that holds the line
// back.
static void tell_of_wait(Chat *chat, const Connection *connection, Notice *notice, int64_t now_us) {
    const int64_t answered_us = now_us - stamp_age_us(connection->pong.stamp, now_us);
    if (chat->outbox_count == 0 || chat->told_of_wait ||
        answered_us - chat->first_sent_us < WAITING_US)
        return;
    chat->told_of_wait = true;
    notice_announce(notice, now_us,
                    "Chat is limited to a few lines at a time. Yours is waiting its turn.");
}

void chat_report_unsent(const Chat *chat, const Log *log) {
    for (uint8_t i = 0; i < chat->outbox_count; i++)
        log_warning(log, "The server had not confirmed this line: %s", chat->outbox[i].text);
}

void chat_tick(Chat *chat, Connection *connection, uint32_t newest_tick, Notice *notice,
               int64_t now_us) {
    if (!connection->answered) return;
    const int64_t overdue_ticks = connection_overdue_ticks(connection, newest_tick, now_us);
    chat->log.server_tick = newest_tick + (uint32_t)MAX(overdue_ticks, 0);

    tell_of_wait(chat, connection, notice, now_us);
    if (chat->outbox_count > 0 && now_us >= chat->repeat_us) {
        chat->repeat_us = now_us + REPEAT_US;
        session_send(&connection->session, &(Message){.kind = MESSAGE_SAY, .say = chat->outbox[0]});
    }
    if (connection->pong.chat_serial > chat->heard_serial && now_us >= chat->ask_us) {
        chat->ask_us = now_us + REPEAT_US;
        session_send(&connection->session,
                     &(Message){.kind = MESSAGE_CHAT_ASK, .heard_serial = chat->heard_serial});
    }
}
