// Level scripts, which run on the server only. What they do enters the frame as commands.
#pragma once

#include <jansson.h>

#include "server/server.h"

typedef struct Scripts Scripts;

Scripts *scripts_create(Server *server, Error *error);
void scripts_destroy(Scripts *scripts);

// Adds the effects that are waiting to a frame that the seats have settled.
void scripts_fill_tick_input(Scripts *scripts, TickInput *tick_input);
// Tells the script of the frame that the world has just stepped, and of what came of it.
void scripts_hear(Scripts *scripts, const TickInput *tick_input, const Events *events);

// What a save keeps of the script, or NULL if none runs.
json_t *scripts_save(Scripts *scripts);
// For the match that starts next, which is a loaded one. `saved` may be NULL, and is borrowed.
void scripts_restore(Scripts *scripts, json_t *saved);

void scripts_collect_profile(Scripts *scripts);
bool scripts_run_profile(Scripts *scripts, const char *argument, Error *error);
