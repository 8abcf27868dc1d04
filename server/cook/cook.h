// Cooking: from a Tiled map to the packages that both ends load. It shares no state between calls,
// so any thread may cook.
#pragma once

#include "server/cook/map_cook.h"
#include "shared/base/error.h"
#include "shared/level/package.h"
#include "shared/log/log.h"
#include "shared/settings/settings.h"
#include "shared/sim/game.h"
#include "shared/system/files.h"

typedef struct {
    const Game *game;          // Says which classes of object a map may hold.
    const Log *log;            // For warnings about parts of a map that were left out. May be NULL.
    const FolderList *content; // Searched before the content that ships. May be NULL.
} CookDesc;

// `map` is the name of a map in the content folders, or the path of a .tmx file. `script` gets the
// map's script, as in CookedMap, since that is in no package.
bool cook_map(const CookDesc *desc, const char *map, PackageSet *packages, Path *script,
              Error *error);
// Cooks the map, and loads the packages just as a client will.
bool cook_and_load(const CookDesc *desc, const char *map, CookedMap *cooked, Error *error);
