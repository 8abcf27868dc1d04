#include "client/world/replica.h"

#include "protocol/tick_codec.h"
#include "shared/log/world_report.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"

void replica_init(Replica *replica, const ClientDesc *desc, ClientMapChange *maps,
                  const Welcome *welcome) {
    *replica = (Replica){.desc = desc,
                         .game = game_find(welcome->game, &(Error){""}),
                         .run_id = welcome->run_id,
                         .players_max = welcome->players_max,
                         .maps = maps,
                         .newest_tick = welcome->tick,
                         .snapshot_needed = true,
                         .ticks = tick_log_create(welcome->players_max)};
}

void replica_destroy(Replica *replica) {
    desync_destroy(&replica->desync, replica->desc->log);
    past_worlds_destroy(&replica->past);
    tick_log_destroy(replica->ticks);
    world_destroy(replica->world);
}

void replica_note_tick(Replica *replica, uint32_t tick) {
    replica->newest_tick = MAX(replica->newest_tick, tick);
}

static void replace_world(Replica *replica, World *world) {
    world_destroy(replica->world);
    replica->world = world;
    if (world->level != replica->maps->level) desync_drop_suspect(&replica->desync);
    map_change_finish_swap(replica->maps, world->level);
}

// Swaps the confirmed world onto the next map. False if it must wait before this tick.
static bool make_swap(Replica *replica, const Swap *swap) {
    ClientMapChange *maps = replica->maps;
    if (swap->kind == SWAP_TRAVEL && maps->awaited.kind == SWAP_NONE)
        report_game_ending(replica->desc->log, replica->world);
    const SwapReadiness readiness = map_change_reach_swap(maps, swap);
    replica->snapshot_needed |= readiness == SWAP_WAS_MISSED;
    if (readiness != SWAP_IS_READY) return false;
    replace_world(replica, world_travel(replica->world, maps->next_level, swap));
    return true;
}

void replica_take_ticks(Replica *replica, const Ticks *ticks) {
    replica_note_tick(replica, ticks->tick);
    for (uint8_t i = 0; i < ticks->count; i++)
        tick_log_put_part(replica->ticks, &ticks->parts[i]);
}

uint32_t replica_backlog_ticks(const Replica *replica) {
    return replica->world ? replica->newest_tick - replica->world->tick : 0;
}

uint32_t replica_ready_ticks(Replica *replica) {
    if (replica->snapshot_needed) return 0;
    const uint32_t tick = replica->world->tick;
    // The log drops its oldest tick inputs first, so if the next one is still there, all are.
    if (replica->received_tick < tick || !tick_log_get(replica->ticks, tick + 1).data)
        replica->received_tick = tick;
    while (replica->received_tick < replica->newest_tick &&
           tick_log_get(replica->ticks, replica->received_tick + 1).data)
        replica->received_tick++;
    return replica->received_tick - tick;
}

typedef enum { READ_TICK, READ_NOT_HERE, READ_GARBLED } TickRead;

static TickRead read_next_tick(Replica *replica, const World *world, uint32_t *check) {
    const TickBytes bytes = tick_log_get(replica->ticks, world->tick + 1);
    if (!bytes.data) return READ_NOT_HERE;
    Wire wire = wire_reader(bytes.data, bytes.size);
    return tick_input_wire(&wire, world, &replica->tick_input, check) ? READ_TICK : READ_GARBLED;
}

static void hash_if_checked(Replica *replica) {
    const uint32_t tick = replica->world->tick;
    if (!tick_is_checked(tick)) return;
    replica->checked_hash = world_hash(replica->world);
    if (tick > replica->reported_tick)
        report_checkpoint(replica->desc->log, tick, replica->checked_hash);
    replica->reported_tick = MAX(replica->reported_tick, tick);
}

static void note_step_cost(Replica *replica, int64_t cost_us) {
    const int64_t estimate_us = replica->step_cost_us;
    median_filter_add(&replica->step_time, cost_us);
    const int64_t median_us = median_filter_us(&replica->step_time);
    replica->step_cost_us = CLAMP(median_us, estimate_us * 3 / 4, estimate_us * 5 / 4 + 2);
    replica->step_count++;
}

// `tick_input` is NULL if the world has come from a snapshot.
static void record_tick(Replica *replica, const TickInput *tick_input) {
    const World *world = replica->world;
    replica->follows_recorded &= tick_input != NULL;
    if (world->tick <= replica->recorded_tick) return;
    recorder_add_tick(replica->recorder->current, world,
                      replica->follows_recorded ? tick_input : NULL,
                      tick_input ? &replica->tick_events : NULL);
    replica->recorded_tick = world->tick;
    replica->follows_recorded = true;
}

// A recording also gets the events of ticks that a catch-up mutes.
static void step_world(Replica *replica, Events *events) {
    Events *own = &replica->tick_events;
    own->count = 0;
    world_step(replica->world, &replica->tick_input, replica->recorder->current ? own : events);
    for (uint16_t i = 0; i < own->count; i++)
        world_emit(replica->world, events, own->items[i]);
    if (replica->tick_input.swap.kind != SWAP_NONE)
        past_worlds_note_new_map(&replica->past, replica->world);
    else
        past_worlds_note_step(&replica->past, replica->world, events != NULL);
    if (!events && replica->past.catch_up_tick == replica->world->tick - 1)
        recorder_mark_stall(replica->recorder->current);
    record_tick(replica, &replica->tick_input);
}

bool replica_step(Replica *replica, Events *events) {
    if (replica->snapshot_needed || replica_backlog_ticks(replica) == 0) return false;
    Clock *clock = replica->desc->clock;
    const int64_t began_us = clock_now_us(clock);
    World *world = replica->world;
    uint32_t check = 0;
    const TickRead read = read_next_tick(replica, world, &check);
    if (read == READ_NOT_HERE) return false;
    if (read == READ_GARBLED ||
        (tick_is_checked(world->tick) && check != (uint32_t)replica->checked_hash))
        desync_notice(&replica->desync,
                      &(DesyncCase){world, read == READ_GARBLED ? NULL : &check, &replica->past,
                                    replica->ticks, replica->desc->log,
                                    &replica->desc->state_folder});
    replica->snapshot_needed = read == READ_GARBLED;
    const Swap *swap = &replica->tick_input.swap;
    if (read == READ_GARBLED || (swap->kind != SWAP_NONE && !make_swap(replica, swap)))
        return false;

    if (swap->kind != SWAP_NONE && events) events->count = 0; // Their positions are on the old map.
    step_world(replica, events);
    replica->paused_ticks += replica->world->paused;
    if (swap->kind != SWAP_NONE) report_map(replica->desc->log, replica->world, swap->kind);
    hash_if_checked(replica);
    clock_spend(clock, replica->desc->settings->client.step_cost_us);
    const int64_t ended_us = clock_now_us(clock);
    note_step_cost(replica, ended_us - began_us);
    if (replica->trace) trace_add_tick(replica->trace, replica->world->tick, began_us, ended_us);
    return true;
}

// Steps the suspect copy up to the server's snapshot, since worlds compare only at the same tick.
static void explain_desync(Replica *replica, const World *truth, int64_t now_us) {
    World *suspect = replica->desync.suspect;
    while (suspect->tick < truth->tick &&
           step_from_log(suspect, replica->ticks, &replica->tick_input, NULL))
        continue;
    desync_resolve(&replica->desync, truth, replica->desc->log, now_us);
}

// The match clock stands still in a pause, so it tells how much of a jump to `to` was played.
static uint32_t paused_ticks_between(const World *from, const World *to) {
    if (!from || !to->paused || to->level != from->level || to->tick < from->tick ||
        to->match.elapsed_ticks < from->match.elapsed_ticks)
        return 0;
    const uint32_t jumped_ticks = to->tick - from->tick;
    return jumped_ticks - MIN(to->match.elapsed_ticks - from->match.elapsed_ticks, jumped_ticks);
}

bool replica_load_snapshot(Replica *replica, Bytes snapshot, uint32_t epoch, int64_t now_us,
                           Error *error) {
    const ClientMapChange *maps = replica->maps;
    const Level *level = map_change_level_of(maps, epoch);
    if (!level) return true; // A swap has made this snapshot obsolete.
    const bool same_map = level == maps->level;
    World *world = snapshot_load(replica->game, level, snapshot, error);
    if (!world) return FAIL(error, "it sent a bad snapshot: %s", error->text);
    if (world->players_max != replica->players_max) {
        world_destroy(world);
        return FAIL(error, "it sent a snapshot of another match");
    }
    if (replica->desync.suspect && same_map) explain_desync(replica, world, now_us);
    const uint32_t tick_before = replica->world ? replica->world->tick : 0;
    if (!replica->world || !same_map)
        report_map(replica->desc->log, world, replica->world ? maps->server_how : SWAP_NONE);
    if (replica->snapshot_needed) {
        replica->jumped_ticks += world->tick - MIN(tick_before, world->tick);
        replica->paused_ticks += paused_ticks_between(replica->world, world);
    }
    if (replica->world && same_map)
        past_worlds_note_snapshot(&replica->past, world);
    else
        past_worlds_note_new_map(&replica->past, world);
    replace_world(replica, world);
    replica->snapshot_needed = false;
    replica->received_tick = world->tick;
    replica->reported_tick = MAX(replica->reported_tick, world->tick);
    replica_note_tick(replica, world->tick);
    record_tick(replica, NULL);
    hash_if_checked(replica);
    while (replica->world->tick < tick_before && replica_step(replica, NULL))
        continue;
    return true;
}
