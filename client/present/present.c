#include "client/present/present.h"

#include "client/net/joined_game.h"
#include "client/net/split_screen.h"
#include "client/present/frontend.h"
#include "client/present/notice.h"
#include "client/present/profiling.h"
#include "client/present/transition.h"
#include "client/world/play.h"

static void add_worlds(Client *client, Scene *scene) {
    JoinedGame *game = client->game;
    if (!game || !game->replica.world) return;
    if (client->flushing && game->drawn_epoch == game->replica.epoch) return;
    game->drawn_epoch = game->replica.epoch;
    const LocalPlayer *player = client->players;
    scene->world = scene->confirmed = game->replica.world;
    scene->chat = &game->chat.log;
    scene->rtts_ms = game->rtts_ms;
    scene->seat = joined_game_seat(client, player);
    if (!game->catch_up.joining) scene->catch_up = game->catch_up.view;
    scene->split = split_screen_is_on(client);
    scene->second_seat = joined_game_seat(client, &client->players[1]);
    const bool watching = scene->seat == NO_SEAT || scene->split;
    scene->watched = watching ? spectator_target(&game->spectator, scene->world) : NO_SEAT;
    const Prediction *prediction = play_predict(client, scene->elapsed_us);
    if (!prediction) return;
    scene->world = prediction->has_coming ? prediction->coming : prediction->world;
    scene->smoothing = prediction->smoothing;
    if (prediction->has_coming && !scene->world->paused)
        scene->blend = input_clock_blend(&player->inputs.clock);
}

static Scene compose_scene(Client *client) {
    Scene scene = {.elapsed_us = client->now_us - client->drawn_us,
                   .settings = client->desc.settings,
                   .screen = client->screen,
                   .screen_detail = client->screen_detail,
                   .screen_progress = client->screen_progress,
                   .lobby = frontend_lobby(client),
                   .log_tail = client->desc.log->tail,
                   .banner = client->banner,
                   .admin = admin_is_possible(client),
                   .blend = 1,
                   .events = &client->events,
                   .seat = NO_SEAT,
                   .bot = client->desc.settings->client.bot,
                   .notice = notice_current(client),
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
        frame_us =
            MAX(median_filter_us(&client->draw_time), SECOND_US / MAX(client->pacer.frames.hz, 1));
    client->unjudged_frame_us = client->frame_held_stall || client->stall.under_way ? 0 : frame_us;
    client->frame_held_stall = false;
}

// A freeze is left out exactly. A driver that blocks once is left out by the median.
static void note_draw_time(Client *client, int64_t began_us) {
    const int64_t took_us = clock_now_us(client->desc.clock) - began_us;
    if (!stats_froze_since(client->stats, began_us)) median_filter_add(&client->draw_time, took_us);
    client->steady_draw_us = MIN(took_us, median_filter_us(&client->draw_time));
}

void present_draw(Client *client) {
    Clock *clock = client->desc.clock;
    const int64_t began_us = clock_now_us(clock);
    Scene scene = compose_scene(client);
    scene.anim_usage = client->anim_usage; // Not for a screenshot, which would count twice.
    client->desc.platform->draw(client->desc.platform, &scene);
    clock_spend(clock, client->desc.settings->client.draw_cost_us);
    profiling_note_draw(client, &scene);
    note_draw_time(client, began_us);
    if (client->drawn_us > client->joined_us)
        client->worst_frame_us = MAX(client->worst_frame_us, scene.elapsed_us);
    client->drawn_us = client->now_us;
    note_frame_time(client, scene.elapsed_us);
    client->drawn = scene;
    client->sound_due = true;
    if (client->game && !play_is_live(client)) client->game->catch_up.frames_drawn++;
}

void present_sound(Client *client) {
    Platform *platform = client->desc.platform;
    if (!client->sound_due) return;
    if (platform->sound) platform->sound(platform, &client->drawn);
    client->sound_due = false;
    client->events.count = 0;
}

bool present_screenshot(Client *client, const char *path, Error *error) {
    transition_update(client);
    const Scene scene = compose_scene(client);
    const bool saved =
        client->desc.platform->screenshot(client->desc.platform, &scene, path, error);
    client->events.count = 0;
    if (saved) log_line(client->desc.log, "Saved %s", path);
    return saved;
}
