#include "client/net/reconnect.h"

#include <string.h>

#include "client/net/joined_game.h"

#define RETURN_PATIENCE_US (35 * MINUTE_US) // As long as a server keeps a seat by default.
// For a server that has said that it may restart. A person can leave sooner; a script cannot.
#define RESTART_PATIENCE_US (2 * MINUTE_US)
#define HEADLESS_RESTART_PATIENCE_US (10 * SECOND_US)
// After an outage this long ENet may be about to time the old link out, even if it works again.
#define OUTAGE_US (3 * SECOND_US)

enum { JOINING_AT_ONCE_MAX = 16 }; // Of --count's players: signatures are not free.

static int64_t patience_us(const Client *client) {
    if (!client->game->awaiting_restart) return RETURN_PATIENCE_US;
    return client->desc.settings->client.headless ? HEADLESS_RESTART_PATIENCE_US
                                                  : RESTART_PATIENCE_US;
}

// All players at once, since the word may have reached only one.
static void await_restart(Client *client) {
    client->game->awaiting_restart = true;
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        joined_game_drop_pending(player);
        session_close(&player->connection.session);
    }
    client->players->pending_forced = true;
    const double wait_s = seconds_from_us(patience_us(client));
    log_line(client->desc.log, "%s has shut down. Waiting %.0f s for it to come back.",
             client->destination.name, wait_s);
    log_event(client->desc.log, "shutdown", "{sf}", "wait_seconds", wait_s);
}

void reconnect_or_fail(Client *client, LocalPlayer *player, RefuseReason refusal,
                       const char *reason) {
    if (client->game && refusal == REFUSE_RESTART)
        await_restart(client);
    else if (client->desc.player_count > 1 && player != client->players && !player->had_control)
        joined_game_fail(client,
                         path_format("%s, one of --count %u, has no seat: %s",
                                     player->applicant.name, client->desc.player_count, reason)
                             .text);
    else
        joined_game_fail_player(client, player, reason);
    client->refusal = refusal;
}

void reconnect_player(Client *client, LocalPlayer *player) {
    player->pending =
        pending_level_create(&(PendingDesc){.client = &client->desc,
                                            .destination = &client->destination,
                                            .applicant = &player->applicant,
                                            .secrets = &client->secrets,
                                            .kept_link = player->connection.session.link,
                                            .in_game = true,
                                            .returning = player->had_control,
                                            .run_id = client->game->replica.run_id,
                                            .patience_us = patience_us(client)});
}

void reconnect_all(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        player->refused = false;
        player->pending_forced = true;
    }
}

// After a restart the first player alone finds the new game. The others' handshakes would be thrown
// away, and their links would stand in the way of their address's next ones.
static bool needs_connection(const Client *client, const LocalPlayer *player) {
    if (client->game->awaiting_restart && player != client->players) return false;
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
        reconnect_all(client);
}

void reconnect_name_other_players(Client *client) {
    for (uint16_t i = 1; i < client->player_count; i++)
        applicant_set_name(&client->players[i].applicant, client->desc.settings->client.name, i,
                           client->player_count);
}

// A server takes a player's name from the login, so a change of client.name needs a new login.
static void follow_name(Client *client) {
    Applicant *first = &client->players->applicant, renamed = *first;
    applicant_set_name(&renamed, client->desc.settings->client.name, 0, client->desc.player_count);
    if (strcmp(renamed.name, first->name) == 0) return;
    *first = renamed;
    reconnect_name_other_players(client);
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        joined_game_drop_pending(player);
        player->pending_forced = true;
    }
}

// A local server that is only stalled is waited for like any other. One whose process has ended
// cannot come back by itself.
static void fail_if_local_server_ended(Client *client) {
    Locator *locator = client->desc.locator;
    if (!client->players->pending || !locator->server_has_ended ||
        !locator->server_has_ended(locator))
        return;
    joined_game_fail(client, url_option(&client->destination.url, "listen")
                                 ? "its server has stopped. Host the map again to resume the match"
                                 : "its server has stopped");
}

// Whichever proves itself first, the old connection or the fresh one, is kept.
void reconnect_tick(Client *client) {
    if (!client->game) return;
    follow_server_travel(client);
    follow_name(client);
    fail_if_local_server_ended(client);
    unsigned joining = 0;
    for (LocalPlayer *player = client->players; client->game && player < players_end(client);
         player++) {
        if (!needs_connection(client, player)) {
            joined_game_drop_pending(player);
            continue;
        }
        if (!player->pending && joining < JOINING_AT_ONCE_MAX) reconnect_player(client, player);
        if (!player->pending) continue;
        joining++;
        pending_level_tick(player->pending, client->now_us, client->elapsed_us);
        if (player->pending->no_progress_us > OUTAGE_US && !player->pending_forced) {
            player->pending_forced = true;
            if (player == client->players)
                log_line(client->desc.log, "No word from %s. Reconnecting.",
                         client->destination.name);
        }
        const PendingLevel *pending = player->pending;
        if (pending->state != PENDING_FAILED) continue;
        const bool gone = client->game->awaiting_restart && pending->furthest == PENDING_DIALING;
        reconnect_or_fail(client, player, pending->refusal,
                          gone ? "the server has shut down, and has not come back"
                               : pending->error.text);
    }
}

void reconnect_adopt_ready(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++) {
        PendingLevel *pending = player->pending;
        if (!client->game || !pending || pending->state != PENDING_READY) continue;
        // Ticks of another run mean nothing to the world that we have, so the game starts afresh.
        if (pending->welcome.run_id != client->game->replica.run_id) {
            player->pending = NULL;
            for (LocalPlayer *other = client->players; other < players_end(client); other++)
                joined_game_drop_pending(other);
            joined_game_begin(client, player->pending = pending);
        }
        JoinedGame *game = client->game;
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
        joined_game_drop_pending(player);
    }
}
