// Cooks maps for a running server without holding up its tick.
#pragma once

#include "server/cook/cooked_map.h"

typedef enum { COOK_RUNNING, COOK_DONE, COOK_FAILED } CookState;

// One map at a time: after start(), poll() until it is no longer running.
typedef struct MapCook MapCook;
struct MapCook {
    void (*start)(MapCook *cook, const char *map);
    // Asks the cook to stop, and does not wait. It may then report a failure.
    void (*cancel)(MapCook *cook);
    CookState (*poll)(MapCook *cook, CookedMap *map, Error *error);
};
