#include "client/present/transition.h"

#include <string.h>

#include "client/loading/loading.h"
#include "client/present/notice.h"
#include "shared/base/text.h"

static bool waits_for_map(const Client *client) {
    const JoinedGame *game = client->game;
    if (!game) return loading_is_busy(client);
    const Replica *replica = &game->replica;
    const bool stopped = replica->snapshot_needed || replica->awaited.kind != SWAP_NONE;
    return stopped && !replica_has_level(replica, replica->server_epoch);
}

// The last Pong of a server that has gone may say so for ever.
static bool is_saving(const Client *client) {
    const Connection *connection = &client->players->connection;
    return connection->pong.saving &&
           !connection_in_doubt(connection, client->game->replica.newest_tick, client->now_us);
}

static Screen choose_screen(const Client *client) {
    const JoinedGame *game = client->game;
    if (client->left) return client->failed ? SCREEN_FAILED : SCREEN_LEFT;
    if (waits_for_map(client) || client->flushing) return SCREEN_LOADING;
    if (!game || !game->replica.world || game->replica.awaited.kind == SWAP_TRAVEL)
        return SCREEN_CONNECTING;
    if (!game->begun && !game->catch_up.too_slow) return SCREEN_CONNECTING;
    if (game->precaching) return SCREEN_PRECACHING;
    if (is_saving(client)) return SCREEN_SAVING;
    return game->replica.world->paused ? SCREEN_PAUSED : SCREEN_NONE;
}

static void describe_screen(Client *client) {
    const Download *download = client->screen == SCREEN_LOADING ? loading_download(client) : NULL;
    const DownloadProgress progress =
        download ? download_progress(download) : (DownloadProgress){0};
    const char *detail = progress.fetching                     ? progress.text
                         : client->screen == SCREEN_CONNECTING ? client->destination.name
                         : client->left                        ? client->reason.text
                                                               : "";
    text_copy(client->screen_detail, sizeof client->screen_detail, detail);
    client->screen_progress = progress.fetching ? progress.share : -1;
}

static void write_banner(Client *client) {
    const JoinedGame *game = client->game;
    const uint32_t travel_tick = client->players->connection.pong.maps.travel_tick;
    client->banner[0] = '\0';
    if (!game || !game->replica.world) return;
    const uint32_t tick = game->replica.world->tick;
    const PendingLevel *pending = client->travel ? client->travel->pending : NULL;
    const DownloadProgress progress =
        pending ? download_progress(&pending->map.download) : (DownloadProgress){0};
    if (client->travel)
        snprintf(client->banner, sizeof client->banner, "Travelling to %s%s%s. Esc cancels.",
                 client->travel->destination.name, progress.fetching ? ": " : "",
                 progress.fetching ? progress.text : "");
    else if (game->awaiting_restart)
        text_copy(client->banner, sizeof client->banner,
                  "The server has shut down. Waiting for it to come back.");
    else if (travel_tick > tick)
        snprintf(client->banner, sizeof client->banner, "This game is ending. Off to %s in %u",
                 game->upcoming.map[0] ? game->upcoming.map : "the next map",
                 (travel_tick - tick + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND);
}

void transition_update(Client *client) {
    static const char *const names[] = {[SCREEN_NONE] = "none",
                                        [SCREEN_PAUSED] = "paused",
                                        [SCREEN_LOADING] = "loading",
                                        [SCREEN_SAVING] = "saving",
                                        [SCREEN_CONNECTING] = "connecting",
                                        [SCREEN_PRECACHING] = "precaching",
                                        [SCREEN_FAILED] = "none",
                                        [SCREEN_LEFT] = "none"};
    const Screen screen = choose_screen(client);
    if (strcmp(names[screen], names[client->screen]) != 0)
        log_event(client->desc.log, "transition", "{ss}", "screen", names[screen]);
    client->screen = screen;
    describe_screen(client);
    write_banner(client);
    notice_announce_waits(client);
}
