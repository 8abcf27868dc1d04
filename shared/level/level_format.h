// The level's own package, a block at a time.
#pragma once

#include "shared/base/wire.h"
#include "shared/level/level.h"

// Start from zeros.
typedef struct {
    uint8_t section;
    uint32_t item;
} LevelCursor;

// Writes or reads the next block, and checks it either way. The simulation and the view rely on
// all that it checks without looking again. Reading starts from a level of zeros.
LoadState level_wire_block(Wire *wire, Level *level, LevelCursor *cursor, Error *error);
