// One map on its way to being a level, and the steps that take it there.
#pragma once

#include "server/cook/report.h"
#include "server/cook/tilesets.h"
#include "shared/level/level.h"

typedef struct {
    Report *report;
    Level *level;
    Tilesets *tilesets;
    const xmlNode *marker_objects[LEVEL_MARKERS_MAX]; // Where each of the level's markers is from.
    const xmlNode *portal_objects[LEVEL_PORTALS_MAX];
} Cooker;

// A layer's settings, combined with those of the groups around it.
typedef struct {
    uint8_t depth;
    bool visible, above, collision;
    double opacity;
    double x_px, y_px;
} LayerContext;

// layers.c: walls and art from every layer under <map>, and markers from its object layers.
void cook_layers(Cooker *cooker, const xmlNode *map);

// objects.c
void cook_objects(Cooker *cooker, const xmlNode *layer, const LayerContext *context);
void drop_markers_in_walls(Cooker *cooker); // Once all the walls are known.

// spawns.c: does nothing to a level that has a spawn. Fails if there is no floor.
bool ensure_spawns(Level *level);
