// Level scripts, which run only on the server. They change the world by adding commands to the tick
// input, so clients need no script.
#pragma once

#include "server/save/save.h"
#include "server/travel/travel.h"

typedef struct Scripts Scripts;

// All that it points to must outlive the Scripts.
typedef struct {
    const Settings *settings;
    const Log *log;
    Clock *clock;
    Travel *travel;
    uint64_t seed; // For math.random.
} ScriptsDesc;

// Fails if the first script is missing or does not compile. `resumed` says that the first match is
// from a save.
Scripts *scripts_create(const ScriptsDesc *desc, bool resumed, Error *error);
void scripts_destroy(Scripts *scripts);

// Adds the waiting effects. Call it after the seats have added their commands.
void scripts_fill_tick_input(Scripts *scripts, const World *world, TickInput *tick_input);
// Runs the script's timers and handlers, after `world` has stepped `tick_input`.
void scripts_tick(Scripts *scripts, const World *world, const TickInput *tick_input,
                  const Events *events);

SavedScript scripts_save(Scripts *scripts, const World *world);
// For the loaded match that starts next. The caller keeps `saved`.
void scripts_restore(Scripts *scripts, const SavedScript *saved);

void scripts_collect_profile(Scripts *scripts, int64_t now_us);
bool scripts_run_profile(Scripts *scripts, const char *argument, Error *error);
