// The rig's stand-ins for the disk and for name look-up.
#pragma once

#include "client/locator.h"
#include "server/cook/map_cook.h"
#include "tests/support/virtual_net.h"

// "arena", "second" and "third" are small and open. "hub" and "annex" are bare rooms, each with a
// portal that is named for the other and leads to it. "heavy" is "arena" with 2 MB of art. Any
// other is cooked from its file, as by the real server.
bool rig_map_cook(const char *name, CookedMap *map, Error *error);

typedef struct {
    MapCook base;
    const VirtualNet *net;
    int64_t cook_us, done_us;
    Path map;
} RigCook;

RigCook rig_cook(const VirtualNet *net);

// It knows the hosts "near", "far" and "nowhere".
enum { NEAR_PORT = 1, FAR_PORT, NOWHERE_PORT };

typedef struct {
    Locator base;
    Url url; // The last that it was asked for.
} RigLocator;

RigLocator rig_locator(void);
