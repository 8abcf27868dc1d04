// A map as a server holds it: the packages that clients fetch, and the level loaded from them.
#pragma once

#include "shared/level/level.h"
#include "shared/system/files.h"

typedef struct {
    PackageSet packages;
    Level *level; // NULL for no map.
    // The map's `script` property: the path of a .lua file, a script's bare name, or empty.
    Path script;
    // The server adds these.
    uint32_t epoch;
    Bytes manifest;
} CookedMap;

static inline void cooked_map_free(CookedMap *map) {
    package_set_free(&map->packages);
    level_destroy(map->level);
    bytes_free(&map->manifest);
    *map = (CookedMap){0};
}
