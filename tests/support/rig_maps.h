// The rig's stand-ins for the disk and for name look-up.
#pragma once

#include "client/locator.h"
#include "server/cook/map_cook.h"
#include "shared/sim/game.h"
#include "tests/support/virtual_net.h"

// Stands in for the cooker.
typedef bool RigMaps(const Game *game, const char *name, CookedMap *map, Error *error);

// "first", "second" and "third" are small and open. "hub" and "annex" are bare rooms, each with a
// portal that is named for the other and leads to it. "heavy" is "first" with 2 MB of art. Any
// other is cooked from its file, as by the real server.
RigMaps rig_map_cook;
// Names a level that was built in memory, packs it, and loads the packages.
bool rig_map_pack(const Game *game, Level *level, const char *name, CookedMap *map, Error *error);

typedef struct {
    MapCook base;
    const VirtualNet *net;
    const Game *game;
    RigMaps *maps;
    int64_t cook_us, done_us;
    Path map;
} RigCook;

RigCook rig_cook(const VirtualNet *net, const Game *game, RigMaps *maps);

// It knows the hosts "near", "far" and "nowhere".
enum { NEAR_PORT = 1, FAR_PORT, NOWHERE_PORT };

typedef struct {
    Locator base;
    Url url; // The last that it was asked for.
    const VirtualNet *net;
    uint8_t dead_count;    // A server that has moved has this many silent addresses before its own.
    uint32_t repeat_count; // Of look-ups that were made again.
} RigLocator;

RigLocator rig_locator(const VirtualNet *net);
