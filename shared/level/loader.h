// Loads a level a slice at a time, so that play can go on meanwhile.
#pragma once

#include "shared/level/level.h"

typedef struct LevelLoader LevelLoader;

LevelLoader *level_loader_create(PackageSet *packages); // Takes them, and leaves the set empty.
void level_loader_destroy(LevelLoader *loader);

// One slice, of about a millisecond at most. When it is done, `*level` is the caller's.
LoadState level_loader_step(LevelLoader *loader, Level **level, Error *error);
