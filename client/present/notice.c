#include "client/present/notice.h"

#include <stdarg.h>

#include "client/net/split_screen.h"
#include "shared/base/text.h"

#define NOTICE_US (5 * SECOND_US)

static const struct {
    const char *name; // In the event log.
    const char *text;
} WAITS[WAIT_REASON_COUNT] = {
    [WAIT_NONE] = {"none", ""},
    [WAIT_SERVER_FULL] = {"full", "The server is full. You are watching until a seat is free."},
    [WAIT_SEAT_TAKEN] = {"seat_taken", "Your seat went to someone else while you were away. You "
                                       "keep your score, and are watching until a seat is free."},
    [WAIT_ADDRESS_SHARE] =
        {"address_share",
         "Your seat went to a newcomer, because the server is full and your address had over half "
         "of its seats. You keep your score, and are watching until a seat is free."},
    [WAIT_ADDRESS_LIMIT] = {"address_limit",
                            "Your address has all the seats that this server allows it. You are "
                            "watching until one of them is free."},
    [WAIT_NO_PLACE] =
        {"no_place", "There is no room for spectators. You keep your seat until a place is free."},
    [WAIT_PLACE_TAKEN] =
        {"place_taken",
         "Others have taken all the spectators' places. You may watch while you wait for one."},
};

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

// The newest Pong is out of date while a change between playing and spectating is unanswered.
static WaitReason current_wait(const Connection *connection) {
    const bool known = connection->answered && !connection_spectate_is_unanswered(connection);
    return known ? connection->pong.wait : WAIT_NONE;
}

void notice_announce_waits(Client *client) {
    // Not during a catch-up, whose closing notice would replace this one.
    if (!client->game || client->game->catch_up.view.phase != PHASE_LIVE) return;
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        const WaitReason wait = current_wait(&player->connection);
        if (wait == player->connection.announced_wait) continue;
        player->connection.announced_wait = wait;
        if (wait == WAIT_NONE) continue;
        const char *name = player->applicant.name;
        log_event(client->desc.log, "waiting", "{ssss}", "name", name, "reason", WAITS[wait].name);
        log_line(client->desc.log, "%s: %s", name, WAITS[wait].text);
        client->notice_until_us = client->now_us; // Uncovers the reason: see notice_current().
    }
}

const char *notice_current(const Client *client) {
    const bool too_slow = client->game && client->game->catch_up.too_slow;
    if (too_slow || client->now_us < client->notice_until_us) return client->notice;
    WaitReason wait = WAIT_NONE;
    for (uint8_t i = 0; i < split_screen_viewport_count(client) && wait == WAIT_NONE; i++)
        wait = current_wait(&client->players[i].connection);
    return WAITS[wait].text;
}
