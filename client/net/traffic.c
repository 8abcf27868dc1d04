#include "client/net/traffic.h"

#include <string.h>

#include "client/net/reconnect.h"
#include "client/net/session.h"
#include "client/present/notice.h"

static void take_frames(Client *client, LocalPlayer *player, const Frames *frames,
                        int64_t arrived_us) {
    replica_take_frames(&client->game->replica, frames);
    if (frames->has_early && player->inputs.flowing)
        input_clock_report(&player->inputs.clock, frames->tick, frames->early_ticks, arrived_us);
}

// Local players share one world, so only the first can be sent away, and takes the others along.
static void take_order(Client *client, LocalPlayer *player, const Order *order) {
    uint8_t *obeyed = &player->connection.readiness.order_serial;
    if ((uint8_t)(order->serial - *obeyed - 1) > UINT8_MAX / 2) return;
    *obeyed = order->serial;
    if (player == client->players)
        trip_take_order(client, order);
    else
        notice_announce(client, "%s stays here: the first player leads the way to other servers.",
                        player->applicant.name);
}

static void take_rtts(Game *game, const SeatRtts *rtts) {
    memcpy(game->rtts_ms + rtts->first_seat, rtts->rtts_ms, rtts->count * sizeof(uint16_t));
}

static void take_message(Client *client, LocalPlayer *player, const Message *message,
                         int64_t arrived_us) {
    Game *game = client->game;
    if (player == client->players) chat_take(client, message);
    if (player == client->players) admin_take(client, message, arrived_us);
    switch (message->kind) {
    case MESSAGE_FRAMES:
        take_frames(client, player, &message->frames, arrived_us);
        break;
    case MESSAGE_PULSE:
        connection_take_pulse(&player->connection, &message->pulse, arrived_us);
        replica_note_tick(&game->replica, message->pulse.tick);
        take_rtts(game, &message->pulse.rtts);
        replica_note_map(&game->replica, message->pulse.maps.epoch, message->pulse.maps.how);
        break;
    case MESSAGE_CHUNK:
    case MESSAGE_GONE:
        if (game->recovery.fetch) fetch_take(game->recovery.fetch, message, arrived_us);
        map_fetch_take(&game->upcoming, message, arrived_us);
        break;
    case MESSAGE_ORDER:
        take_order(client, player, &message->order);
        break;
    case MESSAGE_TICKET_GRANT:
        trip_take_ticket(client, player, &message->ticket_grant);
        break;
    case MESSAGE_REFUSE:
        reconnect_or_fail(client, player, message->refuse.reason);
        break;
    default: // The handshake's late repeats.
        break;
    }
}

static void take_event(Client *client, LocalPlayer *player, NetEvent *event) {
    Channel *channel = &player->connection.channel;
    if (event->link != channel->link) {
        if (player->pending) pending_level_take(player->pending, event, client->now_us);
        return;
    }
    if (event->kind == NET_CLOSED) channel_close(channel);
    if (event->kind != NET_PACKET) return;
    Message message;
    const ReadResult result = channel_read(channel, event, &message);
    if (result == READ_MESSAGE) take_message(client, player, &message, event->time_us);
    if (result == READ_MALFORMED) reconnect_or_fail(client, player, "it sent a malformed packet");
}

void traffic_receive(Client *client) {
    Transport *transport = client->desc.transport;
    for (NetEvent event; transport->receive(transport, &event);)
        if (!recents_take_event(client, &event) && !trip_take_event(client, &event))
            take_event(client, &client->players[link_slot(event.link) / LINKS_PER_PLAYER], &event);

    Game *game = client->game;
    if (!game) return;
    Error error;
    if (!recovery_deliver(&game->recovery, &game->replica, client->now_us, &error))
        session_fail(client, error.text);
}

void traffic_send(Client *client) {
    Game *game = client->game;
    if (!game) return;
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        connection_ping(&player->connection, game->replica.newest_tick,
                        client->desc.settings->client.spectate, client->now_us);
    admin_tick(client);
    chat_tick(client);
    recovery_ask(&game->recovery, &game->replica, &client->players->connection, client->now_us);
}
