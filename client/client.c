#include "client/client.h"

#include "client/commands.h"
#include "client/dispatch.h"
#include "client/draw.h"
#include "client/lifecycle.h"
#include "client/net/disconnect.h"
#include "client/replays.h"
#include "shared/level/loader.h"

// The longest sleep, so that the window stays responsive.
#define IDLE_PASS_US (30 * MILLISECOND_US)
#define STALL_REDRAW_US (100 * MILLISECOND_US)
#define FETCH_PASS_US (2 * MILLISECOND_US)
// Time budgets for one pass. Loading and streaming may each overrun by a millisecond, so together
// they stay within 5 ms.
#define LOADING_US (2 * MILLISECOND_US)
#define STREAMING_US MILLISECOND_US
#define BLOCKED_LOADING_US (30 * MILLISECOND_US) // While the game waits for loading.

Client *client_create(const ClientDesc *given) {
    Client *client = NEW(Client, 1);
    client->desc = *given;
    const ClientDesc *desc = &client->desc;
    client->timing = frame_skip_start(clock_now_us(desc->clock), desc->platform->frames_per_second);
    client->joined_us = NEVER_US;
    client->notice.log = desc->log;
    client->recorder = desc->recorder;
    client->net_stats = net_stats_create();
    client->stats = stats_create(PROGRAM_CLIENT, desc->settings, desc->log, desc->clock);
    client->profiling = profiling_start(desc, client->stats, client->timing.now_us);
    local_players_init(&client->players, desc, &client->destination, &client->secrets);
    recents_init(&client->recents, desc, &client->players.items->login_identity);
    client->lan.desc = desc;
    desc->console->check_setting = commands_check_setting;
    desc->console->check_context = client;
    if (desc->replay) client->viewer = viewer_create(desc->replay);
    if (desc->url) lifecycle_open(client, desc->url);
    return client;
}

bool client_destroy(Client *client) {
    lifecycle_begin_exit(client);
    const bool failed = client->state == CLIENT_FAILED;
    lifecycle_quit_game(client);
    recorder_slot_close(&client->recorder, client->desc.log);
    admin_call_drop(&client->admin);
    local_players_destroy(&client->players);
    stall_destroy(&client->stall);
    profiling_stop(&client->profiling);
    stats_destroy(client->stats);
    client->desc.console->check_setting = NULL;
    memory_free(client);
    return !failed;
}

bool client_running(const Client *client) { return client->loop == LOOP_RUNNING; }
ClientState client_state(const Client *client) { return client->state; }
bool client_is_banned(const Client *client) { return client->failure == FAILURE_BANNED; }
const LocalPlayers *client_players(const Client *client) { return &client->players; }
Stats *client_stats(Client *client) { return client->stats; }
void client_hold_commands(Client *client, bool held) { client->commands_held = held; }
void client_abort(Client *client, const char *reason) { lifecycle_fail(client, reason); }

// The steps of client_tick(), in its order

static void measure_time(Client *client) {
    const ClientDesc *desc = &client->desc;
    const uint32_t max_fps = (uint32_t)desc->settings->client.max_fps;
    frame_skip_begin_pass(&client->timing, clock_now_us(desc->clock),
                          max_fps > 0 ? max_fps : desc->platform->frames_per_second,
                          client->stall.under_way);
    if (!client->timing.woke_from_stall) return;
    local_players_note_stall(&client->players, client->timing.now_us);
    timeline_note_flow(client->stats->timeline, FLOW_STALLED);
}

static void read_input(Client *client) {
    const bool stale = client->timing.woke_from_stall;
    PlatformInput *input = &client->input;
    *input = (PlatformInput){0};
    client->desc.platform->poll(client->desc.platform, stale, input);
    local_players_take_input(&client->players, input, stale);
    const World *world = client_world(client);
    if (world && local_player_seat(client->players.items, world) == NO_SEAT)
        spectator_take_input(&client->game->spectator, world, input->spectate_step);
    if (input->closed) client->loop = LOOP_STOPPED;
    commands_take_input(client, input);
}

static void clean_up_viewports(Client *client) {
    if (client->input.stat_window_closed) client->stats->groups &= ~(unsigned)STAT_WINDOW;
    if (!local_players_clean_up_viewports(&client->players, &client->notice, client->timing.now_us))
        client->loop = LOOP_STOPPED;
}

static void choose_detail(Client *client) {
    FrameSkip *timing = &client->timing;
    if (timing->last_frame_us > 0 &&
        detail_note_frame(&client->detail, timing->last_frame_us,
                          client->desc.settings->client.min_desired_frame_rate,
                          timing->pacer.frames.hz))
        log_event(client->desc.log, "detail", "{ss}", "level", DETAIL_NAMES[client->detail.level]);
    timing->last_frame_us = 0;
}

// Downloads and loads the maps of the pending levels, and the current server's next map.
static void load_maps(Client *client, int64_t budget_us) {
    const ClientDesc *desc = &client->desc;
    const LocalPlayers *players = &client->players;
    DownloadPass pass = {.cache_folder = &desc->cache_folder,
                         .log = desc->log,
                         .now_us = client->timing.now_us,
                         .clock = desc->clock,
                         .until_us = clock_now_us(desc->clock) + budget_us,
                         .playing = joined_game_is_live(client->game),
                         .cache_mb = desc->settings->client.cache_mb};
    if (client->travel && client->travel->pending)
        pending_level_load(client->travel->pending, &pass);
    for (LocalPlayer *player = players->items; player < local_players_end(players); player++)
        if (player->pending) pending_level_load(player->pending, &pass);

    pass.session = &players->items->connection.session;
    pass.rtt_us = connection_rtt_us(&players->items->connection);
    Error error;
    JoinedGame *game = client->game;
    if (game && !map_change_load(&game->maps, game->replica.game, &pass, &error))
        lifecycle_fail(client, error.text);
}

static bool is_loading(const Client *client) {
    return (client->game && map_change_is_loading(&client->game->maps)) ||
           pending_level_is_loading(client->travel ? client->travel->pending
                                                   : client->players.items->pending);
}

static void follow_server_maps(Client *client) {
    const Connection *connection = &client->players.items->connection;
    if (client->game && connection->answered)
        map_change_follow_server(&client->game->maps, &connection->pong.maps);
}

static void tick_world(Client *client) {
    JoinedGame *game = client->game;
    const LocalPlayer *first = client->players.items;
    if (client->viewer) replays_tick(client);
    if (!game || client->viewer) return;
    net_stats_note(&client->net_stats, replica_backlog_ticks(&game->replica), 0);
    joined_game_step(game, &client->players, &client->timing, client->stats->timeline,
                     &client->notice);
    if (joined_game_follow_map(game)) {
        stats_mark(client->stats, MARK_MAP_CHANGE);
        timeline_mark(client->stats->timeline, MARK_MAP_CHANGE);
    }
    const int64_t lead_ticks = (int64_t)first->inputs.clock.tick - game->replica.newest_tick;
    net_stats_tick(&client->net_stats, &first->connection, lead_ticks, client->timing.elapsed_us);
    joined_game_send_inputs(game, &client->players, &client->timing);
    lifecycle_note_play(client);
}

static void tick_viewport(Client *client) {
    recorder_slot_poll(&client->recorder, client->desc.log);
    commands_run(client);
    // A local server has no terminal of its own, so the client shows its warnings.
    Locator *locator = client->desc.locator;
    for (Error warning; locator->take_warning && locator->take_warning(locator, &warning);) {
        log_warning(client->desc.log, "%s", warning.text);
        notice_show(&client->notice, client->timing.now_us, warning.text);
    }
    recents_tick(&client->recents, client->timing.now_us);
    if (client_state_is_idle(client->state))
        lan_search_tick(&client->lan, client->input.frontend.browsing, client->timing.now_us);
}

static void locate_server(Client *client) {
    const uint64_t *run_id = client->game ? &client->game->replica.run_id : NULL;
    if (client->travel) client_travel_locate(client->travel, run_id);
    lifecycle_follow_travel(client);
}

static void tick_pending_levels(Client *client) {
    const FrameSkip *timing = &client->timing;
    if (client->travel) client_travel_tick(client->travel, timing->now_us, timing->elapsed_us);
    lifecycle_follow_travel(client);
    if (!client->game) disconnect_tick(&client->players, timing->now_us, timing->elapsed_us);
    lifecycle_reconnect(client);
}

static void load_pending_map(Client *client) {
    if (client->travel)
        client_travel_join(client->travel, client->game != NULL, client->timing.now_us);
    lifecycle_follow_travel(client);
    lifecycle_adopt_reconnections(client);
}

// Sends pings, chat, admin calls and requests for missed ticks. The world tick has sent the inputs.
static void send_requests(Client *client) {
    JoinedGame *game = client->game;
    const int64_t now_us = client->timing.now_us;
    if (game) {
        Connection *first = &client->players.items->connection;
        first->timed_stall &= !joined_game_is_live(game);
        joined_game_ping(game, &client->players, now_us);
        commands_tick_admin(client);
        chat_tick(&game->chat, first, game->replica.newest_tick, &client->notice, now_us);
        recovery_ask(&game->recovery, &game->replica, first, now_us);
    }
    client->desc.transport->flush(client->desc.transport);
}

static bool is_behind(const Client *client) {
    return client->game && !client->viewer &&
           frame_skip_is_behind(&client->game->catch_up, &client->players.items->inputs,
                                client->desc.settings);
}

static void draw_or_skip(Client *client) {
    FrameSkip *timing = &client->timing;
    if (frame_skip_should_draw(timing, is_behind(client), clock_now_us(client->desc.clock)))
        draw_frame(client);
    profiling_print_stats(&client->profiling, &timing->pacer.per_second, &client->net_stats.view,
                          client->detail.level, timing->elapsed_us);
}

static void block_on_loading(Client *client) {
    if (!client->game || !client->game->maps.flushing) return;
    load_maps(client, BLOCKED_LOADING_US);
    if (client->game)
        map_change_flush(&client->game->maps, &client->desc, BLOCKED_LOADING_US, is_loading(client),
                         &client->players.items->connection.pong.maps);
}

static void stream_textures(Client *client) {
    ClientMapChange *maps = client->game ? &client->game->maps : NULL;
    if (maps)
        map_change_precache(maps, &client->desc, maps->precaching ? LOADING_US : STREAMING_US);
    Platform *platform = client->desc.platform;
    if (!maps && client->viewer && platform->stream)
        platform->stream(platform, viewer_world(client->viewer)->level, NULL, client->desc.clock,
                         clock_now_us(client->desc.clock) + LOADING_US);
}

static void commit_map_change(Client *client) {
    if (client->game && client->game->maps.awaited.kind == SWAP_COMMIT)
        load_maps(client, BLOCKED_LOADING_US);
}

// Stalls and sleep

static bool is_in_timed_stall(const Client *client) {
    return client->timing.now_us < client->stall.until_us;
}

static bool is_stalled_by_window(const Client *client) {
    return client_state_has_played(client->state) &&
           stall_is_due_to_window(client->desc.settings->client.stall_on, &client->input);
}

// A stall begins by releasing the players' keys, and by drawing one frame that says why the picture
// stands still.
static void begin_stall(Client *client) {
    const int64_t now_us = client->timing.now_us;
    const bool timed = is_in_timed_stall(client);
    client->stall.under_way = true;
    if (client->game) joined_game_stall(client->game, &client->players);
    if (client->game && timed) {
        client->players.items->connection.timed_stall = true;
        joined_game_ping(client->game, &client->players, now_us);
    }
    client->desc.transport->flush(client->desc.transport);
    RENDER_STEP(client->stats, "draw", draw_frame(client));
    draw_play_sound(client);
    if (timed)
        log_line(client->desc.log, "Stalled for %.1f s. Packets pile up meanwhile.",
                 seconds_from_us(client->stall.until_us - now_us));
    else
        log_line(client->desc.log, "Stalled until the window is back.");
}

// One pass of a stall. The client acts on no packets, so they pile up.
static Wake stay_stalled(Client *client) {
    const int64_t now_us = client->timing.now_us;
    stall_hold_packets(&client->stall, client->desc.transport,
                       &client->players.items->connection.session, client->stats->timeline, now_us);
    const bool visible = client->desc.platform->redraws_stalls && !client->input.minimised;
    if (!client->stall.under_way) {
        begin_stall(client);
    } else if (visible && now_us >= client->stall.redraw_us) {
        client->stall.redraw_us = now_us + STALL_REDRAW_US;
        draw_stall_again(client);
    }
    if (is_in_timed_stall(client))
        return (Wake){MIN(client->stall.until_us, visible ? now_us + STALL_REDRAW_US : NEVER_US),
                      false};
    commands_run(client);
    return (Wake){now_us + IDLE_PASS_US, false};
}

// Returns when the next work is due. While an answer is awaited, a packet ends the sleep too.
static Wake next_wake(Client *client) {
    const int64_t now_us = client->timing.now_us;
    const int64_t stall_us = stall_follow_plan(
        &client->stall, &client->desc.settings->client.stalls, client->joined_us, now_us);
    if (is_in_timed_stall(client)) return stay_stalled(client);

    const LocalPlayer *first = client->players.items;
    const JoinedGame *game = client->game;
    const bool fetching = (game && game->recovery.fetch) || is_loading(client) ||
                          (client->travel && client->travel->state == CLIENT_TRAVEL_LOCATING);
    const bool awaiting =
        first->pending || client->travel || client->recents.asking ||
        (game && (game->catch_up.view.phase == PHASE_WAITING || !first->connection.answered));
    const int64_t wakes_us[] = {
        stall_us, frame_skip_wake_us(&client->timing, is_behind(client), &first->inputs),
        console_wake_us(client->desc.console, now_us),
        now_us + (fetching ? FETCH_PASS_US : IDLE_PASS_US)};
    Wake wake = {NEVER_US, awaiting};
    for (size_t i = 0; i < COUNT_OF(wakes_us); i++)
        wake.at_us = MIN(wake.at_us, wakes_us[i]);
    return wake;
}

static Wake end_pass(Client *client, Wake wake) {
    client->stats->stalled = client->stall.under_way;
    stats_end_pass(client->stats, wake.at_us);
    return wake;
}

// The numbers are the rows of the engine tick in docs/architecture.md; 13 and 23 are the server's.
// A step's name is what `stat tick` and traces show.
Wake client_tick(Client *client) {
    Stats *stats = client->stats;
    const int64_t *now_us = &client->timing.now_us;
    stats_begin_pass(stats); // 1-3: allocator tick, FPS and hitch chart, memory chart.
    STEP(stats, "animation usage", profiling_tick_anim_usage(&client->profiling, *now_us)); // 4
    measure_time(client);
    if (is_in_timed_stall(client)) return end_pass(client, stay_stalled(client));

    // The view sets the mouse lock as it draws, so that the frame before a stall releases it.
    STEP(stats, "input", read_input(client));                                     // 5
    STEP(stats, "clean up viewports", clean_up_viewports(client));                // 6
    if (!client_running(client)) return end_pass(client, (Wake){*now_us, false}); // 7: exit.
    if (is_stalled_by_window(client)) return end_pass(client, stay_stalled(client));
    client->stall.under_way = false;

    STEP(stats, "drop detail", choose_detail(client)); // 8
    STEP(stats, "receive", dispatch_receive(client));
    STEP(stats, "async loading", load_maps(client, LOADING_US)); // 9
    STEP(stats, "seamless travel", follow_server_maps(client));  // 10
    STEP(stats, "world", tick_world(client));                    // 11
    STEP(stats, "viewport tick", tick_viewport(client));         // 12
    // The pass continues after a travel begins, since the old game is played until the new one is
    // ready.
    STEP(stats, "client travel", locate_server(client));          // 14
    STEP(stats, "pending level", tick_pending_levels(client));    // 15
    STEP(stats, "load pending map", load_pending_map(client));    // 16
    STEP(stats, "memory stats", stats_measure_memory(stats));     // 17
    STEP(stats, "transition screen", draw_choose_screen(client)); // 18
    STEP(stats, "send", send_requests(client));       // Before drawing, which may block for long.
    RENDER_STEP(stats, "draw", draw_or_skip(client)); // 19
    STEP(stats, "block on loading", block_on_loading(client)); // 20
    STEP(stats, "audio", draw_play_sound(client));             // 21
    RENDER_STEP(stats, "streaming", stream_textures(client));  // 22
    // 24, constraints, and the swap of 25 change the world, so they must fall on the same tick on
    // every machine. They run inside step 11: see world_step() and replica_step().
    STEP(stats, "commit map change", commit_map_change(client)); // 25
    return end_pass(client, next_wake(client));
}

bool client_wind_down(Client *client, Wake *wake) {
    const FrameSkip *timing = &client->timing;
    lifecycle_begin_exit(client);
    measure_time(client);
    dispatch_receive(client);
    const bool waiting = disconnect_tick(&client->players, timing->now_us, timing->elapsed_us);
    client->desc.transport->flush(client->desc.transport);
    *wake = (Wake){timing->now_us + IDLE_PASS_US, true};
    return waiting;
}
