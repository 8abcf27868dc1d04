#include "client/client.h"

#include <jansson.h>
#include <string.h>

#include "client/commands.h"
#include "client/loading/loading.h"
#include "client/net/bot_count.h"
#include "client/net/disconnect.h"
#include "client/net/joined_game.h"
#include "client/net/reconnect.h"
#include "client/net/split_screen.h"
#include "client/net/traffic.h"
#include "client/present/frontend.h"
#include "client/present/notice.h"
#include "client/present/present.h"
#include "client/present/profiling.h"
#include "client/present/transition.h"
#include "client/world/play.h"
#include "shared/sim/step.h"

#define HIDDEN_PASS_US (30 * MILLISECOND_US) // While the window stalls, only its events are read.
#define FETCH_PASS_US (2 * MILLISECOND_US)
#define STALL_MIN_US (250 * MILLISECOND_US) // Between two passes, not counting steady drawing.

Client *client_create(const ClientDesc *desc) {
    Client *client = NEW(Client, 1);
    client->desc = *desc;
    client->now_us = client->drawn_us = clock_now_us(desc->clock);
    client->pacer = pacer_start(client->now_us, desc->platform->frames_per_second);
    client->running = true;
    client->joined_us = NEVER_US;
    client->stat_printing.hz = 1;
    client->net_stats = net_stats_create();
    client->player_count = desc->player_count;
    const uint16_t room_count = client_link_count(desc) / LINKS_PER_PLAYER;
    client->players = NEW(LocalPlayer, room_count);
    for (uint16_t i = 0; i < room_count; i++) {
        LocalPlayer *player = &client->players[i];
        player->applicant.identity = i < desc->player_count ? &desc->identities[i] : NULL;
        player->applicant.first_slot = (uint16_t)(i * LINKS_PER_PLAYER);
        player->connection.pong.seat = NO_SEAT;
        applicant_set_name(&player->applicant, desc->settings->client.name, i, desc->player_count);
    }
    profiling_start(client);
    recents_load(client);
    client->left = !desc->url;
    if (desc->url) client_travel_start(client, desc->url);
    return client;
}

static void begin_exit(Client *client) {
    if (client->exiting) return;
    client->exiting = true;
    const ClientTravel *travel = client->travel;
    const bool unanswered =
        travel && (!travel->pending || travel->pending->furthest == PENDING_DIALING);
    client_travel_cancel(client);
    recents_stop_asking(client);
    if (unanswered && !client->game && client->desc.settings->client.headless)
        joined_game_fail(client, "no answer");
    const World *world = client->game ? client->game->replica.world : NULL;
    log_event(client->desc.log, "exit", "{sIsf}", "tick",
              (json_int_t)(world ? world->tick : client->left_at_tick), "worst_frame_ms",
              (double)client->worst_frame_us / 1e3);
    disconnect_begin(client);
}

bool client_destroy(Client *client) {
    begin_exit(client);
    const bool failed = client->failed;
    joined_game_quit(client);
    admin_call_drop(&client->admin);
    identities_release(&client->second_identity);
    profiling_stop(client);
    memory_free(client->players);
    memory_free(client);
    return !failed;
}

bool client_running(const Client *client) { return client->running; }

Stats *client_stats(Client *client) { return client->stats; }

static void measure_time(Client *client) {
    const uint32_t max_fps = (uint32_t)client->desc.settings->client.max_fps;
    client->pacer.frames.hz = max_fps > 0 ? max_fps : client->desc.platform->frames_per_second;
    client->now_us = clock_now_us(client->desc.clock);
    client->elapsed_us = pacer_begin_pass(&client->pacer, client->now_us);
    client->woke_from_stall =
        client->stall.under_way || client->elapsed_us - client->steady_draw_us > STALL_MIN_US;
    client->frame_held_stall |= client->woke_from_stall;
    if (!client->woke_from_stall) return;
    for (LocalPlayer *player = client->players; player < players_end(client); player++)
        connection_note_stall(&player->connection, client->now_us);
}

// For console commands: they wait while the client is still entering its first game.
static bool is_ready(const Client *client) {
    return (client->game && client->game->begun && !bot_count_is_joining(client)) || client->left;
}

static void type_command(const Client *client, const char *line) {
    console_add(client->desc.console, SOURCE_KEYS, line, strlen(line));
    console_add(client->desc.console, SOURCE_KEYS, "\n", 1);
}

static void read_platform_input(Client *client) {
    const bool stale = client->woke_from_stall;
    PlatformInput input = {0};
    client->desc.platform->poll(client->desc.platform, stale, &input);
    play_take_input(client, &input, stale);
    JoinedGame *game = client->game;
    if (game && game->replica.world && joined_game_seat(client, client->players) == NO_SEAT)
        spectator_take_input(&game->spectator, game->replica.world, input.spectate_step);
    client->input = input;
    client->running &= !input.closed;
    if (input.escape_tapped && client->travel) type_command(client, "cancel");
    Error error;
    if (input.said[0] != '\0' && !chat_say(client, input.said, &error))
        notice_announce(client, "Not said: %s", error.text);
    // Keys that were pressed before there was a game must not go off later.
    if (input.commands[0] != '\0' && is_ready(client)) type_command(client, input.commands);
    frontend_take_input(client, &input.frontend);
}

static void clean_up_viewports(Client *client) {
    if (client->input.stat_window_closed) client->stats->groups &= ~(unsigned)STAT_WINDOW;
    client->running &= split_screen_clean_up(client);
}

static void run_console(Client *client) {
    const bool busy = client->flushing || admin_is_waiting(client) || chat_is_sending(client);
    console_run(client->desc.console, client->now_us, is_ready(client) && !busy, client_run_command,
                client);
}

static bool is_blocked(const Client *client) { return client->now_us < client->stall.until_us; }

static bool is_hidden(const Client *client) {
    return client->game && client->game->begun &&
           stall_is_due_to_window(client->desc.settings->client.stall_on, &client->input);
}

// It has no terminal of its own.
static void relay_local_server_warnings(Client *client) {
    Locator *locator = client->desc.locator;
    for (Error warning; locator->take_warning && locator->take_warning(locator, &warning);) {
        log_warning(client->desc.log, "%s", warning.text);
        notice_show(client, warning.text);
    }
}

static void tick_interactions(Client *client) {
    run_console(client);
    relay_local_server_warnings(client);
    recents_tick(client); // For the menu.
}

static void tick_pending_levels(Client *client) {
    client_travel_tick_pending_level(client);
    disconnect_tick(client);
    reconnect_tick(client);
}

static void load_pending_map(Client *client) {
    client_travel_arrive(client);
    reconnect_adopt_ready(client);
}

static void send_requests(Client *client) {
    loading_report_ready(client);
    traffic_send(client);
    client->desc.transport->flush(client->desc.transport);
}

static void draw(Client *client) {
    client->steady_draw_us = 0;
    if (pacer_should_draw(&client->pacer, play_is_behind(client), clock_now_us(client->desc.clock)))
        present_draw(client);
    profiling_print_stats(client);
}

// The player lets go of everything, and one last frame says why the picture stands still.
static Wake stay_stalled(Client *client) {
    if (!client->stall.under_way) {
        client->stall.under_way = true;
        play_note_stall(client);
        client->desc.transport->flush(client->desc.transport);
        RENDER_STEP(client->stats, "draw", present_draw(client));
        present_sound(client);
        if (is_blocked(client))
            log_line(client->desc.log, "Stalled for %.1f s. Packets pile up meanwhile.",
                     seconds_from_us(client->stall.until_us - client->now_us));
        else
            log_line(client->desc.log, "Stalled until the window is back.");
    }
    if (is_blocked(client)) return (Wake){client->stall.until_us, false};
    run_console(client);
    return (Wake){client->now_us + HIDDEN_PASS_US, false};
}

// Until the first thing that is due. While an answer is awaited, a packet ends the sleep too.
static Wake next_wake(Client *client) {
    const int64_t stall_us = stall_follow_plan(
        &client->stall, &client->desc.settings->client.stalls, client->joined_us, client->now_us);
    if (is_blocked(client)) return stay_stalled(client);

    const LocalPlayer *player = client->players;
    const JoinedGame *game = client->game;
    const bool fetching = (game && game->recovery.fetch) || loading_is_busy(client) ||
                          (client->travel && client->travel->state == CLIENT_TRAVEL_LOCATING);
    const bool awaiting =
        player->pending || client->travel || client->recents.asking ||
        (game && (game->catch_up.view.phase == PHASE_WAITING || !player->connection.answered));
    const int64_t wakes_us[] = {stall_us, play_wake_us(client),
                                pacer_deadline_us(&client->pacer, &client->pacer.frames),
                                console_wake_us(client->desc.console, client->now_us),
                                client->now_us + (fetching ? FETCH_PASS_US : HIDDEN_PASS_US)};
    Wake wake = {NEVER_US, awaiting};
    for (size_t i = 0; i < COUNT_OF(wakes_us); i++)
        wake.at_us = MIN(wake.at_us, wakes_us[i]);
    return wake;
}

bool client_wind_down(Client *client, Wake *wake) {
    begin_exit(client);
    measure_time(client);
    traffic_receive(client);
    const bool waiting = disconnect_tick(client);
    client->desc.transport->flush(client->desc.transport);
    *wake = (Wake){client->now_us + HIDDEN_PASS_US, true};
    return waiting;
}

static Wake end_pass(Client *client, Wake wake) {
    profiling_end_pass(client, wake);
    return wake;
}

// The numbers are the rows of the engine tick in docs/engine-tick.md; 13 and 23 are the server's.
// A step's name is what `stat tick` and traces show.
Wake client_tick(Client *client) {
    Stats *stats = client->stats;
    stats_begin_pass(stats); // 1-3: allocator tick, FPS and hitch chart, memory chart.
    STEP(stats, "animation usage", profiling_tick_anim_usage(client)); // 4
    measure_time(client);
    if (is_blocked(client)) return end_pass(client, stay_stalled(client));

    // The view sets the mouse lock as it draws, so that the frame before a stall releases it.
    STEP(stats, "input", read_platform_input(client));                            // 5
    STEP(stats, "clean up viewports", clean_up_viewports(client));                // 6
    if (!client->running) return end_pass(client, (Wake){client->now_us, false}); // 7: exit.
    if (is_hidden(client)) return end_pass(client, stay_stalled(client));
    client->stall.under_way = false;

    STEP(stats, "drop detail", present_choose_detail(client)); // 8
    STEP(stats, "receive", traffic_receive(client));
    STEP(stats, "async loading", loading_tick(client));            // 9
    STEP(stats, "seamless travel", loading_follow_server(client)); // 10
    STEP(stats, "world", play_tick(client));                       // 11
    STEP(stats, "viewport tick", tick_interactions(client));       // 12
    // The pass goes on after a travel begins, since the old game is played until the new one is in.
    STEP(stats, "client travel", client_travel_locate_server(client)); // 14
    STEP(stats, "pending level", tick_pending_levels(client));         // 15
    STEP(stats, "load pending map", load_pending_map(client));         // 16
    STEP(stats, "memory stats", stats_measure_memory(stats));          // 17
    STEP(stats, "transition screen", transition_update(client));       // 18
    STEP(stats, "send", send_requests(client)); // Before drawing, which may block for long.
    RENDER_STEP(stats, "draw", draw(client));   // 19
    STEP(stats, "block on loading", loading_block(client));  // 20
    STEP(stats, "audio", present_sound(client));             // 21
    RENDER_STEP(stats, "streaming", loading_stream(client)); // 22
    // 24, constraints, and the swap of 25 change the world, so they must fall on the same tick on
    // every machine. They run inside step 11: see world_step() and replica_step().
    STEP(stats, "commit map change", loading_finish_for_commit(client)); // 25
    return end_pass(client, next_wake(client));
}
