// The log lines and events about a world. The server and the client write them in the same words,
// so that their logs can be compared.
#pragma once

#include <jansson.h>

#include "shared/log/log.h"
#include "shared/sim/world.h"

enum { CHECKPOINT_TICKS = 60 };

// After the map's first tick. `how` is SWAP_NONE for a start.
void report_map(const Log *log, const World *world, SwapKind how);
void report_game_ending(const Log *log, const World *world);
void report_checkpoint(const Log *log, uint32_t tick, uint64_t hash); // If the tick is one.

// What only the server knows of a person, as further columns of a status and fields of its event.
typedef struct {
    char columns[128];
    json_t *fields; // The report takes ownership of them.
} SeatDetails;

typedef struct {
    const char *heading;
    SeatDetails (*of_seat)(const void *context, uint16_t seat);
    const void *context;
    json_t *fields; // For the event itself. The report takes them.
} StatusDetails;

void report_status(const Log *log, const World *world, const StatusDetails *details); // Or NULL.
