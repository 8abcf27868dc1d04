#include "server/server.h"

#include <assert.h>
#include <jansson.h>

#include "protocol/frame_codec.h"
#include "protocol/report.h"
#include "server/state.h"
#include "shared/base/text.h"
#include "shared/sim/snapshot.h"

#define MISSED_MAX_US SECOND_US // After a stall, running more would throw every player about.
#define HURRY_PASS_US MILLISECOND_US
#define IDLE_PASS_US (100 * MILLISECOND_US) // Often enough for standard input.

// Beside the seats: those who are joining, and the links that reconnecting players left behind.
uint16_t server_link_count(const Settings *settings) {
    return (uint16_t)(settings->server.max_players * 3 / 2 + 32);
}

Server *server_create(const ServerDesc *desc) {
    const Settings *settings = desc->settings;
    const WorldDesc world = {.players_max = (uint16_t)settings->server.max_players,
                             .time_limit_ticks = (uint32_t)(settings->server.time_limit_us *
                                                            TICKS_PER_SECOND / SECOND_US),
                             .seed = desc->seed};
    Server *server = NEW(Server, 1);
    server->desc = *desc;
    server->pacer = pacer_start(clock_now_us(desc->clock), 0);
    server->rate.hz = TICKS_PER_SECOND;
    server->world = world_create(desc->level, &world);
    server->checked_hash = world_hash(server->world);
    server->history = frame_log_create(world.players_max);
    server->seats = seats_create(settings, desc->log, server->world, desc->seed);
    server->peers.capacity = server_link_count(settings);
    server->peers.items = NEW(Peer, server->peers.capacity);
    server->supply = (Supply){desc->packages, server->world, server->history, {0}, 0, 0, 0};
    supply_renew_budget(&server->supply);
    report_map(desc->log, server->world);
    return server;
}

void server_destroy(Server *server) {
    peers_close_all(server, "the server has shut down");
    log_event(server->desc.log, "exit", "{sIsfsI}", "tick", (json_int_t)server->world->tick,
              "worst_frame_ms", (double)server->worst_pass_us / 1e3, "late_ticks",
              (json_int_t)server->late_ticks);
    supply_destroy(&server->supply);
    memory_free(server->peers.items);
    seats_destroy(&server->seats);
    frame_log_destroy(server->history);
    world_destroy(server->world);
    memory_free(server);
}

const World *server_world(const Server *server) { return server->world; }

static bool run_command(void *program, CommandId id, const char *argument, Error *error) {
    Server *server = program;
    switch (id) {
    case COMMAND_STATUS:
        report_status(server->desc.log, server->world);
        return true;
    case COMMAND_BOTS:
        return settings_apply(server->desc.settings, settings_find("server.bots", error), argument,
                              error);
    case COMMAND_PAUSE:
        return text_parse_switch(argument, &server->seats.paused, error);
    default:
        return FAIL(error, "it is not a command of the server");
    }
}

static bool is_idle(const Server *server) {
    return server->peers.count == 0 && seats_idle(&server->seats);
}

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

static void record_frame(Server *server) {
    uint8_t bytes[FRAME_SIZE_MAX];
    Wire wire = wire_writer(bytes, sizeof bytes);
    uint32_t check = (uint32_t)server->checked_hash;
    const bool written = frame_wire(&wire, server->world, &server->frame, &check);
    assert(written);
    (void)written;
    frame_log_put(server->history, server->world->tick + 1,
                  (FrameBytes){bytes, (uint16_t)wire_size(&wire)});
}

static void tick_world(Server *server) {
    if (!rate_take(&server->rate)) return;
    server->late_ticks += rate_behind(&server->rate);
    World *world = server->world;
    seats_settle_frame(&server->seats, &server->frame);
    record_frame(server);
    world_step(world, &server->frame, NULL);
    peers_send_frame(server);
    if (tick_is_checked(world->tick)) {
        server->checked_hash = world_hash(world);
        report_checkpoint(server->desc.log, world->tick, server->checked_hash);
    }
    supply_renew_budget(&server->supply);
    peers_expire(server);
}

// Reading once a tick costs half of waking for each packet, and inputs wait for the tick anyway.
static Wake next_wake(Server *server) {
    const int64_t now_us = clock_now_us(server->desc.clock);
    const int64_t console_us = console_wake_us(server->desc.console, server->now_us);
    server->worst_pass_us = MAX(server->worst_pass_us, now_us - server->now_us);
    if (is_idle(server)) return (Wake){MIN(now_us + IDLE_PASS_US, console_us), true};
    const int64_t tick_us = pacer_deadline_us(&server->pacer, &server->rate);
    const bool hurry = now_us < server->peers.hurry_until_us;
    return (Wake){hurry ? MIN(tick_us, now_us + HURRY_PASS_US) : tick_us, false};
}

Wake server_tick(Server *server) {
    measure_time(server);
    peers_receive(server);
    console_run(server->desc.console, server->now_us, true, run_command, server);
    tick_world(server);
    server->desc.transport->flush(server->desc.transport);
    return next_wake(server);
}
