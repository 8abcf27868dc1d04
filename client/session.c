#include "client/session.h"

#include <string.h>

#include "client/present.h"
#include "client/split_screen.h"
#include "shared/base/text.h"

#define RETURN_PATIENCE_US (35 * MINUTE_US) // As long as a server keeps a seat by default.
#define LOCAL_PATIENCE_US (5 * SECOND_US)   // A server on this machine that is silent is dead.
// For a server that has said that it may restart. A person can leave sooner; a script cannot.
#define RESTART_PATIENCE_US (2 * MINUTE_US)
#define HEADLESS_RESTART_PATIENCE_US (10 * SECOND_US)
#define FAREWELL_PATIENCE_US SECOND_US
// After an outage this long ENet may be about to time the old link out, even if it works again.
#define OUTAGE_US (3 * SECOND_US)

enum { JOINING_AT_ONCE_MAX = 16 }; // Of --count's players: signatures are not free.

static LocalPlayer *players_end(const Client *client) {
    return client->players + client->player_count;
}

static void drop_pending(LocalPlayer *player) {
    pending_level_destroy(player->pending);
    player->pending = NULL;
    player->pending_forced = false;
}

static void drop_connection(LocalPlayer *player) {
    channel_close(&player->connection.channel);
    player->connection = (Connection){.pulse.seat = NO_SEAT};
    player->inputs.flowing = player->in_control = player->had_control = false;
}

static void end_game(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        drop_connection(player);
    Game *game = client->game;
    if (!game) return;
    bots_destroy(game->bots);
    prediction_destroy(game->prediction);
    recovery_cancel(&game->recovery);
    map_fetch_destroy(&game->upcoming);
    replica_destroy(&game->replica);
    memory_free(game);
    client->game = NULL;
    client->events.count = 0;
}

void session_begin_game(Client *client, PendingLevel *pending) {
    end_game(client);
    Game *game = client->game = NEW(Game, 1);
    replica_init(&game->replica, &client->desc, pending->level, &pending->welcome);
    replica_note_tick(&game->replica, pending->welcome.tick);
    pending->level = NULL;
    game->catch_up = catch_up_create();
    game->precaching = true;
    client->left = client->failed = false;
}

void session_quit_player(LocalPlayer *player) {
    Message quit = {.kind = MESSAGE_QUIT};
    channel_send_farewell(&player->connection.channel, &quit);
    if (player->pending && player->pending->welcomed)
        channel_send_farewell(&player->pending->channel, &quit);
    drop_pending(player);
    drop_connection(player);
    player->join = (Join){0};
    player->refused = false;
}

void session_quit(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        session_quit_player(player);
    end_game(client);
    client->left = true;
}

void session_report_failure(Client *client, const char *what, const Destination *server,
                            const char *reason) {
    error_format(&client->reason, "%s %s: %s", what, server->name, reason);
    text_make_plain(client->reason.text);
    log_event(client->desc.log, "failed", "{ss}", "reason", client->reason.text);
    log_warning(client->desc.log, "%s", client->reason.text);
}

// The first player sends no Quit: whatever went wrong, they may want their seat back.
void session_give_up(Client *client) {
    drop_pending(client->players);
    for (LocalPlayer *player = client->players + 1; player < players_end(client); player++)
        session_quit_player(player);
    end_game(client);
    if (client->trip) return; // That may yet succeed.
    client->left = client->failed = true;
    if (client->desc.settings->client.headless) client->running = false;
}

static void report_failure(Client *client, const LocalPlayer *player, const char *reason) {
    session_report_failure(
        client, player->had_control ? "Lost the connection to" : "Connection failed with",
        &client->destination, reason);
}

void session_fail(Client *client, const char *reason) {
    report_failure(client, client->players, reason);
    session_give_up(client);
}

static int64_t patience_us(const Client *client) {
    if (destination_is_local(&client->destination)) return LOCAL_PATIENCE_US;
    if (!client->game->awaiting_restart) return RETURN_PATIENCE_US;
    return client->desc.settings->client.headless ? HEADLESS_RESTART_PATIENCE_US
                                                  : RESTART_PATIENCE_US;
}

// All players at once, since the word may have reached only one.
static void await_restart(Client *client) {
    client->game->awaiting_restart = true;
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        drop_pending(player);
        channel_close(&player->connection.channel);
        player->pending_forced = true;
    }
    const double wait_s = seconds_from_us(patience_us(client));
    log_line(client->desc.log, "%s has shut down. Waiting %.0f s for it to come back.",
             client->destination.name, wait_s);
    log_event(client->desc.log, "shutdown", "{sf}", "wait_seconds", wait_s);
}

// The others play on without one that was refused.
static void fail_player(Client *client, LocalPlayer *player, const char *reason) {
    if (client->game && strcmp(reason, RESTART_REASON) == 0) {
        await_restart(client);
        return;
    }
    if (player == client->players) {
        session_fail(client, reason);
        return;
    }
    report_failure(client, player, reason);
    drop_pending(player);
    drop_connection(player);
    player->refused = true;
}

static void take_frames(Client *client, LocalPlayer *player, const Frames *frames,
                        int64_t arrived_us) {
    replica_take_frames(&client->game->replica, frames);
    if (frames->has_early && player->inputs.flowing)
        input_clock_report(&player->inputs.clock, frames->tick, frames->early_ticks, arrived_us);
}

// Only the first player leads; the others follow wherever it goes.
static void take_order(Client *client, LocalPlayer *player, const Order *order) {
    uint8_t *obeyed = &player->connection.readiness.order_serial;
    if ((uint8_t)(order->serial - *obeyed - 1) > UINT8_MAX / 2) return;
    *obeyed = order->serial;
    if (player == client->players)
        trip_obey(client, order);
    else if (split_screen_is_on(client))
        present_show(client, "The first player leads the way to other servers.");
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
        fail_player(client, player, message->refuse.reason);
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
    if (result == READ_MALFORMED) fail_player(client, player, "it sent a malformed packet");
}

void session_receive(Client *client) {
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

static void start_pending(Client *client, LocalPlayer *player) {
    player->pending =
        pending_level_create(&(PendingDesc){.client = &client->desc,
                                            .destination = &client->destination,
                                            .applicant = &player->applicant,
                                            .kept_link = player->connection.channel.link,
                                            .in_game = true,
                                            .returning = player->had_control,
                                            .run_id = client->game->replica.run_id,
                                            .patience_us = patience_us(client)});
}

// A Quit on a link that has gone quiet may reach nobody, so it is said again on a fresh one.
void session_leave(Client *client) {
    const int64_t now_us = clock_now_us(client->desc.clock);
    for (LocalPlayer *player = client->players; client->game && player < players_end(client);
         player++) {
        const bool unsure =
            player->had_control && !destination_is_local(&client->destination) &&
            connection_is_quiet(&player->connection, client->game->replica.newest_tick, now_us);
        session_quit_player(player);
        if (unsure) start_pending(client, player);
    }
    client->farewell_until_us = now_us + FAREWELL_PATIENCE_US;
    end_game(client);
    client->left = true;
}

bool session_tick_farewells(Client *client) {
    bool waiting = false;
    for (LocalPlayer *player = client->players; !client->game && player < players_end(client);
         player++) {
        PendingLevel *pending = player->pending;
        if (!pending) continue;
        if (pending->welcomed || pending->state == PENDING_FAILED ||
            client->now_us > client->farewell_until_us) {
            session_quit_player(player);
            continue;
        }
        pending_level_tick(pending, client->now_us, client->elapsed_us);
        waiting = true;
    }
    return waiting;
}

void session_reconnect(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        player->refused = false;
        player->pending_forced = true;
    }
}

static bool needs_connection(const Client *client, const LocalPlayer *player) {
    return !player->refused &&
           (player->pending_forced ||
            connection_in_doubt(&player->connection, client->game->replica.newest_tick,
                                client->now_us));
}

// Its map was loaded during the countdown, so the pending level is only a few round trips.
static void follow_server_travel(Client *client) {
    const Replica *replica = &client->game->replica;
    const Swap *swap = &replica->awaited;
    if (swap->kind == SWAP_TRAVEL && replica->welcomed_epoch < swap->epoch &&
        replica_has_level(replica, swap->epoch) && !client->players->pending_forced)
        session_reconnect(client);
}

// Whichever proves itself first, the old connection or the fresh one, is kept.
void session_tick_pending_levels(Client *client) {
    session_tick_farewells(client);
    if (client->game) follow_server_travel(client);
    unsigned joining = 0;
    for (LocalPlayer *player = client->players; client->game && player < players_end(client);
         player++) {
        if (!needs_connection(client, player)) {
            drop_pending(player);
            continue;
        }
        if (!player->pending && joining < JOINING_AT_ONCE_MAX) start_pending(client, player);
        if (!player->pending) continue;
        joining++;
        pending_level_tick(player->pending, client->now_us, client->elapsed_us);
        if (player->pending->fruitless_us > OUTAGE_US && !player->pending_forced) {
            player->pending_forced = true;
            if (player == client->players)
                log_line(client->desc.log, "No word from %s. Reconnecting.",
                         client->destination.name);
        }
        const PendingLevel *pending = player->pending;
        if (pending->state != PENDING_FAILED) continue;
        const bool gone = client->game->awaiting_restart && pending->furthest == PENDING_DIALING;
        fail_player(client, player,
                    gone ? "the server has shut down, and has not come back" : pending->error.text);
    }
}

void session_adopt_pending_levels(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        PendingLevel *pending = player->pending;
        if (!client->game || !pending || pending->state != PENDING_READY) continue;
        // Ticks of another run mean nothing to the world that we have, so the game starts afresh.
        if (pending->welcome.run_id != client->game->replica.run_id) {
            player->pending = NULL;
            for (LocalPlayer *other = client->players; other < players_end(client); other++)
                drop_pending(other);
            session_begin_game(client, player->pending = pending);
        }
        Game *game = client->game;
        if (player == client->players) {
            // What was being fetched belongs to the old link.
            recovery_cancel(&game->recovery);
            map_fetch_destroy(&game->upcoming);
            game->replica.welcomed_epoch = pending->welcome.epoch;
        }
        replica_note_tick(&game->replica, pending->welcome.tick);
        replica_note_map(&game->replica, pending->welcome.epoch, SWAP_NONE);
        connection_adopt(&player->connection, pending, &player->join);
        player->join = (Join){0};
        player->inputs.flowing = player->in_control = false;
        drop_pending(player);
    }
}

void session_keep_in_touch(Client *client) {
    Game *game = client->game;
    if (!game) return;
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        connection_ping(&player->connection, game->replica.newest_tick,
                        client->desc.settings->client.spectate, client->now_us);
    admin_tick(client);
    chat_tick(client);
    recovery_ask(&game->recovery, &game->replica, &client->players->connection, client->now_us);
}

uint16_t session_seat(const Client *client, const LocalPlayer *player) {
    const World *world = client->game ? client->game->replica.world : NULL;
    const Pulse *pulse = &player->connection.pulse;
    if (!world || pulse->seat >= world->players_max) return NO_SEAT;
    const Player *holder = &world->players[pulse->seat];
    return holder->present && holder->serial == pulse->serial ? pulse->seat : NO_SEAT;
}
