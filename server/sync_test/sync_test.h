// --sync-test: bots play a game with no network, and every tick is simulated in each of the ways
// that a client may come to it. All must give the same state, and the way that does not tells the
// cause.
#pragma once

#include "shared/settings/settings.h"
#include "shared/sim/world.h"

typedef struct {
    const Level *level;
    WorldDesc world; // Every seat is played.
    uint32_t tick_count;
} SyncTestDesc;

SyncTestDesc sync_test_describe(const Settings *settings, const Level *level);
// Fails with the tick, the member that differs, and the likely cause.
bool sync_test_run(const SyncTestDesc *desc, Error *error);
