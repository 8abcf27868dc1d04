// A snapshot is a world as compressed bytes that are the same on every machine.
#pragma once

#include "shared/base/error.h"
#include "shared/base/memory.h"
#include "shared/sim/world.h"

Bytes snapshot_save(const World *world);
// It checks every value against the range in its schema, so the world is safe to step and to draw.
World *snapshot_load(const Game *game, const Level *level, Bytes snapshot, Error *error);
