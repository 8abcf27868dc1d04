// Cooks maps for a running server without holding up its tick.
#pragma once

#include "shared/base/files.h"
#include "shared/level/level.h"

typedef struct {
    PackageSet packages;
    Level *level; // NULL for no map.
    // What its `script` property names: the path of a .lua file, or a script's bare name; or empty.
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

typedef enum { COOK_RUNNING, COOK_DONE, COOK_FAILED } CookState;

// One map at a time: after start(), poll() until it is no longer running.
typedef struct MapCook MapCook;
struct MapCook {
    void (*start)(MapCook *cook, const char *map);
    CookState (*poll)(MapCook *cook, CookedMap *map, Error *error);
};
