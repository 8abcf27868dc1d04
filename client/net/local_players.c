#include "client/net/local_players.h"

#include "shared/base/text.h"

enum { PRESSES_WAITING_MAX = 7 };

void local_players_init(LocalPlayers *players, const ClientDesc *desc, Destination *destination,
                        SecretCache *secrets) {
    const uint16_t capacity = client_link_count(desc) / LINKS_PER_PLAYER;
    *players = (LocalPlayers){.desc = desc,
                              .destination = destination,
                              .secrets = secrets,
                              .items = NEW(LocalPlayer, capacity),
                              .count = desc->player_count,
                              .viewport_count = 1};
    for (uint16_t i = 0; i < capacity; i++) {
        LocalPlayer *player = &players->items[i];
        player->login_identity.identity = i < players->count ? &desc->identities[i] : NULL;
        player->login_identity.first_slot = (uint16_t)(i * LINKS_PER_PLAYER);
        player->connection.pong.seat = NO_SEAT;
        login_identity_set_name(&player->login_identity, desc->settings->client.name, i,
                                players->count);
    }
}

void local_players_destroy(LocalPlayers *players) {
    identities_release(&players->second_identity);
    memory_free(players->items);
}

void local_players_name_others(LocalPlayers *players) {
    for (uint16_t i = 1; i < players->count; i++)
        login_identity_set_name(&players->items[i].login_identity,
                                players->desc->settings->client.name, i, players->count);
}

uint16_t local_player_seat(const LocalPlayer *player, const World *world) {
    const Pong *pong = &player->connection.pong;
    if (!world || pong->seat >= world->players_max) return NO_SEAT;
    const Player *holder = &world->players[pong->seat];
    return holder->present && holder->serial == pong->serial ? pong->seat : NO_SEAT;
}

void local_players_take_input(LocalPlayers *players, const PlatformInput *input, bool stale) {
    if (players->desc->settings->client.bot) return;
    const PlayerInput polled[VIEWPORTS_MAX] = {input->first, input->second};
    for (uint8_t i = 0; i < players->viewport_count; i++) {
        LocalPlayer *player = &players->items[i];
        if (stale) player->input.presses = (Input){0};
        player->input.held = polled[i].held;
        uint8_t *counts = player->input.presses.bytes;
        for (size_t at = 0; at < INPUT_SIZE_MAX; at++)
            counts[at] =
                (uint8_t)MIN(counts[at] + polled[i].presses.bytes[at], PRESSES_WAITING_MAX);
    }
}

void local_players_note_stall(LocalPlayers *players, int64_t ended_us) {
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++)
        player->connection.stall_ended_us = ended_us;
}

// Ending connections

void local_player_drop_pending(LocalPlayer *player) {
    pending_level_destroy(player->pending);
    player->pending = NULL;
    player->pending_forced = false;
}

static void close_connection(LocalPlayer *player) {
    session_close(&player->connection.session);
    player->connection = (Connection){.pong.seat = NO_SEAT};
    player->inputs.sending = player->in_control = player->had_control = false;
}

void local_player_drop_out(LocalPlayer *player, const char *reason) {
    player->dropout = player->had_control ? DROPOUT_LOST_CONNECTION : DROPOUT_NEVER_JOINED;
    error_format(&player->dropout_reason, "%s", reason);
    text_make_plain(player->dropout_reason.text);
    local_player_drop_pending(player);
    close_connection(player);
}

void local_player_quit(LocalPlayer *player) {
    Message quit = {.kind = MESSAGE_QUIT};
    session_send_last(&player->connection.session, &quit);
    if (player->pending && player->pending->welcomed)
        session_send_last(&player->pending->session, &quit);
    local_player_drop_pending(player);
    close_connection(player);
    player->join = (Join){0};
    player->dropout = DROPOUT_NONE;
}

void local_players_quit(LocalPlayers *players, uint16_t first) {
    for (uint16_t i = first; i < players->count; i++)
        local_player_quit(&players->items[i]);
}

void local_players_close(LocalPlayers *players) {
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++)
        close_connection(player);
}

// Waiting for a seat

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

// The newest Pong is out of date while a change between playing and spectating is unanswered.
static WaitReason current_wait(const Connection *connection) {
    const bool known = connection->answered && !connection_spectate_is_unanswered(connection);
    return known ? connection->pong.wait : WAIT_NONE;
}

void local_players_announce_waits(LocalPlayers *players, Notice *notice) {
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        const WaitReason wait = current_wait(&player->connection);
        if (wait == player->connection.announced_wait) continue;
        player->connection.announced_wait = wait;
        if (wait == WAIT_NONE) continue;
        const char *name = player->login_identity.name;
        log_event(players->desc->log, "waiting", "{ssss}", "name", name, "reason",
                  WAITS[wait].name);
        log_line(players->desc->log, "%s: %s", name, WAITS[wait].text);
        notice_hide(notice); // The reason for the wait is shown in the same place.
    }
}

const char *local_players_wait_text(const LocalPlayers *players) {
    WaitReason wait = WAIT_NONE;
    for (uint8_t i = 0; i < players->viewport_count && wait == WAIT_NONE; i++)
        wait = current_wait(&players->items[i].connection);
    return WAITS[wait].text;
}

// Split screen

bool local_players_split_screen(LocalPlayers *players, Notice *notice, int64_t now_us,
                                Error *error) {
    const ClientDesc *desc = players->desc;
    if (players->count > players->viewport_count)
        return FAIL(error, "this client's other players have no screen to split");
    if (!local_players_clean_up_viewports(players, notice, now_us))
        return FAIL(error, "the last player has left");
    if (local_players_are_split(players)) return FAIL(error, "two are playing already");

    // Taken only now, so that a client which never splits leaves the file to other clients.
    if (players->second_identity.count == 0) {
        IdentityUser user = identity_user(desc->settings->client.name, desc->url);
        user.first_player = 1;
        players->second_identity = identities_take(&desc->data_folder, &user, 1, desc->log);
    }
    players->count = players->viewport_count = VIEWPORTS_MAX;
    LoginIdentity *login_identity = &players->items[1].login_identity;
    login_identity->identity = players->second_identity.items;
    login_identity_set_name(login_identity, players->items->login_identity.name, 1, VIEWPORTS_MAX);
    log_event(desc->log, "viewports", "{si}", "count", VIEWPORTS_MAX);
    notice_announce(notice, now_us, "%s joins the game.", login_identity->name);
    return true;
}

void local_players_close_viewport(LocalPlayers *players) {
    LocalPlayer *newest = &players->items[players->viewport_count - 1];
    (newest->closed ? players->items : newest)->closed = true;
}

bool local_players_clean_up_viewports(LocalPlayers *players, Notice *notice, int64_t now_us) {
    LocalPlayer *second = &players->items[1];
    identities_note_name(&players->second_identity, players->desc->settings->client.name);
    if (local_players_are_split(players) && (second->closed || second->dropout != DROPOUT_NONE)) {
        if (second->dropout != DROPOUT_NONE)
            notice_announce(notice, now_us, "%s is out. %s", second->login_identity.name,
                            second->dropout_reason.text);
        else
            notice_announce(notice, now_us, "%s has left.", second->login_identity.name);
        local_player_quit(second);
        second->closed = false;
        players->count = players->viewport_count = 1;
        log_event(players->desc->log, "viewports", "{si}", "count", 1);
    }
    return !players->items->closed;
}
