// Writes and reads the level's own package, one block at a time.
#pragma once

#include "shared/base/wire.h"
#include "shared/level/level.h"

// Start from zeros.
typedef struct {
    uint8_t section;
    uint32_t item;
} LevelCursor;

// Writes or reads the next block, and validates it in both directions. The simulation and the view
// rely on these checks and do not repeat them. Reading starts from a zeroed level.
LoadState level_wire_block(Wire *wire, Level *level, LevelCursor *cursor, Error *error);
