#include "client/loading/loading.h"

#include "client/net/joined_game.h"
#include "client/world/play.h"

// Each may overrun by one slice of a millisecond, so together they keep to 5 ms a pass.
#define LOADING_US (2 * MILLISECOND_US)
#define STREAMING_US MILLISECOND_US
#define BLOCKED_US (30 * MILLISECOND_US) // A pass, while the game waits for loading.

static DownloadPass pass_for(const Client *client, Session *session, int64_t rtt_us,
                             int64_t until_us) {
    const ClientDesc *desc = &client->desc;
    return (DownloadPass){.session = session,
                          .cache_folder = &desc->cache_folder,
                          .log = desc->log,
                          .rtt_us = rtt_us,
                          .now_us = client->now_us,
                          .clock = desc->clock,
                          .until_us = until_us,
                          .playing = play_is_live(client),
                          .cache_mb = desc->settings->client.cache_mb};
}

static void load_for(Client *client, PendingLevel *pending, int64_t until_us) {
    if (!pending) return;
    const DownloadPass pass = pass_for(client, &pending->session, pending->rtt_us, until_us);
    pending_level_load(pending, &pass);
}

static void load(Client *client, int64_t budget_us) {
    const int64_t until_us = clock_now_us(client->desc.clock) + budget_us;
    if (client->travel) load_for(client, client->travel->pending, until_us);
    for (uint16_t i = 0; i < client->player_count; i++)
        load_for(client, client->players[i].pending, until_us);
    JoinedGame *game = client->game;
    if (!game) return;
    Connection *connection = &client->players->connection;
    const DownloadPass pass =
        pass_for(client, &connection->session, connection_rtt_us(connection), until_us);
    Error error;
    if (!upcoming_load(&game->upcoming, &game->replica, &pass, &error))
        joined_game_fail(client, error.text);
}

void loading_tick(Client *client) { load(client, LOADING_US); }

void loading_request_flush(Client *client) { client->flushing = true; }

void loading_follow_server(Client *client) {
    JoinedGame *game = client->game;
    if (!game) return;
    const MapNews *news = &client->players->connection.pong.maps;
    if (!client->players->connection.answered) return;
    upcoming_follow(&game->upcoming, &game->replica, news->next_epoch);
    if (news->flush_serial != game->flushed_serial) loading_request_flush(client);
}

static bool stream(const Client *client, int64_t budget_us) {
    Platform *platform = client->desc.platform;
    const Replica *replica = &client->game->replica;
    Clock *clock = client->desc.clock;
    return !platform->stream || platform->stream(platform, replica->level, replica->next_level,
                                                 clock, clock_now_us(clock) + budget_us);
}

bool loading_is_busy(const Client *client) {
    const PendingLevel *pending =
        client->travel ? client->travel->pending : client->players->pending;
    return (client->game && client->game->upcoming.epoch != 0) ||
           (pending && pending->state == PENDING_LOADING);
}

void loading_block(Client *client) {
    if (!client->flushing) return;
    load(client, BLOCKED_US);
    JoinedGame *game = client->game;
    // The view learns what it needs by drawing, so the map must have been seen once.
    const bool seen =
        !game || (game->drawn_epoch == game->replica.server_epoch && stream(client, BLOCKED_US));
    if (loading_is_busy(client) || !seen) return;
    client->flushing = false;
    if (game) game->flushed_serial = client->players->connection.pong.maps.flush_serial;
}

void loading_stream(Client *client) {
    JoinedGame *game = client->game;
    if (!game) return;
    const bool filled = stream(client, game->precaching ? LOADING_US : STREAMING_US);
    if (filled && game->drawn_epoch == game->replica.epoch) game->precaching = false;
}

void loading_finish_for_commit(Client *client) {
    if (client->game && client->game->replica.awaited.kind == SWAP_COMMIT) load(client, BLOCKED_US);
}

void loading_report_ready(Client *client) {
    const JoinedGame *game = client->game;
    for (uint16_t i = 0; game && i < client->player_count; i++) {
        Readiness *readiness = &client->players[i].connection.readiness;
        readiness->ready_epoch = MAX(game->replica.epoch, game->replica.next_epoch);
        readiness->flush_serial = game->flushed_serial;
        if (game->replica.world) readiness->stepped_tick = (uint16_t)game->replica.world->tick;
    }
}

const Download *loading_download(const Client *client) {
    if (client->game) return &client->game->upcoming.download;
    const PendingLevel *pending = client->travel ? client->travel->pending : NULL;
    return pending ? &pending->map.download : NULL;
}
