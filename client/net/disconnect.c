#include "client/net/disconnect.h"

#include "client/net/joined_game.h"
#include "client/net/reconnect.h"

#define DISCONNECT_TIMEOUT_US SECOND_US

// A Quit on a link that has gone quiet may reach nobody, so it is said again on a fresh one.
void disconnect_begin(Client *client) {
    const int64_t now_us = clock_now_us(client->desc.clock);
    for (LocalPlayer *player = client->players; client->game && player < players_end(client);
         player++) {
        const bool unsure =
            player->had_control && !destination_is_local(&client->destination) &&
            connection_is_quiet(&player->connection, client->game->replica.newest_tick, now_us);
        joined_game_quit_player(player);
        if (unsure) reconnect_player(client, player);
    }
    client->disconnect_until_us = now_us + DISCONNECT_TIMEOUT_US;
    joined_game_end(client);
    client->left = true;
}

bool disconnect_tick(Client *client) {
    bool waiting = false;
    for (LocalPlayer *player = client->players; !client->game && player < players_end(client);
         player++) {
        PendingLevel *pending = player->pending;
        if (!pending) continue;
        if (pending->welcomed || pending->state == PENDING_FAILED ||
            client->now_us > client->disconnect_until_us) {
            joined_game_quit_player(player);
            continue;
        }
        pending_level_tick(pending, client->now_us, client->elapsed_us);
        waiting = true;
    }
    return waiting;
}
