#include "client/dispatch.h"

#include <string.h>

#include "client/catch_up/timeline_feed.h"
#include "client/lifecycle.h"

// Local players share one world, so only the first player's Redirect is obeyed, and it moves them
// all.
static void take_redirect(Client *client, LocalPlayer *player, const Redirect *redirect) {
    uint8_t *obeyed = &player->connection.readiness.redirect_serial;
    // The server repeats a Redirect until a Ping confirms its serial, which wraps round.
    if ((uint8_t)(redirect->serial - *obeyed - 1) > UINT8_MAX / 2) return;
    *obeyed = redirect->serial;
    Url url;
    Error error;
    if (player != client->players.items)
        notice_announce(&client->notice, client->timing.now_us,
                        "%s stays here: the first player leads the way to other servers.",
                        player->login_identity.name);
    else if (url_parse_foreign(redirect->url, &url, &error))
        lifecycle_open(client, &url);
    else
        log_warning(client->desc.log, "Ignored the server's order to travel: %s", error.text);
}

static void take_pong(JoinedGame *game, LocalPlayer *player, const Pong *pong, int64_t arrived_us) {
    const SeatRtts *rtts = &pong->rtts;
    connection_take_pong(&player->connection, pong, arrived_us);
    replica_note_tick(&game->replica, pong->tick);
    map_change_note_server_map(&game->maps, pong->maps.epoch, pong->maps.how);
    memcpy(game->rtts_ms + rtts->first_seat, rtts->rtts_ms, rtts->count * sizeof(uint16_t));
}

static void take_message(Client *client, LocalPlayer *player, const Message *message,
                         int64_t arrived_us) {
    JoinedGame *game = client->game;
    const int64_t now_us = client->timing.now_us;
    if (player == client->players.items) {
        const uint32_t heard_count = game->chat.log.count;
        chat_take(&game->chat, message, client->desc.log, now_us);
        const ChatLine *line = game->chat.log.lines;
        if (game->chat.log.count != heard_count)
            recorder_add_chat(client->recorder.current, line->seat, line->name, line->text);
        admin_call_take(&client->admin, &player->connection.session, message, arrived_us);
    }
    switch (message->kind) {
    case MESSAGE_TICKS:
        replica_take_ticks(&game->replica, &message->ticks);
        if (message->ticks.has_early && player->inputs.sending)
            input_clock_report(&player->inputs.clock, message->ticks.tick,
                               message->ticks.early_ticks, arrived_us);
        break;
    case MESSAGE_PONG:
        take_pong(game, player, &message->pong, arrived_us);
        break;
    case MESSAGE_CHUNK:
    case MESSAGE_NOT_FOUND:
        joined_game_take_chunk(game, message, arrived_us);
        break;
    case MESSAGE_REDIRECT:
        take_redirect(client, player, &message->redirect);
        break;
    case MESSAGE_TICKET_GRANT:
        if (client->travel)
            client_travel_take_ticket(client->travel, player, &message->ticket_grant, now_us);
        break;
    case MESSAGE_REFUSE:
        lifecycle_fail_player(client, player, message->refuse.reason, message->refuse.text);
        break;
    default: // Late repeats of the handshake's messages.
        break;
    }
}

static void take_event(Client *client, NetEvent *event) {
    const int64_t now_us = client->timing.now_us;
    if (recents_take_event(&client->recents, event)) return;
    if (client->travel && client_travel_take_event(client->travel, event, now_us)) {
        lifecycle_follow_travel(client);
        return;
    }
    LocalPlayer *player = &client->players.items[link_slot(event->link) / LINKS_PER_PLAYER];
    Session *session = &player->connection.session;
    if (event->link != session->link) {
        if (player->pending) pending_level_take(player->pending, event, now_us);
        return;
    }
    if (event->kind == NET_CLOSED) session_close(session);
    if (event->kind != NET_PACKET) return;
    Message message;
    const size_t size = event->size;
    const ReadResult result = session_read(session, event, &message);
    // A packet that a stall held is on the timeline already.
    if (result == READ_MESSAGE && player == client->players.items &&
        !stall_holds_packets(&client->stall))
        timeline_feed_message(client->stats->timeline, &message, size, event->time_us);
    if (result == READ_MESSAGE) take_message(client, player, &message, event->time_us);
    if (result == READ_MALFORMED)
        lifecycle_fail_player(client, player, REFUSE_NONE, "it sent a malformed packet");
}

void dispatch_receive(Client *client) {
    Transport *transport = client->desc.transport;
    for (NetEvent event;
         stall_release_packet(&client->stall, &event) || transport->receive(transport, &event);)
        take_event(client, &event);

    JoinedGame *game = client->game;
    Error error;
    if (game && !recovery_deliver(&game->recovery, &game->replica, client->timing.now_us, &error))
        lifecycle_fail(client, error.text);
}
