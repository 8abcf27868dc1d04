#include "client/transition.h"

#include "shared/base/text.h"

static Screen screen_in_game(const TransitionPass *pass) {
    const JoinedGame *game = pass->game;
    const ClientMapChange *maps = &game->maps;
    const Replica *replica = &game->replica;
    const bool stopped = replica->snapshot_needed || maps->awaited.kind != SWAP_NONE;
    if (maps->flushing || (stopped && !map_change_level_of(maps, maps->server_epoch)))
        return SCREEN_LOADING;
    // A machine that is too slow to catch up never finishes joining, and shows the game anyway.
    if (!replica->world || maps->awaited.kind == SWAP_TRAVEL ||
        (pass->state == CLIENT_JOINING && !game->catch_up.too_slow))
        return SCREEN_CONNECTING;
    if (maps->precaching) return SCREEN_PRECACHING;
    // If the server has vanished, its last Pong must not show Saving for ever.
    if (pass->connection->pong.saving &&
        !connection_in_doubt(pass->connection, replica->newest_tick, pass->now_us))
        return SCREEN_SAVING;
    return replica->world->paused ? SCREEN_PAUSED : SCREEN_NONE;
}

static Screen choose_screen(const TransitionPass *pass) {
    switch (pass->state) {
    case CLIENT_DISCONNECTED:
        return SCREEN_LEFT;
    case CLIENT_FAILED:
        return SCREEN_FAILED;
    case CLIENT_CONNECTING:
        return pending_level_is_loading(pass->travel->pending) ? SCREEN_LOADING : SCREEN_CONNECTING;
    case CLIENT_JOINING:
    case CLIENT_ACTIVE:
    case CLIENT_AWAITING_RESTART:
        break;
    }
    return screen_in_game(pass);
}

static DownloadProgress travel_progress(const ClientTravel *travel) {
    return travel->pending ? download_progress(&travel->pending->map.download)
                           : (DownloadProgress){0};
}

static void describe_screen(Transition *transition, const TransitionPass *pass) {
    DownloadProgress progress = {0};
    if (transition->screen == SCREEN_LOADING)
        progress = pass->game ? download_progress(&pass->game->maps.fetch.download)
                              : travel_progress(pass->travel);
    const char *detail = progress.fetching                         ? progress.text
                         : transition->screen == SCREEN_CONNECTING ? pass->server
                         : client_state_is_idle(pass->state)       ? pass->reason
                                                                   : "";
    text_copy(transition->detail, sizeof transition->detail, detail);
    transition->progress = progress.fetching ? progress.share : -1;
}

static void write_banner(char *banner, size_t size, const TransitionPass *pass) {
    const JoinedGame *game = pass->game;
    banner[0] = '\0';
    if (!game || !game->replica.world) return;
    const uint32_t tick = game->replica.world->tick;
    const uint32_t travel_tick = pass->connection->pong.maps.travel_tick;
    if (pass->travel) {
        const DownloadProgress progress = travel_progress(pass->travel);
        snprintf(banner, size, "Travelling to %s%s%s. Esc cancels.", pass->travel->destination.name,
                 progress.fetching ? ": " : "", progress.fetching ? progress.text : "");
    } else if (pass->state == CLIENT_AWAITING_RESTART) {
        text_copy(banner, size, "The server has shut down. Waiting for it to come back.");
    } else if (travel_tick > tick) {
        snprintf(banner, size, "This game is ending. Off to %s in %u",
                 game->maps.fetch.map[0] ? game->maps.fetch.map : "the next map",
                 (travel_tick - tick + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND);
    }
}

// The event log does not count the menu as a transition screen.
static Screen logged_screen(Screen screen) {
    return screen_is_between_games(screen) ? SCREEN_NONE : screen;
}

void transition_update(Transition *transition, const TransitionPass *pass, const Log *log) {
    static const char *const names[SCREEN_COUNT] = {[SCREEN_NONE] = "none",
                                                    [SCREEN_PAUSED] = "paused",
                                                    [SCREEN_LOADING] = "loading",
                                                    [SCREEN_SAVING] = "saving",
                                                    [SCREEN_CONNECTING] = "connecting",
                                                    [SCREEN_PRECACHING] = "precaching"};
    const Screen screen = choose_screen(pass);
    if (logged_screen(screen) != logged_screen(transition->screen))
        log_event(log, "transition", "{ss}", "screen", names[logged_screen(screen)]);
    transition->screen = screen;
    describe_screen(transition, pass);
    write_banner(transition->banner, sizeof transition->banner, pass);
}
