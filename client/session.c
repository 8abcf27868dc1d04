#include "client/session.h"

#include "shared/base/text.h"

#define FIRST_PATIENCE_US (5 * SECOND_US)
#define RETURN_PATIENCE_US (35 * MINUTE_US) // As long as a server keeps a seat by default.

enum { JOINING_AT_ONCE_MAX = 16 }; // Of --count's players: signatures are not free.

static LocalPlayer *players_end(const Client *client) {
    return client->players + client->desc.player_count;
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
    replica_destroy(&game->replica);
    memory_free(game);
    client->game = NULL;
    client->events.count = 0;
}

static void begin_game(Client *client, Level *level, const Welcome *welcome) {
    const ClientDesc *desc = &client->desc;
    Game *game = client->game = NEW(Game, 1);
    replica_init(&game->replica, desc, level, welcome);
    game->catch_up = catch_up_create();
    game->bots =
        bots_create(level, welcome->players_max, desc->settings->client.bot_style, desc->seed);
}

void session_leave(Client *client) {
    Message quit = {.kind = MESSAGE_QUIT};
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        channel_send_farewell(&player->connection.channel, &quit);
        if (player->pending && player->pending->welcomed)
            channel_send_farewell(&player->pending->channel, &quit);
        drop_pending(player);
    }
    end_game(client);
    client->left = true;
}

static void report_failure(Client *client, const char *reason) {
    error_format(&client->reason, "%s %s: %s",
                 client->game ? "Lost the connection to" : "Connection failed with",
                 client->desc.server_name, reason);
    text_make_plain(client->reason.text);
    log_event(client->desc.log, "failed", "{ss}", "reason", client->reason.text);
    log_warning(client->desc.log, "%s", client->reason.text);
}

// No Quit is sent: whatever went wrong, the player may want their seat back.
void session_fail(Client *client, const char *reason) {
    report_failure(client, reason);
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        drop_pending(player);
    end_game(client);
    client->left = client->failed = true;
    if (client->desc.settings->client.headless) client->running = false;
}

// The rest of --count's players play on without one that was refused.
static void fail_player(Client *client, LocalPlayer *player, const char *reason) {
    if (player == client->players) {
        session_fail(client, reason);
        return;
    }
    report_failure(client, reason);
    drop_pending(player);
    drop_connection(player);
    player->refused = true;
}

static void take_message(Client *client, LocalPlayer *player, const Message *message,
                         int64_t arrived_us) {
    Game *game = client->game;
    if (message->kind == MESSAGE_FRAMES) {
        const Frames *frames = &message->frames;
        replica_take_frames(&game->replica, frames);
        if (frames->has_early && player->inputs.flowing)
            input_clock_report(&player->inputs.clock, frames->tick, frames->early_ticks,
                               arrived_us);
    } else if (message->kind == MESSAGE_PULSE) {
        connection_take_pulse(&player->connection, &message->pulse, arrived_us);
        replica_note_tick(&game->replica, message->pulse.tick);
    } else if (message->kind == MESSAGE_REFUSE) {
        fail_player(client, player, message->refuse.reason);
    } else if (game->recovery.fetch && player == client->players) {
        fetch_take(game->recovery.fetch, message, arrived_us);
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
        take_event(client, &client->players[link_slot(event.link) / LINKS_PER_PLAYER], &event);

    Game *game = client->game;
    if (!game) return;
    Error error;
    if (!recovery_deliver(&game->recovery, &game->replica, client->now_us, &error))
        session_fail(client, error.text);
}

static void start_pending(Client *client, LocalPlayer *player) {
    const bool returning = player->had_control || player->connection.answered;
    player->pending =
        pending_level_create(&client->desc, &player->applicant, player->connection.channel.link,
                             returning ? RETURN_PATIENCE_US : FIRST_PATIENCE_US);
}

void session_reconnect(Client *client) {
    client->left = client->failed = false;
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        player->refused = false;
        player->pending_forced = true;
    }
}

static bool needs_connection(const Client *client, const LocalPlayer *player) {
    if (client->left || player->refused) return false;
    // The first player loads the map for all.
    if (!client->game) return player == client->players;
    return player->pending_forced ||
           connection_in_doubt(&player->connection, client->game->replica.newest_tick,
                               client->now_us);
}

// Whichever proves itself first, the old connection or the fresh one, is kept.
void session_tick_pending_levels(Client *client) {
    unsigned joining = 0;
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        if (!needs_connection(client, player)) {
            drop_pending(player);
            continue;
        }
        if (!player->pending && joining < JOINING_AT_ONCE_MAX) start_pending(client, player);
        if (!player->pending) continue;
        joining++;
        pending_level_tick(player->pending, client->game ? client->game->replica.level : NULL,
                           client->now_us, client->elapsed_us);
        if (player->pending->state == PENDING_FAILED)
            fail_player(client, player, player->pending->error.text);
    }
}

// Ticks of another run mean nothing to the world that we have, so the game starts afresh.
static bool enter_game(Client *client, PendingLevel *pending, Error *error) {
    Replica *replica = client->game ? &client->game->replica : NULL;
    const bool same_map = replica && pending_level_is_for(pending, replica->level);
    if (same_map && replica->run_id == pending->welcome.run_id) return true;

    Level *level = same_map ? replica->level : level_load(&pending->download.packages, error);
    if (!level) return FAIL(error, "its map cannot be loaded: %s", error->text);
    if (same_map) replica->level = NULL;
    end_game(client);
    begin_game(client, level, &pending->welcome);
    return true;
}

void session_load_pending_maps(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        PendingLevel *pending = player->pending;
        if (!pending || pending->state != PENDING_READY) continue;
        Error error;
        if (!enter_game(client, pending, &error)) {
            fail_player(client, player, error.text);
            continue;
        }
        Game *game = client->game;
        if (player == client->players) recovery_cancel(&game->recovery);
        replica_note_tick(&game->replica, pending->welcome.tick);
        connection_adopt(&player->connection, pending, &game->replica.level->hash);
        player->inputs.flowing = player->in_control = false;
        drop_pending(player);
        log_event(client->desc.log, "handshake", "{ss}", "message", message_name(MESSAGE_JOIN));
    }
}

void session_keep_in_touch(Client *client) {
    Game *game = client->game;
    if (!game) return;
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        connection_ping(&player->connection, game->replica.newest_tick, client->now_us);
    recovery_ask(&game->recovery, &game->replica, &client->players->connection, client->now_us);
}

uint16_t session_seat(const Client *client, const LocalPlayer *player) {
    const World *world = client->game ? client->game->replica.world : NULL;
    const Pulse *pulse = &player->connection.pulse;
    if (!world || pulse->seat >= world->players_max) return NO_SEAT;
    const Player *holder = &world->players[pulse->seat];
    return holder->present && holder->serial == pulse->serial ? pulse->seat : NO_SEAT;
}
