#include "client/lifecycle.h"

#include <jansson.h>
#include <string.h>

#include "client/net/disconnect.h"
#include "client/net/reconnect.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "shared/log/world_report.h"

// Frees the game. It sends no Quit, so the server keeps the seats.
static void end_game(Client *client) {
    client_close_viewer(client);
    local_players_close(&client->players);
    if (client_world(client)) client->left_at_tick = client_world(client)->tick;
    timeline_end(client->stats->timeline);
    joined_game_destroy(client->game);
    client->game = NULL;
    client->sound_due = false; // The scene that was drawn points into the game.
}

static void begin_game(Client *client, PendingLevel *pending) {
    end_game(client);
    client->game = joined_game_create(&client->desc, pending->level, &pending->welcome);
    client->game->replica.trace = &client->stats->trace;
    client->game->replica.recorder = &client->recorder;
    pending->level = NULL;
    client->state = CLIENT_JOINING;
}

void lifecycle_quit_game(Client *client) {
    local_players_quit(&client->players, 0);
    end_game(client);
}

void lifecycle_note_play(Client *client) {
    const LocalPlayer *first = client->players.items;
    const bool spectating = first->inputs.sending && first->connection.pong.seat == NO_SEAT;
    if (client->state != CLIENT_JOINING || !(first->in_control || spectating)) return;
    client->state = CLIENT_ACTIVE;
    client->joined_us = MIN(client->joined_us, client->timing.now_us);
}

// Failure

static Failure failure_of(RefuseReason refusal, bool was_playing) {
    if (refusal == REFUSE_KICKED) return FAILURE_KICKED;
    if (refusal == REFUSE_BANNED) return FAILURE_BANNED;
    if (!was_playing) return FAILURE_TO_CONNECT;
    return refusal == REFUSE_SHUTDOWN ? FAILURE_SHUTDOWN : FAILURE_LOST;
}

static void log_failure(const Client *client) {
    log_event(client->desc.log, "failed", "{ss}", "reason", client->reason.text);
    log_warning(client->desc.log, "%s", client->reason.text);
}

static void report_failure(Client *client, bool was_playing, const Destination *server,
                           RefuseReason refusal, const char *reason) {
    static const char *const words[FAILURE_COUNT] = {[FAILURE_TO_CONNECT] =
                                                         "Connection failed with",
                                                     [FAILURE_LOST] = "Lost the connection to",
                                                     [FAILURE_SHUTDOWN] = "Disconnected from",
                                                     [FAILURE_KICKED] = "Kicked from",
                                                     [FAILURE_BANNED] = "Banned from"};
    client->refusal = refusal;
    client->failure = failure_of(refusal, was_playing);
    if (server->key_changed) {
        client->new_key_server = *server;
        client->key_change_count++;
    }
    error_format(&client->reason, "%s %s: %s", words[client->failure], server->name, reason);
    text_make_plain(client->reason.text);
    log_failure(client);
}

// The first player sends no Quit, so that the server keeps their seat for a return.
static void give_up(Client *client) {
    local_player_drop_pending(client->players.items);
    local_players_quit(&client->players, 1);
    end_game(client);
    client->state = client->travel ? CLIENT_CONNECTING : CLIENT_FAILED;
    if (client->state == CLIENT_FAILED && client->desc.settings->client.headless)
        client->loop = MAX(client->loop, LOOP_STOPPED);
}

void lifecycle_fail_player(Client *client, LocalPlayer *player, RefuseReason refusal,
                           const char *reason) {
    LocalPlayers *players = &client->players;
    if (client->game && refusal == REFUSE_RESTART) {
        client->state = CLIENT_AWAITING_RESTART;
        reconnect_await_restart(players);
        return;
    }
    // A player with no viewport that fails to join is reported by the code that added it.
    const bool reported = player->had_control || player < players->items + players->viewport_count;
    if (reported)
        report_failure(client, player->had_control, &client->destination, refusal, reason);
    if (player == players->items)
        give_up(client);
    else
        local_player_drop_out(player, reported ? client->reason.text : reason);
}

void lifecycle_fail(Client *client, const char *reason) {
    lifecycle_fail_player(client, client->players.items, REFUSE_NONE, reason);
}

// Client travel

static void end_travel(Client *client, bool arrived) {
    client_travel_destroy(client->travel, arrived);
    client->travel = NULL;
}

void lifecycle_cancel_travel(Client *client) { end_travel(client, false); }

void lifecycle_open(Client *client, const Url *url) {
    Destination destination = destination_of(url);
    passwords_recall(&client->passwords, &destination);
    lifecycle_cancel_travel(client);
    recents_stop_asking(&client->recents);
    lan_search_stop(&client->lan);
    if (!client->game) {
        lifecycle_quit_game(client); // A disconnect in progress still uses the old destination.
        client->destination = destination;
        client->state = CLIENT_CONNECTING;
    }
    client->travel = client_travel_create(&client->players, &destination);
}

bool lifecycle_browse(Client *client, const char *text, TravelKind kind, Error *error) {
    // Only what was typed is checked: an inherited option may be meant for a later game.
    Url url, typed;
    if (!url_browse(&client->destination.url, text, &kind, &url, error) ||
        !url_browse(&(Url){0}, text, &kind, &typed, error) ||
        !url_check_use(&typed, url_use_by_client(&url), error) ||
        !passwords_offer_file(&client->passwords, client->desc.settings, &url, error))
        return false;
    lifecycle_open(client, &url);
    return true;
}

bool lifecycle_open_with_password(Client *client, const char *text, const char *password,
                                  Error *error) {
    Url url = client->destination.url;
    if ((*text != '\0' && !url_parse(text, &url, error)) ||
        !url_set_option(&url, "password", password, error))
        return false;
    lifecycle_open(client, &url);
    return true;
}

bool lifecycle_accept_key(Client *client, const KeyText *key, Error *error) {
    Destination *server = &client->new_key_server;
    if (!server->key_changed || strcmp(key->text, public_key_text(&server->new_key).text) != 0)
        return FAIL(error, "That key is no longer the one in question.");
    if (!destination_accept_new_key(server, &client->desc.data_folder, client->desc.log, error))
        return false;
    server->key_changed = false;
    lifecycle_open(client, &server->url);
    return true;
}

static void announce_hosting(Client *client) {
    const Destination *server = &client->destination;
    Locator *locator = client->desc.locator;
    AddressList *list = &client->hosted_addresses;
    *list = locator->hosted_addresses ? locator->hosted_addresses(locator) : (AddressList){0};
    json_t *addresses = json_array();
    for (Address *address = list->items; address < list->items + list->count; address++) {
        address->port = server->address.port;
        json_array_append_new(addresses, json_string(address_text(*address).text));
    }
    const Path first = path_format(" Friends join at %s", address_text(list->items[0]).text);
    notice_announce(&client->notice, client->timing.now_us,
                    "Hosting on UDP port %u, with %s password.%s", server->address.port,
                    url_option(&server->url, "password") ? "a" : "no",
                    list->count > 0 ? first.text : "");
    for (uint8_t i = 1; i < list->count; i++)
        log_line(client->desc.log, "  or at %s", address_text(list->items[i]).text);
    log_event(client->desc.log, "hosting", "{siso}", "port", server->address.port, "addresses",
              addresses);
}

static void arrive(Client *client) {
    ClientTravel *travel = client->travel;
    if (client_world(client)) report_game_ending(client->desc.log, client_world(client));
    lifecycle_quit_game(client);
    begin_game(client, travel->pending);
    client_travel_hand_over(travel);
    client->destination = travel->destination;
    end_travel(client, true);
    passwords_remember(&client->passwords, &client->destination);
    recents_note_arrival(&client->recents, &client->destination);
    if (client_is_hosting(client)) announce_hosting(client);
}

// The travel has led to the game that the client is already in. If the old link is in doubt, the
// client reconnects at the address that the travel found.
static void stay(Client *client) {
    const Destination *found = &client->travel->destination;
    const int64_t now_us = client->timing.now_us;
    if (connection_in_doubt(&client->players.items->connection, client->game->replica.newest_tick,
                            now_us)) {
        client->destination.address = found->address;
        reconnect_all(&client->players);
        notice_announce(&client->notice, now_us, "Found this game at %s. Reconnecting.",
                        address_text(found->address).text);
    } else {
        notice_announce(&client->notice, now_us, "You are already playing on %s.", found->name);
    }
    end_travel(client, false);
}

void lifecycle_follow_travel(Client *client) {
    const ClientTravel *travel = client->travel;
    if (!travel) return;
    if (travel->state == CLIENT_TRAVEL_ARRIVED) {
        arrive(client);
    } else if (travel->state == CLIENT_TRAVEL_ALREADY_THERE) {
        stay(client);
    } else if (travel->state == CLIENT_TRAVEL_FAILED) {
        report_failure(client, false, &travel->destination, travel->refusal, travel->error.text);
        end_travel(client, false);
        if (client->game)
            notice_show(&client->notice, client->timing.now_us, client->reason.text);
        else
            give_up(client);
    }
}

// Reconnection

// A local server that is only stalled is waited for like any other. One whose process has ended
// cannot come back by itself.
static bool local_server_has_ended(const Client *client) {
    Locator *locator = client->desc.locator;
    return client->players.items->pending && locator->server_has_ended &&
           locator->server_has_ended(locator);
}

void lifecycle_reconnect(Client *client) {
    const JoinedGame *game = client->game;
    LocalPlayers *players = &client->players;
    if (!game) return;
    if (map_change_needs_handshake(&game->maps) && !players->items->pending_forced)
        reconnect_all(players);
    if (local_server_has_ended(client)) {
        lifecycle_fail(client,
                       client_is_hosting(client)
                           ? "its server has stopped. Host the map again to resume the match"
                           : "its server has stopped");
        return;
    }
    const WatchdogPass watch = {&players->items->connection, client->timing.now_us,
                                client->timing.elapsed_us};
    if (!joined_game_watch_transfers(client->game, &watch)) {
        lifecycle_fail(client, NARROW_PATH_REASON);
        return;
    }
    const ReconnectPass pass = {.run_id = game->replica.run_id,
                                .newest_tick = game->replica.newest_tick,
                                .awaiting_restart = client->state == CLIENT_AWAITING_RESTART,
                                .newcomer = client->joined_us == NEVER_US,
                                .now_us = client->timing.now_us,
                                .elapsed_us = client->timing.elapsed_us};
    LocalPlayer *failed = reconnect_tick(players, &pass);
    if (failed)
        lifecycle_fail_player(client, failed, failed->pending->refusal,
                              failed->pending->error.text);
}

void lifecycle_adopt_reconnections(Client *client) {
    LocalPlayers *players = &client->players;
    if (!client->game) return;
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        PendingLevel *pending = player->pending;
        if (!pending || pending->state != PENDING_READY) continue;
        // Tick inputs from another run of the server do not apply to this world, so the game starts
        // afresh.
        if (pending->welcome.run_id != client->game->replica.run_id) {
            for (LocalPlayer *other = players->items; other < local_players_end(players); other++)
                if (other != player) local_player_drop_pending(other);
            begin_game(client, pending);
        }
        joined_game_take_welcome(client->game, &pending->welcome, player == players->items);
        reconnect_adopt(player);
        if (player == players->items) timeline_mark(client->stats->timeline, MARK_RECONNECTION);
    }
}

// Replays

void lifecycle_open_replay(Client *client, Recording *recording) {
    client_close_viewer(client);
    client->viewer = viewer_create(recording);
    client->state = CLIENT_DISCONNECTED;
}

void lifecycle_fail_replay(Client *client, const Error *error) {
    client_close_viewer(client);
    error_format(&client->reason, "The replay has stopped: %s", error->text);
    log_failure(client);
    notice_show(&client->notice, client->timing.now_us, client->reason.text);
    if (client->game || !client->desc.settings->client.headless) return;
    client->state = CLIENT_FAILED;
    client->loop = LOOP_STOPPED;
}

// Leaving

static void disconnect(Client *client) {
    const JoinedGame *game = client->game;
    if (game) disconnect_begin(&client->players, game->replica.run_id, game->replica.newest_tick);
    end_game(client);
}

void lifecycle_leave(Client *client, const char *words) {
    lifecycle_cancel_travel(client);
    recents_stop_asking(&client->recents);
    disconnect(client);
    client->desc.locator->settle(client->desc.locator, true); // Ends a local game's server.
    client->state = CLIENT_DISCONNECTED;
    notice_show(&client->notice, client->timing.now_us, "");
    error_format(&client->reason, "%s %s.", words, client->destination.name);
    log_line(client->desc.log, "%s", client->reason.text);
}

// Why a headless client that ends now has failed, or NULL if it has not.
static const char *unfinished_join(const Client *client) {
    if (client->state == CLIENT_CONNECTING && !client_travel_is_answered(client->travel))
        return "no answer";
    // A machine that is too slow to catch up is in the game, but never finishes joining.
    const bool joining = client->state == CLIENT_CONNECTING ||
                         (client->state == CLIENT_JOINING && !client->game->catch_up.too_slow);
    return joining && client->joined_us == NEVER_US ? "the client stopped before it had joined"
                                                    : NULL;
}

void lifecycle_begin_exit(Client *client) {
    if (client->loop == LOOP_WINDING_DOWN) return;
    client->loop = LOOP_WINDING_DOWN;
    const char *failure = client->desc.settings->client.headless ? unfinished_join(client) : NULL;
    lifecycle_cancel_travel(client);
    recents_stop_asking(&client->recents);
    if (failure) {
        report_failure(client, false, &client->destination, REFUSE_NONE, failure);
        client->state = CLIENT_FAILED;
    }
    const World *world = client_shown_world(client);
    log_event(client->desc.log, "exit", "{sIsf}", "tick",
              (json_int_t)(world ? world->tick : client->left_at_tick), "worst_frame_ms",
              (double)client->worst_frame_us / 1e3);
    disconnect(client);
    if (client->state != CLIENT_FAILED) client->state = CLIENT_DISCONNECTED;
}
