#include "client/net/reconnect.h"

#include <string.h>

#define RETURN_TIMEOUT_US (35 * MINUTE_US) // As long as a server keeps a seat by default.
// How long to wait for a server that has said that it may restart. A person can choose to leave
// sooner, but a headless client cannot, so it waits less.
#define RESTART_TIMEOUT_US (2 * MINUTE_US)
#define HEADLESS_RESTART_TIMEOUT_US (10 * SECOND_US)
// After an outage this long ENet may be about to time the old link out, even if it works again.
#define OUTAGE_US (3 * SECOND_US)
#define NEWCOMER_TIMEOUT_US (5 * SECOND_US)
#define LOOK_UP_AFTER_US (500 * MILLISECOND_US) // A server that is still there answers sooner.
#define LOOK_UP_INTERVAL_US (2 * SECOND_US)

enum { JOINING_AT_ONCE_MAX = 16 }; // Each handshake costs both ends a signature.

static int64_t restart_timeout_us(const LocalPlayers *players) {
    return players->desc->settings->client.headless ? HEADLESS_RESTART_TIMEOUT_US
                                                    : RESTART_TIMEOUT_US;
}

// It closes every player's link, since the server's message may have reached only one.
void reconnect_await_restart(LocalPlayers *players) {
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        local_player_drop_pending(player);
        session_close(&player->connection.session);
    }
    players->items->pending_forced = true;
    const double wait_s = seconds_from_us(restart_timeout_us(players));
    log_line(players->desc->log, "%s has shut down. Waiting %.0f s for it to come back.",
             players->destination->name, wait_s);
    log_event(players->desc->log, "shutdown", "{sf}", "wait_seconds", wait_s);
}

static int64_t timeout_us(const LocalPlayers *players, const ReconnectPass *pass) {
    if (pass->awaiting_restart) return restart_timeout_us(players);
    return pass->newcomer ? NEWCOMER_TIMEOUT_US : RETURN_TIMEOUT_US;
}

void reconnect_start(LocalPlayers *players, LocalPlayer *player, const ReconnectPass *pass) {
    player->pending =
        pending_level_create(&(PendingDesc){.client = players->desc,
                                            .destination = players->destination,
                                            .login_identity = &player->login_identity,
                                            .secrets = players->secrets,
                                            .kept_link = player->connection.session.link,
                                            .in_game = true,
                                            .returning = player->had_control,
                                            .run_id = pass->run_id,
                                            .timeout_us = timeout_us(players, pass)});
}

void reconnect_all(LocalPlayers *players) {
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        player->dropout = DROPOUT_NONE;
        player->pending_forced = true;
    }
}

// A server takes a player's name from the login, so a change of client.name needs a new login.
static void follow_name(LocalPlayers *players) {
    const ClientDesc *desc = players->desc;
    LoginIdentity *first = &players->items->login_identity, renamed = *first;
    login_identity_set_name(&renamed, desc->settings->client.name, 0, desc->player_count);
    if (strcmp(renamed.name, first->name) == 0) return;
    *first = renamed;
    local_players_name_others(players);
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        local_player_drop_pending(player);
        player->pending_forced = true;
    }
}

// After a restart the first player alone looks for the new game. The others' handshakes would be
// thrown away, and their links would count against the server's limit for this address.
static bool needs_connection(const LocalPlayer *player, bool first, const ReconnectPass *pass) {
    if (player->dropout != DROPOUT_NONE || (pass->awaiting_restart && !first)) return false;
    return player->pending_forced ||
           connection_in_doubt(&player->connection, pass->newest_tick, pass->now_us);
}

// A home server's address may have changed, and its name then leads to the new one.
static void look_up_again(LocalPlayers *players, int64_t now_us) {
    Locator *locator = players->desc->locator;
    Destination *server = players->destination;
    if (now_us < players->look_up_us || !locator->look_up_again || destination_is_local(server))
        return;
    if (locator->look_up_again(locator, &server->url, &server->addresses) != LOCATE_RUNNING)
        players->look_up_us = now_us + LOOK_UP_INTERVAL_US;
}

LocalPlayer *reconnect_tick(LocalPlayers *players, const ReconnectPass *pass) {
    follow_name(players);
    unsigned joining = 0;
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        const bool first = player == players->items;
        if (!needs_connection(player, first, pass)) {
            local_player_drop_pending(player);
            continue;
        }
        if (!player->pending && joining < JOINING_AT_ONCE_MAX)
            reconnect_start(players, player, pass);
        PendingLevel *pending = player->pending;
        if (!pending) continue;
        joining++;
        pending_level_tick(pending, pass->now_us, pass->elapsed_us);
        if (pending->no_progress_us > LOOK_UP_AFTER_US) look_up_again(players, pass->now_us);
        if (pending->no_progress_us > OUTAGE_US && !player->pending_forced) {
            player->pending_forced = true;
            if (first)
                log_line(players->desc->log, "No word from %s. Reconnecting.",
                         players->destination->name);
        }
        if (pending->state != PENDING_FAILED) continue;
        if (pass->awaiting_restart && pending->furthest == PENDING_DIALING)
            error_format(&pending->error, "the server has shut down, and has not come back");
        return player;
    }
    return NULL;
}

void reconnect_adopt(LocalPlayer *player) {
    connection_adopt(&player->connection, player->pending, &player->join);
    player->join = (Join){0};
    player->inputs.sending = player->in_control = false;
    local_player_drop_pending(player);
}
