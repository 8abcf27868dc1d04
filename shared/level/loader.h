// Packs a level, and loads one: whole, or a slice at a time so that play can go on meanwhile.
#pragma once

#include "shared/level/level.h"

typedef struct LevelLoader LevelLoader;

LevelLoader *level_loader_create(PackageSet *packages); // Takes them, and leaves the set empty.
void level_loader_destroy(LevelLoader *loader);

// One slice, of about a millisecond at most. When it is done, `*level` is the caller's.
LoadState level_loader_step(LevelLoader *loader, Level **level, Error *error);

// Packages may come from any server, so this checks all that can be checked without knowing the
// game. game_check_level() checks the rest.
Level *level_load(const PackageSet *packages, Error *error);
// The reverse, which refuses what level_load() would. It sets the level's hash.
bool level_pack(Level *level, PackageSet *packages, Error *error);
