// The log lines and events about a world. The server and the client write them in the same words,
// so that their logs can be compared.
#pragma once

#include <jansson.h>

#include "shared/log/log.h"
#include "shared/sim/world.h"

enum { CHECKPOINT_TICKS = 60 };

// Call after the map's first tick. `how` is SWAP_NONE for the first map.
void report_map(const Log *log, const World *world, SwapKind how);
void report_game_ending(const Log *log, const World *world);
void report_checkpoint(const Log *log, uint32_t tick, uint64_t hash); // Every CHECKPOINT_TICKS.

// Details of a player that only the server knows: extra columns and event fields for `status`.
typedef struct {
    char columns[128];
    json_t *fields; // The report takes ownership of them.
} SeatDetails;

typedef struct {
    const char *heading;
    SeatDetails (*of_seat)(const void *context, uint16_t seat);
    const void *context;
    json_t *fields; // Extra fields of the event itself. The report takes ownership of them.
} StatusDetails;

// `details` may be NULL.
void report_status(const Log *log, const World *world, const StatusDetails *details);
