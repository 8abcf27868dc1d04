#include "client/net/traffic.h"

#include <string.h>

#include "client/net/joined_game.h"
#include "client/net/reconnect.h"
#include "client/present/notice.h"

static void take_ticks(Client *client, LocalPlayer *player, const Ticks *ticks,
                       int64_t arrived_us) {
    replica_take_ticks(&client->game->replica, ticks);
    if (ticks->has_early && player->inputs.flowing)
        input_clock_report(&player->inputs.clock, ticks->tick, ticks->early_ticks, arrived_us);
}

// Local players share one world, so only the first can be sent away, and takes the others along.
static void take_redirect(Client *client, LocalPlayer *player, const Redirect *redirect) {
    uint8_t *obeyed = &player->connection.readiness.redirect_serial;
    if ((uint8_t)(redirect->serial - *obeyed - 1) > UINT8_MAX / 2) return;
    *obeyed = redirect->serial;
    if (player == client->players)
        client_travel_take_redirect(client, redirect);
    else
        notice_announce(client, "%s stays here: the first player leads the way to other servers.",
                        player->applicant.name);
}

static void take_rtts(JoinedGame *game, const SeatRtts *rtts) {
    memcpy(game->rtts_ms + rtts->first_seat, rtts->rtts_ms, rtts->count * sizeof(uint16_t));
}

static void take_message(Client *client, LocalPlayer *player, const Message *message,
                         int64_t arrived_us) {
    JoinedGame *game = client->game;
    if (player == client->players) chat_take(client, message);
    if (player == client->players) admin_take(client, message, arrived_us);
    switch (message->kind) {
    case MESSAGE_TICKS:
        take_ticks(client, player, &message->ticks, arrived_us);
        break;
    case MESSAGE_PONG:
        connection_take_pong(&player->connection, &message->pong, arrived_us);
        replica_note_tick(&game->replica, message->pong.tick);
        take_rtts(game, &message->pong.rtts);
        replica_note_map(&game->replica, message->pong.maps.epoch, message->pong.maps.how);
        break;
    case MESSAGE_CHUNK:
    case MESSAGE_NOT_FOUND:
        if (game->recovery.fetch) fetch_take(game->recovery.fetch, message, arrived_us);
        map_fetch_take(&game->upcoming, message, arrived_us);
        break;
    case MESSAGE_REDIRECT:
        take_redirect(client, player, &message->redirect);
        break;
    case MESSAGE_TICKET_GRANT:
        client_travel_take_ticket(client, player, &message->ticket_grant);
        break;
    case MESSAGE_REFUSE:
        reconnect_or_fail(client, player, message->refuse.reason, message->refuse.text);
        break;
    default: // The handshake's late repeats.
        break;
    }
}

static void take_event(Client *client, LocalPlayer *player, NetEvent *event) {
    Session *session = &player->connection.session;
    if (event->link != session->link) {
        if (player->pending) pending_level_take(player->pending, event, client->now_us);
        return;
    }
    if (event->kind == NET_CLOSED) session_close(session);
    if (event->kind != NET_PACKET) return;
    Message message;
    const ReadResult result = session_read(session, event, &message);
    if (result == READ_MESSAGE) take_message(client, player, &message, event->time_us);
    if (result == READ_MALFORMED)
        reconnect_or_fail(client, player, REFUSE_NONE, "it sent a malformed packet");
}

void traffic_receive(Client *client) {
    Transport *transport = client->desc.transport;
    for (NetEvent event; transport->receive(transport, &event);)
        if (!recents_take_event(client, &event) && !client_travel_take_event(client, &event))
            take_event(client, &client->players[link_slot(event.link) / LINKS_PER_PLAYER], &event);

    JoinedGame *game = client->game;
    if (!game) return;
    Error error;
    if (!recovery_deliver(&game->recovery, &game->replica, client->now_us, &error))
        joined_game_fail(client, error.text);
}

void traffic_send(Client *client) {
    JoinedGame *game = client->game;
    if (!game) return;
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        connection_ping(&player->connection, game->replica.newest_tick,
                        client->desc.settings->client.spectate, client->now_us);
    admin_tick(client);
    chat_tick(client);
    recovery_ask(&game->recovery, &game->replica, &client->players->connection, client->now_us);
}
