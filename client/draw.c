#include "client/draw.h"

#include "shared/base/text.h"

void draw_choose_screen(Client *client) {
    const TransitionPass pass = {.state = client->state,
                                 .game = client->game,
                                 .travel = client->travel,
                                 .connection = &client->players.items->connection,
                                 .server = client->destination.name,
                                 .reason = client->reason.text,
                                 .now_us = client->timing.now_us};
    transition_update(&client->transition, &pass, client->desc.log);
    // A wait is not announced during a catch-up, whose closing notice would replace it.
    if (joined_game_is_live(client->game))
        local_players_announce_waits(&client->players, &client->notice);
}

Lobby draw_lobby(const Client *client) {
    const Destination *server = &client->destination;
    const bool local = client->game && destination_is_local(server);
    const bool hosting = client_is_hosting(client);
    Lobby lobby = {.failure = client->failure,
                   .key_change.serial = client->key_change_count,
                   .travelling = client->travel != NULL,
                   .wants_password =
                       client->state == CLIENT_FAILED && client->refusal == REFUSE_WRONG_PASSWORD,
                   .gave_password = url_option(&server->url, "password") != NULL,
                   .in_browser = client->desc.in_browser,
                   .alone = local && !hosting,
                   .has_teams =
                       client_world(client) && client_world(client)->match.mode == MODE_TEAMS,
                   .recording = client->recorder.current != NULL,
                   .replaying = client->viewer && !client->game,
                   .hosted_port = hosting ? server->address.port : 0,
                   .hosted_addresses = client->hosted_addresses,
                   .recents = client->recents.list,
                   .lan = client->lan.list};
    Locator *locator = client->desc.locator;
    if (hosting && locator->web_link) lobby.web_link = locator->web_link(locator);
    if (hosting) lobby.hosted_key = public_key_text(&server->key);
    if (client->new_key_server.key_changed) {
        text_copy(lobby.key_change.server, SERVER_ADDRESS_SIZE, client->new_key_server.name);
        lobby.key_change.key = public_key_text(&client->new_key_server.new_key);
    }
    text_copy(lobby.server, sizeof lobby.server, server->name);
    return lobby;
}

// The latest notice, or else why a player on screen is waiting. Empty if there is neither.
static const char *choose_notice(const Client *client) {
    const bool too_slow = client->game && client->game->catch_up.too_slow;
    return too_slow || client->timing.now_us < client->notice.until_us
               ? client->notice.text
               : local_players_wait_text(&client->players);
}

static Scene compose_scene(Client *client) {
    static const Events no_events;
    JoinedGame *game = client->game;
    Scene scene = {.elapsed_us = client->timing.now_us - client->timing.drawn_us,
                   .settings = client->desc.settings,
                   .screen = client->transition.screen,
                   .screen_detail = client->transition.detail,
                   .screen_progress = client->transition.progress,
                   .lobby = draw_lobby(client),
                   .log_tail = client->desc.log->tail,
                   .banner = client->transition.banner,
                   .admin = game && *client_admin_secret(client) != '\0',
                   .blend = 1,
                   .events = game ? &game->events : &no_events,
                   .seat = NO_SEAT,
                   .bot = client->desc.settings->client.bot,
                   .notice = choose_notice(client),
                   .detail = client->detail.level,
                   .stat_groups = client->stats->groups,
                   .stats = client->stats,
                   .pacing = client->timing.pacer.per_second,
                   .net = &client->net_stats.view};
    if (timeline_is_running(client->stats->timeline)) scene.timeline = client->stats->timeline;
    scene.match_waits = scene.lobby.alone && !client->players.items->connection.timed_stall;
    if (client->viewer)
        viewer_fill_scene(client->viewer, &scene);
    else if (game)
        joined_game_fill_scene(game, &client->players, &scene);
    if (game && scene.smoothing)
        net_stats_note(&client->net_stats, 0, game->prediction->correction_px);
    return scene;
}

void draw_frame(Client *client) {
    FrameSkip *timing = &client->timing;
    Clock *clock = client->desc.clock;
    const int64_t began_us = clock_now_us(clock);
    Scene scene = compose_scene(client);
    // Set only here, or a screenshot would count its animations a second time.
    scene.anim_usage = client->profiling.anim_usage;
    if (scene.world && !client->viewer)
        timing->pacer.counting.skips +=
            timeline_note_draw(client->stats->timeline, scene.world->tick);
    client->desc.platform->draw(client->desc.platform, &scene);
    clock_spend(clock, client->desc.settings->client.draw_cost_us);
    profiling_note_draw(&client->profiling, &scene, timing->frame_held_stall);

    const bool live = joined_game_is_live(client->game);
    if (timing->drawn_us > client->joined_us)
        client->worst_frame_us = MAX(client->worst_frame_us, scene.elapsed_us);
    timing->frame_held_stall |= client->stall.under_way;
    const int64_t took_us = clock_now_us(clock) - began_us;
    frame_skip_note_draw(timing, took_us, stats_froze_since(client->stats, began_us), live);
    if (client->game && !live) client->game->catch_up.frames_drawn++;
    client->drawn = scene;
    client->sound_due = true;
}

void draw_stall_again(Client *client) {
    Scene scene = compose_scene(client);
    scene.elapsed_us = 0;
    client->desc.platform->draw(client->desc.platform, &scene);
}

static void forget_events(Client *client) {
    if (client->game) client->game->events.count = 0;
    if (client->viewer) client->viewer->events.count = 0;
}

void draw_play_sound(Client *client) {
    Platform *platform = client->desc.platform;
    if (!client->sound_due) return;
    if (platform->sound) platform->sound(platform, &client->drawn);
    client->sound_due = false;
    forget_events(client);
}

bool draw_screenshot(Client *client, const char *path, Error *error) {
    draw_choose_screen(client);
    const Scene scene = compose_scene(client);
    const bool saved =
        client->desc.platform->screenshot(client->desc.platform, &scene, path, error);
    forget_events(client);
    if (saved) log_line(client->desc.log, "Saved %s", path);
    return saved;
}
