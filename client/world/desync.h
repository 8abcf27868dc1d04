// A desync is a confirmed world whose hash differs from the server's. This module finds the tick
// where it went wrong, saves the evidence, and limits how often a repair is requested.
#pragma once

#include "client/world/past_worlds.h"
#include "shared/record/recorder.h"
#include "shared/system/files.h"

typedef struct {
    World *suspect; // A copy of the wrong world. NULL while the worlds agree.
    uint32_t tick;  // The first tick known to be wrong. 0 until there has been a desync.
    uint32_t count;
    bool explained;     // Whether the first difference was found without the server's snapshot.
    Path folder;        // Where the evidence is saved. Empty if none is kept.
    Recorder *recorder; // It finishes the evidence's recording in the background.
    // A client that always disagrees asks for repairs ever more seldom.
    int64_t repair_after_us, backoff_us;
} Desync;

typedef struct {
    const World *world;
    // The server's hash of this tick. NULL if the fault was an unreadable tick input.
    const uint32_t *server_check;
    const PastWorlds *past;
    const TickLog *ticks;
    const Log *log;
    const Path *state_folder;
} DesyncCase;

void desync_notice(Desync *desync, const DesyncCase *seen);
bool desync_wants_repair(const Desync *desync, int64_t now_us);
// The server's snapshot has come. `desync->suspect` should have been stepped up to its tick.
void desync_resolve(Desync *desync, const World *truth, const Log *log, int64_t now_us);
void desync_drop_suspect(Desync *desync);
void desync_destroy(Desync *desync, const Log *log);
