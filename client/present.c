#include "client/present.h"

#include <stdarg.h>
#include <string.h>

#include "client/front.h"
#include "client/loading.h"
#include "client/play.h"
#include "client/profiling.h"
#include "client/session.h"
#include "client/split_screen.h"
#include "shared/base/text.h"

#define NOTICE_US (5 * SECOND_US)

void present_show(Client *client, const char *notice) {
    text_copy(client->notice, sizeof client->notice, notice);
    client->notice_until_us = client->now_us + NOTICE_US;
}

void present_notice(Client *client, const char *format, ...) {
    char notice[sizeof client->notice];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice, sizeof notice, format, arguments);
    va_end(arguments);
    present_show(client, notice);
    log_line(client->desc.log, "%s", notice);
}

void present_too_slow(Client *client) {
    present_notice(client,
                   "This machine cannot keep up: it needs longer for a tick than a tick lasts.");
    log_event(client->desc.log, "too_slow", "{sf}", "step_ms",
              (double)client->game->replica.step_cost_us / 1e3);
}

static bool waits_for_map(const Client *client) {
    const Game *game = client->game;
    if (!game) return loading_is_busy(client);
    const Replica *replica = &game->replica;
    const bool stopped = replica->snapshot_needed || replica->awaited.kind != SWAP_NONE;
    return stopped && !replica_has_level(replica, replica->server_epoch);
}

// The last Pulse of a server that has gone may say so for ever.
static bool is_saving(const Client *client) {
    const Connection *connection = &client->players->connection;
    return connection->pulse.saving &&
           !connection_in_doubt(connection, client->game->replica.newest_tick, client->now_us);
}

static Screen choose_screen(const Client *client) {
    const Game *game = client->game;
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
    const Game *game = client->game;
    const uint32_t travel_tick = client->players->connection.pulse.maps.travel_tick;
    client->banner[0] = '\0';
    if (!game || !game->replica.world) return;
    const uint32_t tick = game->replica.world->tick;
    const PendingLevel *pending = client->trip ? client->trip->pending : NULL;
    const DownloadProgress progress =
        pending ? download_progress(&pending->map.download) : (DownloadProgress){0};
    if (client->trip)
        snprintf(client->banner, sizeof client->banner, "Travelling to %s%s%s. Esc cancels.",
                 client->trip->destination.name, progress.fetching ? ": " : "",
                 progress.fetching ? progress.text : "");
    else if (game->awaiting_restart)
        text_copy(client->banner, sizeof client->banner,
                  "The server has shut down. Waiting for it to come back.");
    else if (travel_tick > tick)
        snprintf(client->banner, sizeof client->banner, "This game is ending. Off to %s in %u",
                 game->upcoming.map[0] ? game->upcoming.map : "the next map",
                 (travel_tick - tick + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND);
}

void present_choose_screen(Client *client) {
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
}

static const char *current_notice(const Client *client) {
    const bool too_slow = client->game && client->game->catch_up.too_slow;
    if (too_slow || client->now_us < client->notice_until_us) return client->notice;
    const Connection *connection = &client->players->connection;
    const bool wish = connection->join.ping.spectating;
    if (!connection->answered || wish == (connection->pulse.seat == NO_SEAT) ||
        connection_wish_is_new(connection))
        return "";
    return wish ? "There is no room for spectators. You will have the next free place."
                : "The server is full. You will have the next free seat.";
}

static void add_worlds(Client *client, Scene *scene) {
    Game *game = client->game;
    if (!game || !game->replica.world) return;
    if (client->flushing && game->drawn_epoch == game->replica.epoch) return;
    game->drawn_epoch = game->replica.epoch;
    const LocalPlayer *player = client->players;
    scene->world = scene->confirmed = game->replica.world;
    scene->chat = &game->chat.log;
    scene->rtts_ms = game->rtts_ms;
    scene->seat = session_seat(client, player);
    if (!game->catch_up.joining) scene->catch_up = game->catch_up.view;
    scene->split = split_screen_is_on(client);
    scene->second_seat = session_seat(client, &client->players[1]);
    const bool watching = scene->seat == NO_SEAT || scene->split;
    scene->watched = watching ? watch_seat(&game->watch, scene->world) : NO_SEAT;
    const Prediction *prediction = play_predict(client, scene->elapsed_us);
    if (!prediction) return;
    scene->world = prediction->foresees ? prediction->coming : prediction->world;
    scene->pawn_offsets = prediction->offsets;
    scene->creature_offsets = prediction->offsets + scene->world->players_max;
    if (prediction->foresees && !scene->world->paused)
        scene->blend = input_clock_blend(&player->inputs.clock);
}

static Scene compose_scene(Client *client) {
    Scene scene = {.elapsed_us = client->now_us - client->drawn_us,
                   .settings = client->desc.settings,
                   .screen = client->screen,
                   .screen_detail = client->screen_detail,
                   .screen_progress = client->screen_progress,
                   .lobby = front_lobby(client),
                   .log_tail = client->desc.log->tail,
                   .banner = client->banner,
                   .admin = admin_is_possible(client),
                   .blend = 1,
                   .events = &client->events,
                   .seat = NO_SEAT,
                   .bot = client->desc.settings->client.bot,
                   .notice = current_notice(client),
                   .detail = client->detail.level,
                   .stat_groups = client->stats->groups,
                   .stats = client->stats,
                   .pacing = client->pacer.per_second,
                   .net = &client->net_stats.view};
    add_worlds(client, &scene);
    return scene;
}

void present_choose_detail(Client *client) {
    const int32_t min_desired_fps = client->desc.settings->client.min_desired_frame_rate;
    DetailGovernor *governor = &client->detail;
    if (client->unjudged_frame_us > 0 &&
        detail_note_frame(governor, client->unjudged_frame_us, min_desired_fps,
                          client->pacer.frames.hz))
        log_event(client->desc.log, "detail", "{ss}", "level", DETAIL_NAMES[governor->level]);
    client->unjudged_frame_us = 0;
}

// Outside live play the time between frames goes to ticks and loading, which detail cannot help.
static void note_frame_time(Client *client, int64_t frame_us) {
    if (!play_is_live(client))
        frame_us = MAX(client->draw_took_us, SECOND_US / MAX(client->pacer.frames.hz, 1));
    client->detail.stalled |= client->stall.under_way;
    client->unjudged_frame_us = client->stall.under_way ? 0 : frame_us;
}

void present_draw(Client *client) {
    Clock *clock = client->desc.clock;
    const int64_t began_us = clock_now_us(clock);
    Scene scene = compose_scene(client);
    scene.anim_usage = client->anim_usage; // Not for a screenshot, which would count twice.
    client->desc.platform->draw(client->desc.platform, &scene);
    clock_spend(clock, client->desc.settings->client.draw_cost_us);
    profiling_note_draw(client, &scene);
    client->draw_took_us = clock_now_us(clock) - began_us;
    if (client->drawn_us > client->joined_us)
        client->worst_frame_us = MAX(client->worst_frame_us, scene.elapsed_us);
    client->drawn_us = client->now_us;
    note_frame_time(client, scene.elapsed_us);
    client->drawn = scene;
    client->unheard = true;
    if (client->game && !play_is_live(client)) client->game->catch_up.frames_drawn++;
}

void present_sound(Client *client) {
    Platform *platform = client->desc.platform;
    if (!client->unheard) return;
    if (platform->sound) platform->sound(platform, &client->drawn);
    client->unheard = false;
    client->events.count = 0;
}

bool present_screenshot(Client *client, const char *path, Error *error) {
    present_choose_screen(client);
    const Scene scene = compose_scene(client);
    const bool saved =
        client->desc.platform->screenshot(client->desc.platform, &scene, path, error);
    client->events.count = 0;
    if (saved) log_line(client->desc.log, "Saved %s", path);
    return saved;
}

void present_print_stats(Client *client) {
    rate_feed(&client->stat_printing, client->elapsed_us);
    rate_forgive(&client->stat_printing, SECOND_US);
    if (!rate_take(&client->stat_printing)) return;
    const Log *log = client->desc.log;
    const PacingCounts *pacing = &client->pacer.per_second;
    const NetView *net = &client->net_stats.view;
    const NetSample *last = &net->samples[NET_SAMPLES - 1];
    if (client->stats->groups & STAT_PACING)
        log_line(log, "pacing: %u passes, %u ticks, %u draws, %u skips a second; detail %s",
                 pacing->passes, pacing->ticks, pacing->draws, pacing->skips,
                 DETAIL_NAMES[client->detail.level]);
    if (client->stats->groups & STAT_NET)
        log_line(log,
                 "net: rtt %.0f ms, loss %.0f%%, backlog %.0f, late inputs %u, correction %.1f px, "
                 "repeats %u, lead %u ticks",
                 last->rtt_ms, last->loss_percent, last->backlog_ticks, net->late_inputs,
                 last->correction_px, net->repeats, net->lead_ticks);
}
