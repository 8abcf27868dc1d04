#include "client/load_generator.h"

#include "shared/system/process.h"

#define PASS_US (2 * MILLISECOND_US)

enum {
    FILES_PER_PLAYER = 2, // A socket and a locked identity file.
    FILES_SPARE = 64, // For logs, the cache and the extra sockets of players who are connecting.
};

bool load_generator_check_file_limit(int32_t count, Error *error) {
    const int32_t needed = count * FILES_PER_PLAYER + FILES_SPARE;
    const uint64_t limit = process_open_files_max();
    if (count == 0 || limit >= (uint64_t)needed) return true;
    return FAIL(error,
                "--count %d needs %d open files, and the limit is %d: raise it with ulimit -n",
                count, needed, (int)limit);
}

static bool keep_bots_on(const void *context, const Settings *settings, const Setting *setting,
                         const char *value, Error *error) {
    (void)context, (void)settings;
    if (setting->offset != offsetof(Settings, client.bot)) return true;
    bool bot;
    return setting->parse(setting, value, &bot, error) &&
           (bot || FAIL(error, "the players of --count are always bots"));
}

void load_generator_describe(ClientDesc *desc) {
    desc->check_setting = keep_bots_on;
    desc->player_count = (uint16_t)desc->settings->client.count;
    desc->no_prediction = desc->player_count > 1;
    desc->no_recents = true;
}

typedef struct {
    int32_t joined, dropped;
    const LocalPlayer *last_dropped, *refused; // NULL if there is none.
} PlayerCounts;

static PlayerCounts count_players(const LocalPlayers *players) {
    const bool spectating = players->desc->settings->client.spectate;
    PlayerCounts counts = {0};
    for (const LocalPlayer *player = players->items; player < local_players_end(players);
         player++) {
        counts.joined += player->had_control || (spectating && player->connection.answered);
        if (player->dropout == DROPOUT_NONE) continue;
        counts.dropped++;
        counts.last_dropped = player;
        if (player->dropout == DROPOUT_NEVER_JOINED && !counts.refused) counts.refused = player;
    }
    return counts;
}

Wake load_generator_tick(Client *client) {
    const LocalPlayers *players = client_players(client);
    const ClientDesc *desc = players->desc;
    const int64_t began_us = clock_now_us(desc->clock);
    Wake wake = client_tick(client);
    if (desc->player_count == 1) return wake;

    const PlayerCounts counts = count_players(players);
    client_hold_commands(client, counts.joined + counts.dropped < players->count);
    if (counts.refused)
        client_abort(client, path_format("%s, one of --count %u, has no seat: %s",
                                         counts.refused->login_identity.name, players->count,
                                         counts.refused->dropout_reason.text)
                                 .text);
    // The client asks to wake for its first player's inputs. Every player's input clock has its own
    // phase, so a short fixed period serves them all.
    if (players->items->inputs.sending && wake.at_us > clock_now_us(desc->clock))
        wake.at_us = began_us + PASS_US;
    return wake;
}

bool load_generator_check_joined(const Client *client, Error *error) {
    const LocalPlayers *players = client_players(client);
    const int32_t count = players->desc->settings->client.count;
    const PlayerCounts counts = count_players(players);
    return client_state_is_idle(client_state(client)) || counts.joined >= count ||
           FAIL(error, "--count %d: only %d were in the game at the end. %s", count, counts.joined,
                counts.last_dropped ? counts.last_dropped->dropout_reason.text
                                    : "The others were still waiting to join");
}
