#include "client/net/disconnect.h"

#include "client/net/reconnect.h"

#define DISCONNECT_TIMEOUT_US SECOND_US

// A Quit on a link that has gone quiet may be lost, so it is sent again on a fresh connection.
void disconnect_begin(LocalPlayers *players, uint64_t run_id, uint32_t newest_tick) {
    const int64_t now_us = clock_now_us(players->desc->clock);
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        const bool unsure = player->had_control && !destination_is_local(players->destination) &&
                            connection_is_quiet(&player->connection, newest_tick, now_us);
        local_player_quit(player);
        if (unsure) reconnect_start(players, player, &(ReconnectPass){.run_id = run_id});
    }
    players->disconnect_until_us = now_us + DISCONNECT_TIMEOUT_US;
}

bool disconnect_tick(LocalPlayers *players, int64_t now_us, int64_t elapsed_us) {
    bool waiting = false;
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++) {
        PendingLevel *pending = player->pending;
        if (!pending) continue;
        if (pending->welcomed || pending->state == PENDING_FAILED ||
            now_us > players->disconnect_until_us) {
            local_player_quit(player);
            continue;
        }
        pending_level_tick(pending, now_us, elapsed_us);
        waiting = true;
    }
    return waiting;
}
