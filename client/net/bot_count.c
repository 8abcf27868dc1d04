#include "client/net/bot_count.h"

#include <sys/resource.h>

#include "client/state.h"

enum {
    FILES_PER_PLAYER = 2, // A socket and a locked identity file.
    FILES_SPARE = 64, // For logs, the cache and the extra sockets of players who are connecting.
};

bool bot_count_check_file_limit(int32_t count, Error *error) {
    const int32_t needed = count * FILES_PER_PLAYER + FILES_SPARE;
    struct rlimit limit;
    if (count == 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= (rlim_t)needed)
        return true;
    return FAIL(error,
                "--count %d needs %d open files, and the limit is %d: raise it with ulimit -n",
                count, needed, (int)limit.rlim_cur);
}

static bool has_joined(const Client *client, const LocalPlayer *player) {
    return player->had_control ||
           (client->desc.settings->client.spectate && player->connection.answered);
}

bool bot_count_is_joining(const Client *client) {
    if (client->desc.player_count == 1) return false;
    for (const LocalPlayer *player = client->players; player < players_end(client); player++)
        if (!player->refused && !has_joined(client, player)) return true;
    return false;
}

bool bot_count_check_joined(const Client *client, Error *error) {
    const int32_t count = client->desc.settings->client.count;
    if (count == 0 || client->left) return true;
    int32_t joined = 0;
    bool refused = false;
    for (const LocalPlayer *player = client->players; player < players_end(client); player++) {
        joined += has_joined(client, player);
        refused |= player->refused;
    }
    return joined >= count ||
           FAIL(error, "--count %d: only %d were in the game at the end. %s", count, joined,
                refused ? client->reason.text : "The others were still waiting to join");
}
