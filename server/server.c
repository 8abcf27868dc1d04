#include "server/server.h"

#include <assert.h>
#include <jansson.h>

#include "protocol/tick_codec.h"
#include "server/commands.h"
#include "server/net/address_limits.h"
#include "server/net/broadcast.h"
#include "server/players/tick_builder.h"
#include "server/receive.h"
#include "server/state.h"
#include "server/travel/portals.h"
#include "shared/log/world_report.h"
#include "shared/sim/step.h"

// After a stall the server runs at most this much of the ticks that it missed, and drops the rest.
#define MISSED_MAX_US SECOND_US
#define HURRY_PASS_US MILLISECOND_US
// A run ends a day before its tick number would wrap, so that no deadline in ticks wraps either.
#define RUN_TICKS_MAX (UINT32_MAX - 24 * 60 * 60 * TICKS_PER_SECOND)

static const Refuse SHUTDOWN = {REFUSE_SHUTDOWN, "the server has shut down"};
static const Refuse RESTART = {REFUSE_RESTART, "the server has shut down, perhaps to restart"};

// Links are needed for seats and spectators, for clients that are joining, and for the old links of
// players who have reconnected.
uint16_t server_link_count(const Settings *settings) {
    return (uint16_t)(settings->server.max_players * 3 / 2 + settings->server.max_spectators + 32);
}

static void release(Server *server) {
    if (server->scripts) scripts_destroy(server->scripts);
    recorder_slot_close(&server->recorder, server->desc.log);
    stats_destroy(server->stats);
    download_server_destroy(&server->downloads);
    peers_destroy(&server->peers);
    seats_destroy(&server->seats);
    tick_log_destroy(server->history);
    world_destroy(server->world);
    travel_destroy(&server->travel);
    bans_close(&server->bans);
    memory_free(server);
}

// Loads what decides who may join: trusted servers' keys, the secrets and the bans.
static bool load_access_control(Server *server, Error *error) {
    const ServerDesc *desc = &server->desc;
    const Settings *settings = desc->settings;
    return tickets_init(&server->tickets, &desc->identity, desc->seed, settings->server.trust,
                        error) &&
           admission_set_secrets(&server->admission, settings->run.password,
                                 settings->run.admin_secret, &desc->identity.public_key, error) &&
           bans_open(&server->bans, desc->data_folder, desc->log, error);
}

static void create_match(Server *server, CookedMap *first_map) {
    const ServerDesc *desc = &server->desc;
    const Settings *settings = desc->settings;
    travel_init(&server->travel, desc->settings, desc->log, desc->cook, &server->peers, desc->url,
                first_map);
    if (desc->resumed)
        travel_resume(&server->travel, &desc->resumed->save->options);
    else if (desc->starts_rotation)
        server->travel.entry = rotation_enter_first(desc->settings);
    const WorldDesc world = {desc->game, (uint16_t)settings->server.max_players,
                             ticks_from_us(settings->server.time_limit_us), desc->seed,
                             settings->server.mode};
    server->pacer = pacer_start(clock_now_us(desc->clock), 0);
    server->rate.hz = TICKS_PER_SECOND;
    server->world = world_create(server->travel.present.level, &world);
    server->checked_hash = world_hash(server->world);
    server->history = tick_log_create(world.players_max);
    server->seats = seats_create(settings, desc->log, server->world, desc->seed);
    report_map(desc->log, server->world, SWAP_NONE);
}

static void create_network(Server *server) {
    const ServerDesc *desc = &server->desc;
    server->peers = peers_create(server_link_count(desc->settings), &server->seats,
                                 &server->downloads, desc->log);
    server->handshake = (Handshake){.peers = &server->peers,
                                    .admission = &server->admission,
                                    .bans = &server->bans,
                                    .tickets = &server->tickets,
                                    .map = &server->travel.present,
                                    .identity = &desc->identity,
                                    .run_id = desc->seed,
                                    .unix_offset_us = desc->unix_offset_us};
    server->downloads = (DownloadServer){.present = &server->travel.present,
                                         .next = &server->travel.next,
                                         .world = &server->world,
                                         .history = server->history};
    download_server_renew_budget(&server->downloads);
    server->chat.recorder = &server->recorder;
}

static bool start_scripts_and_recording(Server *server, Error *error) {
    const ServerDesc *desc = &server->desc;
    const ScriptsDesc scripts = {desc->settings, desc->log, desc->clock, &server->travel,
                                 desc->seed};
    server->scripts = scripts_create(&scripts, desc->resumed != NULL, error);
    const char *file = desc->settings->run.record.text;
    return server->scripts &&
           (*file == '\0' ||
            recorder_slot_start(&server->recorder, file, server->world, desc->log, error));
}

static void start_saves(Server *server) {
    const ServerDesc *desc = &server->desc;
    const SavesDesc saves = {.settings = desc->settings,
                             .log = desc->log,
                             .clock = desc->clock,
                             .unix_offset_us = desc->unix_offset_us,
                             .data_folder = desc->data_folder,
                             .address = {.ip = desc->ip, .port = desc->port},
                             .seed = desc->seed,
                             .seats = &server->seats,
                             .bans = &server->bans,
                             .travel = &server->travel,
                             .scripts = server->scripts};
    server->saves = saves_create(&saves, desc->url, desc->resumed);
}

Server *server_create(const ServerDesc *desc, CookedMap *first_map, Error *error) {
    Server *server = NEW(Server, 1);
    server->desc = *desc;
    server->given_log = desc->log;
    server->log = *desc->log;
    server->log.dated = desc->settings->server.log_times;
    server->desc.log = &server->log;
    desc->console->check_setting = server_check_setting;
    if (!load_access_control(server, error)) {
        memory_free(server);
        return NULL;
    }
    create_match(server, first_map);
    create_network(server);
    server->stats = stats_create(PROGRAM_SERVER, desc->settings, &server->log, desc->clock);
    if (!start_scripts_and_recording(server, error)) {
        release(server);
        return NULL;
    }
    start_saves(server);
    return server;
}

const World *server_world(const Server *server) { return server->world; }

void server_announce_restart(Server *server) {
    server->interrupted = true;
    if (!server->desc.settings->server.local) peers_close_all(&server->peers, RESTART);
}

void server_destroy(Server *server) {
    peers_close_all(&server->peers, SHUTDOWN);
    saves_close(server->saves, !server->interrupted);
    log_event(server->desc.log, "exit", "{sIsfsI}", "tick", (json_int_t)server->world->tick,
              "worst_frame_ms", ms_from_us(server->worst_pass_us), "late_ticks",
              (json_int_t)server->late_ticks);
    release(server);
}

bool server_must_restart(const Server *server) {
    return server->world->tick >= RUN_TICKS_MAX && !saves_are_restoring(server->saves);
}

// The match and its map pass to the new run in memory, so that neither needs a file.
Server *server_restart(Server *server, uint64_t seed, Error *error) {
    log_line(server->desc.log,
             "The tick counter is nearly full, so the match goes on in a new run.");
    peers_close_all(&server->peers, RESTART);
    Resumption resumed = {.save = saves_capture(server->saves)};
    resumed.name = saves_close(server->saves, false);
    if (resumed.name.text[0] == '\0') resumed.name = (SaveName){"the last run"};

    ServerDesc desc = server->desc;
    const Url url = server->travel.url;
    desc.log = server->given_log;
    desc.url = &url;
    desc.resumed = &resumed;
    desc.seed = seed;
    CookedMap map = travel_release_map(&server->travel);
    const bool cooking = server->travel.cooking;
    RecorderSlot recorder = server->recorder;
    server->recorder = (RecorderSlot){0};
    desc.settings->run.record = (Path){""}; // The recording that is under way goes on.
    release(server);

    server = server_create(&desc, &map, error);
    if (server) {
        server->travel.cooking = cooking; // The cook's result must still be collected.
        server->recorder = recorder;
    } else {
        recorder_slot_close(&recorder, desc.log);
    }
    cooked_map_free(&map);
    save_destroy(resumed.save);
    return server;
}

static bool is_idle(const Server *server) {
    return server->peers.count == 0 && seats_idle(&server->seats) &&
           !travel_is_busy(&server->travel) && !saves_are_busy(server->saves);
}

// Adds the time since the last pass to the accumulator of ticks. An idle server is owed no ticks.
static void measure_time(Server *server) {
    server->now_us = clock_now_us(server->desc.clock);
    const int64_t elapsed_us = pacer_begin_pass(&server->pacer, server->now_us);
    if (!is_idle(server)) rate_feed(&server->rate, elapsed_us);
    server->dropped_us += rate_forgive(&server->rate, MISSED_MAX_US);
    if (server->dropped_us == 0 || server->now_us - server->dropped_logged_us < SECOND_US) return;
    log_warning(server->desc.log,
                "The server fell behind: it runs 1 s of missed ticks and drops %.3f s.",
                seconds_from_us(server->dropped_us));
    server->dropped_us = 0;
    server->dropped_logged_us = server->now_us;
}

// The history keeps each tick input as clients are sent it, for the broadcast and for catch-up.
static void add_to_history(Server *server) {
    uint8_t *bytes = SCRATCH(&server->stats->arena, uint8_t, TICK_INPUT_SIZE_MAX);
    Wire wire = wire_writer(bytes, TICK_INPUT_SIZE_MAX);
    uint32_t check = (uint32_t)server->checked_hash;
    const bool written = tick_input_wire(&wire, server->world, &server->tick_input, &check);
    assert(written);
    (void)written;
    tick_log_put(server->history, server->world->tick + 1,
                 (TickBytes){bytes, (uint16_t)wire_size(&wire)});
}

// Returns the change of map that the next tick makes, if any.
static Swap due_swap(Server *server) {
    Travel *travel = &server->travel;
    if (!travel_swap_is_due(travel, server->world)) return (Swap){.kind = SWAP_NONE};
    if (travel->change.kind != SWAP_COMMIT) seats_end_match(&server->seats);
    if (travel->change.loads) saves_begin_loaded_match(server->saves, travel->next.level);
    return travel_begin_swap(travel);
}

// Collects all that the next tick depends on.
static void build_tick_input(Server *server, TickInput *tick_input) {
    tick_input->swap = due_swap(server);
    STEP(server->stats, "inputs and bots", tick_builder_begin(&server->seats, tick_input));
    saves_fill_tick_input(server->saves, tick_input);
    scripts_fill_tick_input(server->scripts, server->world, tick_input);
    add_to_history(server);
}

static void swap_map(Server *server, const Swap *swap) {
    server->world = travel_swap(&server->travel, server->world, swap);
    seats_follow(&server->seats, server->world);
    stats_mark(server->stats, MARK_MAP_CHANGE);
}

static void report_tick(Server *server, SwapKind swap) {
    const World *world = server->world;
    if (swap != SWAP_NONE) report_map(server->desc.log, world, swap);
    if (!tick_is_checked(world->tick)) return;
    server->checked_hash = world_hash(world);
    report_checkpoint(server->desc.log, world->tick, server->checked_hash);
}

// A recording marks where a player stalled, so that a viewer can jump there.
static void add_to_recording(Server *server) {
    enum { MARKED_SILENCE_TICKS = TICKS_PER_SECOND / 2 };
    Recorder *recorder = server->recorder.current;
    for (uint16_t seat = 0; seat < server->world->seat_count; seat++)
        if (server->seats.items[seat].silent_ticks == MARKED_SILENCE_TICKS)
            recorder_mark_stall(recorder);
    recorder_add_tick(recorder, server->world, &server->tick_input, &server->events);
}

// Runs at most one tick. A server that is behind starts its next pass at once, so it reads inputs
// between ticks.
static void tick_world(Server *server) {
    if (!rate_take(&server->rate)) return;
    Stats *stats = server->stats;
    stats_end_frame(stats);
    if (rate_behind(&server->rate)) {
        server->late_ticks++;
        stats_mark(stats, MARK_CATCH_UP);
    }
    TickInput *tick_input = &server->tick_input;
    build_tick_input(server, tick_input);
    // 25: commit map change. Server travel and seamless travel end in this swap too.
    if (tick_input->swap.kind != SWAP_NONE)
        STEP(stats, "swap map", swap_map(server, &tick_input->swap));
    server->events.count = 0;
    // 24: the step rebuilds the constraints' tables first, if a new map has marked them dirty.
    stats->trace.tick = server->world->tick + 1;
    STEP(stats, "simulate", world_step(server->world, tick_input, &server->events));
    STEP(stats, "send ticks", broadcast_tick_input(&server->peers, server->history));
    if (server->recorder.current) STEP(stats, "record", add_to_recording(server));
    report_tick(server, tick_input->swap.kind);
    STEP(stats, "script",
         scripts_tick(server->scripts, server->world, tick_input, &server->events));
    portals_tick(&server->travel, &server->peers);
    download_server_renew_budget(&server->downloads);
    peers_expire(&server->peers, server->now_us);
    address_limits_make_room(&server->peers, server->now_us);
}

// An empty server needs a timer only if it has commands to run, or statistics to report.
static int64_t idle_wake_us(const Server *server) {
    if (server->console_held) return server->now_us;
    const int64_t chart_us = server->desc.settings->run.memory_chart_us;
    int64_t wake_us = console_wake_us(server->desc.console, server->now_us);
    if (server->stats->groups != 0) wake_us = MIN(wake_us, server->now_us + SECOND_US);
    return chart_us > 0 ? MIN(wake_us, server->now_us + chart_us) : wake_us;
}

// A busy server sleeps until its next tick, and is not woken by packets. That halves the cost of
// reading them, and inputs have to wait for the tick anyway.
static Wake next_wake(Server *server) {
    const int64_t now_us = clock_now_us(server->desc.clock);
    server->worst_pass_us = MAX(server->worst_pass_us, now_us - server->now_us);
    if (is_idle(server)) return (Wake){idle_wake_us(server), true};
    const int64_t tick_us = pacer_deadline_us(&server->pacer, &server->rate);
    const bool hurry = now_us < server->hurry_until_us;
    return (Wake){hurry ? MIN(tick_us, now_us + HURRY_PASS_US) : tick_us, false};
}

// Hold --exec until every bot has joined. One tick can add at most TICK_COMMANDS_MAX players.
static bool is_seating_first_bots(const Server *server) {
    return (int64_t)server->world->tick * TICK_COMMANDS_MAX < server->desc.settings->server.bots;
}

static void run_console(Server *server) {
    recorder_slot_poll(&server->recorder, server->desc.log);
    server->console_held = server->travel.flushing || saves_are_restoring(server->saves) ||
                           is_seating_first_bots(server);
    console_run(server->desc.console, server->now_us, !server->console_held, server_run_command,
                server);
}

// The numbers are the rows of the engine tick in docs/architecture.md; the rest are the client's.
// A step's name is what `stat tick` and traces show.
//
// A change of map is a swap in a tick input, so that every world makes it on the same tick. That is
// why 13 comes before 11, whose tick input it decides, and why 24 and 25 are inside tick_world().
Wake server_tick(Server *server) {
    Stats *stats = server->stats;
    stats_begin_pass(stats); // 1-3: allocator tick, FPS and hitch chart, memory chart.
    if (is_idle(server)) stats_drop_frame(stats); // Its sleep must not count as a hitch.
    measure_time(server);
    STEP(stats, "receive", receive_packets(server));
    STEP(stats, "console", run_console(server));
    STEP(stats, "seamless travel", travel_advance(&server->travel, server->world));  // 10
    STEP(stats, "server travel", travel_count_down(&server->travel, server->world)); // 13
    STEP(stats, "world", tick_world(server));                                        // 11, 24, 25
    STEP(stats, "memory stats", stats_measure_memory(stats));                        // 17
    STEP(stats, "script call graph",
         scripts_collect_profile(server->scripts, server->now_us)); // 23
    STEP(stats, "saves", saves_tick(server->saves, server->peers.count > 0));
    STEP(stats, "send", server->desc.transport->flush(server->desc.transport));
    const Wake wake = next_wake(server);
    stats_end_pass(stats, wake.at_us);
    return wake;
}
