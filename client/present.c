#include "client/present.h"

#include <stdarg.h>

#include "client/play.h"
#include "client/session.h"

#define NOTICE_US (5 * SECOND_US)

void present_notice(Client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->notice, sizeof client->notice, format, arguments);
    va_end(arguments);
    client->notice_until_us = client->now_us + NOTICE_US;
    log_line(client->desc.log, "%s", client->notice);
}

void present_too_slow(Client *client) {
    present_notice(client,
                   "This machine cannot keep up: it needs longer for a tick than a tick lasts.");
    log_event(client->desc.log, "too_slow", "{sf}", "step_ms",
              (double)client->game->replica.step_cost_us / 1e3);
}

static bool is_spectating(const Client *client) {
    const Connection *connection = &client->players->connection;
    return connection->answered && connection->pulse.seat == NO_SEAT;
}

static Screen describe_screen(const Client *client, char *detail, size_t capacity) {
    const LocalPlayer *player = client->players;
    const PendingLevel *pending = player->pending;
    const Game *game = client->game;
    detail[0] = '\0';
    if (client->left) {
        snprintf(detail, capacity, "%s", client->reason.text);
        return SCREEN_FAILED;
    }
    if (pending && download_progress(&pending->download).fetching) {
        snprintf(detail, capacity, "Downloading %s: %s", pending->welcome.map,
                 download_progress(&pending->download).text);
        return SCREEN_LOADING;
    }
    const bool arrived = game && game->replica.world &&
                         (player->had_control || is_spectating(client) || game->catch_up.too_slow);
    if (!arrived) {
        snprintf(detail, capacity, "%s", client->desc.server_name);
        return SCREEN_CONNECTING;
    }
    return game->replica.world->paused ? SCREEN_PAUSED : SCREEN_NONE;
}

void present_choose_screen(Client *client) {
    static const char *const names[] = {[SCREEN_NONE] = "none",
                                        [SCREEN_PAUSED] = "paused",
                                        [SCREEN_LOADING] = "loading",
                                        [SCREEN_CONNECTING] = "connecting",
                                        [SCREEN_PRECACHING] = "precaching",
                                        [SCREEN_FAILED] = "none",
                                        [SCREEN_LEFT] = "none"};
    const Screen screen =
        describe_screen(client, client->screen_detail, sizeof client->screen_detail);
    if (screen != client->screen)
        log_event(client->desc.log, "transition", "{ss}", "screen", names[screen]);
    client->screen = screen;
}

static const char *current_notice(const Client *client) {
    const bool too_slow = client->game && client->game->catch_up.too_slow;
    if (too_slow || client->now_us < client->notice_until_us) return client->notice;
    return is_spectating(client) ? "The server is full. You will have the next free seat." : "";
}

static void add_worlds(Client *client, Scene *scene) {
    const Game *game = client->game;
    if (!game || !game->replica.world) return;
    const LocalPlayer *player = client->players;
    scene->world = scene->confirmed = game->replica.world;
    scene->seat = session_seat(client, player);
    if (!game->catch_up.joining) scene->catch_up = game->catch_up.view;
    Prediction *prediction = game->prediction;
    if (!prediction || !player->inputs.flowing) return;

    const PredictionPass pass = {scene->confirmed, &player->inputs, scene->seat,
                                 game->replica.step_cost_us, scene->elapsed_us};
    prediction_update(prediction, &pass, &client->events);
    net_stats_note(&client->net_stats, 0, prediction->correction_px);
    scene->world = prediction->world;
    scene->pawn_offsets = prediction->offsets;
    scene->creature_offsets = prediction->offsets + scene->world->players_max;
    if (scene->world->tick == player->inputs.clock.tick && !scene->world->paused)
        scene->blend = input_clock_blend(&player->inputs.clock);
}

static Scene compose_scene(Client *client) {
    Scene scene = {.elapsed_us = client->now_us - client->drawn_us,
                   .settings = client->desc.settings,
                   .screen = client->screen,
                   .screen_detail = client->screen_detail,
                   .screen_progress = -1,
                   .banner = "",
                   .blend = 1,
                   .events = &client->events,
                   .seat = NO_SEAT,
                   .bot = client->desc.settings->client.bot,
                   .notice = current_notice(client),
                   .stat_groups = client->stat_groups,
                   .pacing = client->pacer.per_second,
                   .net = &client->net_stats.view};
    add_worlds(client, &scene);
    return scene;
}

void present_draw(Client *client) {
    Clock *clock = client->desc.clock;
    const int64_t began_us = clock_now_us(clock);
    const Scene scene = compose_scene(client);
    client->desc.platform->draw(client->desc.platform, &scene);
    if (client->desc.platform->stream && scene.world)
        client->desc.platform->stream(client->desc.platform, scene.world->level, NULL, clock,
                                      clock_now_us(clock) + 5 * MILLISECOND_US);
    clock_spend(clock, client->desc.settings->client.draw_cost_us);
    client->draw_took_us = clock_now_us(clock) - began_us;
    client->worst_frame_us = MAX(client->worst_frame_us, scene.elapsed_us);
    client->drawn_us = client->now_us;
    client->events.count = 0;
    if (client->game && !play_is_live(client)) client->game->catch_up.frames_drawn++;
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
    if (client->stat_groups & STAT_PACING)
        log_line(log, "pacing: %u passes, %u ticks, %u draws, %u skips a second", pacing->passes,
                 pacing->ticks, pacing->draws, pacing->skips);
    if (client->stat_groups & STAT_NET)
        log_line(log,
                 "net: rtt %.0f ms, loss %.0f%%, backlog %.0f, late inputs %u, correction %.1f px, "
                 "repeats %u, lead %u ticks",
                 last->rtt_ms, last->loss_percent, last->backlog_ticks, net->late_inputs,
                 last->correction_px, net->repeats, net->lead_ticks);
}
