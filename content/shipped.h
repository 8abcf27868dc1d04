// The maps that ship, for the tool that makes them and the key that steps through them.
#pragma once

#include <string.h>

typedef enum { MAP_FOUNDRY, MAP_GLACIER, MAP_EXPANSE, SHIPPED_MAP_COUNT } ShippedMap;

static const char *const SHIPPED_MAP_NAMES[SHIPPED_MAP_COUNT] = {
    [MAP_FOUNDRY] = "foundry", [MAP_GLACIER] = "glacier", [MAP_EXPANSE] = "expanse"};

// The first follows the last, and any map that does not ship.
static inline ShippedMap shipped_map_after(const char *name) {
    for (ShippedMap map = 1; map < SHIPPED_MAP_COUNT; map++)
        if (strcmp(name, SHIPPED_MAP_NAMES[map - 1]) == 0) return map;
    return 0;
}
