// The server's part in an Agones fleet. A thread of its own talks to the sidecar, so the tick never
// waits for it. Outside a fleet the Fleet is NULL, which every function here accepts.
#pragma once

#include "shared/log/log.h"
#include "shared/settings/settings.h"
#include "shared/sim/world.h"

typedef struct Fleet Fleet;

// Reads AGONES_SDK_HTTP_PORT. Nothing is reported before the first pass.
bool fleet_create(const Settings *settings, const Log *log, Fleet **created, Error *error);
// Reports the shutdown of a server that has run, after which Agones may end the process.
void fleet_destroy(Fleet *fleet);

// Call it after each pass of the server. Returns when the next pass is due for the health report.
int64_t fleet_note_pass(Fleet *fleet, const World *world, int64_t now_us);
