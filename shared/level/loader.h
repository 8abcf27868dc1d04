// Packs a level, and loads one: whole, or a slice at a time so that play can go on meanwhile.
#pragma once

#include "shared/level/level.h"

typedef struct LevelLoader LevelLoader;

LevelLoader *level_loader_create(PackageSet *packages); // Takes them, and leaves the set empty.
void level_loader_destroy(LevelLoader *loader);

// Loads for about a millisecond at most. On LOAD_DONE the caller owns `*level`.
LoadState level_loader_step(LevelLoader *loader, Level **level, Error *error);

// Packages may come from any server, so this checks all that can be checked without knowing the
// game. game_check_level() checks the rest.
Level *level_load(const PackageSet *packages, Error *error);
// Packs a level and sets its hash. It refuses any level that level_load() would refuse.
bool level_pack(Level *level, PackageSet *packages, Error *error);
