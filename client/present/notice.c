#include "client/present/notice.h"

#include <stdarg.h>

#include "shared/base/text.h"

#define NOTICE_US (5 * SECOND_US)

void notice_show(Client *client, const char *text) {
    text_copy(client->notice, sizeof client->notice, text);
    client->notice_until_us = client->now_us + NOTICE_US;
}

void notice_announce(Client *client, const char *format, ...) {
    char notice[sizeof client->notice];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice, sizeof notice, format, arguments);
    va_end(arguments);
    notice_show(client, notice);
    log_line(client->desc.log, "%s", notice);
}

const char *notice_current(const Client *client) {
    const bool too_slow = client->game && client->game->catch_up.too_slow;
    if (too_slow || client->now_us < client->notice_until_us) return client->notice;
    const Connection *connection = &client->players->connection;
    const bool wants_to_spectate = connection->join.ping.spectating;
    if (!connection->answered || wants_to_spectate == (connection->pulse.seat == NO_SEAT) ||
        connection_spectate_is_unanswered(connection))
        return "";
    return wants_to_spectate ? "There is no room for spectators. You will have the next free place."
                             : "The server is full. You will have the next free seat.";
}
