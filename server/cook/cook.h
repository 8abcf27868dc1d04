// Cooking: from a Tiled map to the packages that both ends load.
#pragma once

#include "shared/base/error.h"
#include "shared/level/package.h"

// `map` is the name of a map in the content folder, or the path of a .tmx file.
bool cook_map(const char *map, PackageSet *packages, Error *error);
