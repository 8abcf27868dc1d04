#include "client/net/joined_game.h"

#include "shared/base/text.h"

void joined_game_drop_pending(LocalPlayer *player) {
    pending_level_destroy(player->pending);
    player->pending = NULL;
    player->pending_forced = false;
}

static void drop_connection(LocalPlayer *player) {
    session_close(&player->connection.session);
    player->connection = (Connection){.pong.seat = NO_SEAT};
    player->inputs.flowing = player->in_control = player->had_control = false;
}

void joined_game_end(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        drop_connection(player);
    JoinedGame *game = client->game;
    if (!game) return;
    chat_report_unsent(&game->chat, client->desc.log);
    if (game->replica.world) client->left_at_tick = game->replica.world->tick;
    bots_destroy(game->bots);
    prediction_destroy(game->prediction);
    recovery_cancel(&game->recovery);
    map_fetch_destroy(&game->upcoming);
    replica_destroy(&game->replica);
    memory_free(game);
    client->game = NULL;
    client->events.count = 0;
    client->sound_due = false; // The scene that was drawn points into the game.
}

void joined_game_begin(Client *client, PendingLevel *pending) {
    joined_game_end(client);
    JoinedGame *game = client->game = NEW(JoinedGame, 1);
    replica_init(&game->replica, &client->desc, pending->level, &pending->welcome);
    replica_note_tick(&game->replica, pending->welcome.tick);
    pending->level = NULL;
    game->catch_up = catch_up_create();
    game->precaching = true;
    client->left = client->failed = false;
}

void joined_game_quit_player(LocalPlayer *player) {
    Message quit = {.kind = MESSAGE_QUIT};
    session_send_last(&player->connection.session, &quit);
    if (player->pending && player->pending->welcomed)
        session_send_last(&player->pending->session, &quit);
    joined_game_drop_pending(player);
    drop_connection(player);
    player->join = (Join){0};
    player->refused = false;
}

void joined_game_quit(Client *client) {
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        joined_game_quit_player(player);
    joined_game_end(client);
    client->left = true;
}

void joined_game_report_failure(Client *client, const char *what, const Destination *server,
                                const char *reason) {
    error_format(&client->reason, "%s %s: %s", what, server->name, reason);
    text_make_plain(client->reason.text);
    client->refusal = REFUSE_NONE;
    log_event(client->desc.log, "failed", "{ss}", "reason", client->reason.text);
    log_warning(client->desc.log, "%s", client->reason.text);
}

// The first player sends no Quit: whatever went wrong, they may want their seat back.
void joined_game_give_up(Client *client) {
    joined_game_drop_pending(client->players);
    for (LocalPlayer *player = client->players + 1; player < players_end(client); player++)
        joined_game_quit_player(player);
    joined_game_end(client);
    if (client->travel) return; // That may yet succeed.
    client->left = client->failed = true;
    if (client->desc.settings->client.headless) client->running = false;
}

void joined_game_fail_player(Client *client, LocalPlayer *player, const char *reason) {
    joined_game_report_failure(
        client, player->had_control ? "Lost the connection to" : "Connection failed with",
        &client->destination, reason);
    if (player == client->players) {
        joined_game_give_up(client);
        return;
    }
    joined_game_drop_pending(player);
    drop_connection(player);
    player->refused = true;
}

void joined_game_fail(Client *client, const char *reason) {
    joined_game_fail_player(client, client->players, reason);
}

uint16_t joined_game_seat(const Client *client, const LocalPlayer *player) {
    const World *world = client->game ? client->game->replica.world : NULL;
    const Pong *pong = &player->connection.pong;
    if (!world || pong->seat >= world->players_max) return NO_SEAT;
    const Player *holder = &world->players[pong->seat];
    return holder->present && holder->serial == pong->serial ? pong->seat : NO_SEAT;
}
