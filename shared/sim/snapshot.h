// A world as bytes that are the same on every machine, and their hash.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "shared/base/error.h"
#include "shared/base/memory.h"
#include "shared/sim/world.h"

uint64_t world_hash(const World *world); // Allocates nothing.

Bytes snapshot_save(const World *world); // Compressed, and names the level's hash.
// Trusts nothing: whatever world it returns is safe to step and to draw.
World *snapshot_load(const Level *level, const uint8_t *data, size_t size, Error *error);

// Lists every field as a line such as "pawns[3].health = 80".
void world_dump(const World *world, FILE *out);

typedef struct {
    char text[288]; // Such as "pawns[3].health: 80 here, 75 there".
} WorldDifference;
// Finds the first field that differs. False if the worlds agree.
bool world_differs(const World *here, const World *there, WorldDifference *difference);
