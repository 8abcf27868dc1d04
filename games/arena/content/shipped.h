// The maps that ship, for the tool that makes them.
#pragma once

typedef enum {
    MAP_FOUNDRY,
    MAP_GLACIER,
    MAP_EXPANSE,
    MAP_OUTPOST, // From here on, the stages of the wave mode.
    MAP_CAVERNS,
    MAP_SANCTUM,
    SHIPPED_MAP_COUNT
} ShippedMap;

enum { ARENA_COUNT = MAP_OUTPOST };

static const char *const SHIPPED_MAP_NAMES[SHIPPED_MAP_COUNT] = {
    [MAP_FOUNDRY] = "foundry", [MAP_GLACIER] = "glacier", [MAP_EXPANSE] = "expanse",
    [MAP_OUTPOST] = "outpost", [MAP_CAVERNS] = "caverns", [MAP_SANCTUM] = "sanctum"};
