// Cooking: from a Tiled map to the packages that both ends load.
#pragma once

#include "shared/base/error.h"
#include "shared/base/log.h"
#include "shared/level/package.h"

// `map` is the name of a map in the content folder, or the path of a .tmx file. What had to be left
// out of a map that is still playable is a warning on standard error.
bool cook_map(const char *map, PackageSet *packages, Error *error);
// The same, with the warnings going to `log`.
bool cook_map_with_log(const char *map, const Log *log, PackageSet *packages, Error *error);
