// A confirmed world whose hash is not the server's: from noticing it to the report of what
// differed.
#pragma once

#include "shared/log/log.h"
#include "shared/sim/world.h"
#include "shared/system/files.h"

typedef struct {
    World *suspect; // A copy from when it was noticed; NULL while the worlds agree.
    uint32_t tick, count;
    // A client that always disagrees asks for repairs ever more seldom.
    int64_t repair_after_us, backoff_us;
} Desync;

void desync_notice(Desync *desync, const World *world, const Log *log);
bool desync_wants_repair(const Desync *desync, int64_t now_us);
// Reports how the suspect differs from the server's world, and lets go of it.
void desync_resolve(Desync *desync, const World *truth, const Log *log, const Path *state_folder,
                    int64_t now_us);
void desync_destroy(Desync *desync);
