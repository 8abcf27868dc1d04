// One map on its way to being a level, and the steps that take it there.
#pragma once

#include "server/cook/coverage.h"
#include "server/cook/object.h"
#include "shared/level/level.h"
#include "shared/settings/settings.h"
#include "shared/system/files.h"

// Where one of the level's tether ends is from.
typedef struct {
    const xmlNode *node;
    uint32_t holder_id; // Tiled's. An anchor has no holder, which is 0.
} TetherObject;

typedef struct {
    Report *report;
    Level *level;
    const FolderList *content; // As in CookDesc.
    Path *script;
    Bounds grid; // The level's part of Tiled's squares. An infinite map's may start anywhere.
    MapPoint origin_px; // The level's top left corner, in Tiled's pixels.
    Images *images;
    Tilesets *tilesets;
    Templates *templates;
    Coverage walls;
    const xmlNode *marker_objects[LEVEL_MARKERS_MAX]; // Where each of the level's markers is from.
    const xmlNode *portal_objects[LEVEL_PORTALS_MAX];
    const xmlNode *door_objects[LEVEL_DOORS_MAX];
    TetherObject tether_objects[LEVEL_TETHER_ENDS_MAX];
} Cooker;

// A layer's settings, combined with those of the groups around it.
typedef struct {
    uint8_t depth;
    bool visible, above;
    bool collision; // It makes walls and is never drawn.
    bool solid;     // It makes walls and is drawn too.
    double opacity;
    uint32_t tint_argb;
    MapPoint offset_px, parallax;
} LayerContext;

static inline bool layer_is_drawn(const LayerContext *context) {
    return context->visible && !context->collision;
}

// Whether tiles there are walls by their own properties and shapes. With parallax they are scenery.
static inline bool layer_tiles_may_block(const LayerContext *context) {
    return context->visible && context->parallax.x == 1 && context->parallax.y == 1;
}

// layout.c: the grid and the size of a cell, from <map>.
bool cook_layout(Cooker *cooker, const xmlNode *map);

// properties.c: the mode and the script, from <map>.
bool cook_map_properties(Cooker *cooker, const xmlNode *map);

// layers.c
typedef void CookLayer(Cooker *cooker, const xmlNode *node, const LayerContext *context);
typedef struct {
    CookLayer *tile_layer, *object_layer, *image_layer; // NULL passes over that kind.
} LayerVisitor;
void visit_layers(Cooker *cooker, const xmlNode *map, const LayerVisitor *visitor);
// Completes `layer` from its context and adds it to the art, unless it holds nothing.
void add_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context, Layer layer);

// tile_layers.c
CookLayer cook_tile_layer;

// props.c
CookLayer cook_object_layer, cook_image_layer;

// markers.c: whether the object is a marker or a portal, which is then added at `centre_px`.
bool cook_marker(Cooker *cooker, const MapObject *object, MapPoint centre_px);
void drop_markers_in_walls(Cooker *cooker); // Once all the walls are known.
const char *marker_class(MarkerKind kind);
// What is off the map gives a cell that is off the map, and so counts as a wall.
uint16_t cell_of_position(const Level *level, double position_px);

// tethers.c: likewise for a ball or an anchor.
bool cook_tether_end(Cooker *cooker, const MapObject *object, MapPoint centre_px);
bool join_tethers(Cooker *cooker); // Once all the objects and walls are known.

// areas.c: adds a door or a trigger that lies at `placed`. False if the object may also make walls,
// as any does in a map with no script.
bool cook_area(Cooker *cooker, const MapObject *object, const Quad *placed);
void drop_misplaced_doors(Cooker *cooker); // Once all the other objects are settled.

// spawns.c: does nothing to a level that has a spawn. Fails if there is no floor.
bool ensure_spawns(Level *level);
void warn_of_unreachable_spawns(Cooker *cooker); // Of the map's own, once the walls are known.
