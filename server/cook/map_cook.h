// A cooked map, and the interface that cooks one for a running server without delaying its tick.
#pragma once

#include "shared/level/level.h"
#include "shared/system/files.h"

// A map as a server holds it: the packages that clients fetch, and the level loaded from them.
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

typedef enum { COOK_RUNNING, COOK_DONE, COOK_FAILED } CookState;

// One map at a time: after start(), poll() until it is no longer running.
typedef struct MapCook MapCook;
struct MapCook {
    void (*start)(MapCook *cook, const char *map);
    // Asks the cook to stop, and does not wait. It may then report a failure.
    void (*cancel)(MapCook *cook);
    CookState (*poll)(MapCook *cook, CookedMap *map, Error *error);
};
