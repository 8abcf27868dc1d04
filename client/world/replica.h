// The confirmed world, which is stepped only by the server's tick inputs, and the backlog of tick
// inputs that it has yet to step.
#pragma once

#include "client/travel/map_change.h"
#include "client/world/desync.h"
#include "client/world/past_worlds.h"
#include "protocol/tick_log.h"
#include "shared/base/pacing.h"
#include "shared/record/recorder.h"

typedef struct {
    const ClientDesc *desc;
    const Game *game;
    uint64_t run_id;
    uint16_t players_max;
    ClientMapChange *maps; // Owns the level that the world is on.

    World *world;          // NULL until the first snapshot.
    bool snapshot_needed;  // The world cannot step again until a snapshot replaces it.
    uint32_t jumped_ticks; // Skipped by snapshots, since catch_up_tick() last reset it.
    uint32_t paused_ticks; // Stepped or skipped during a pause. Reset in the same way.
    TickLog *ticks;
    uint32_t newest_tick;   // The newest tick that the server is known to have reached.
    uint32_t received_tick; // Every tick input up to this one has arrived.

    uint64_t checked_hash;
    uint32_t reported_tick; // So that ticks stepped again after a repair are not logged again.
    PastWorlds past;
    Desync desync;

    const RecorderSlot *recorder;
    Events tick_events;     // Of one tick, for the recorder.
    uint32_t recorded_tick; // Ticks that are stepped again after a repair are not recorded again.
    // Whether the world was stepped from `recorded_tick` with no snapshot in between.
    bool follows_recorded;

    TickInput tick_input;
    MedianFilter step_time;
    int64_t step_cost_us; // Follows `step_time`, by at most a quarter for each step.
    uint32_t step_count;
    Trace *trace; // Gets a span for each step. May be NULL.
} Replica;

void replica_init(Replica *replica, const ClientDesc *desc, ClientMapChange *maps,
                  const Welcome *welcome);
void replica_destroy(Replica *replica);

void replica_note_tick(Replica *replica, uint32_t tick);
void replica_take_ticks(Replica *replica, const Ticks *ticks);
// A snapshot from the past repairs the world, which is then stepped forward to the tick it was on.
bool replica_load_snapshot(Replica *replica, Bytes snapshot, uint32_t epoch, int64_t now_us,
                           Error *error);

uint32_t replica_backlog_ticks(const Replica *replica);
// How many ticks of the backlog can be stepped now.
uint32_t replica_ready_ticks(Replica *replica);
bool replica_step(Replica *replica, Events *events); // False if the next tick input is not ready.
