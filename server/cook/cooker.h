// The state for cooking one map into a level, and the steps of that cook.
#pragma once

#include "server/cook/coverage.h"
#include "server/cook/object.h"
#include "shared/level/level.h"
#include "shared/settings/settings.h"
#include "shared/system/files.h"

typedef struct {
    Report *report;
    Level *level;
    const ObjectClass *classes; // The game's.
    const FolderList *content;  // As in CookDesc.
    Path *script;
    // The range of Tiled's squares that the level covers. An infinite map's range may start
    // anywhere.
    Bounds grid;
    MapPoint origin_px; // The level's top left corner, in Tiled's pixels.
    Images *images;
    Tilesets *tilesets;
    Templates *templates;
    Coverage walls;
    // For messages: the XML element that each of the level's objects and portals came from.
    const xmlNode *object_nodes[LEVEL_OBJECTS_MAX], *portal_nodes[LEVEL_PORTALS_MAX];
    uint16_t class_counts[OBJECT_CLASS_COUNT]; // How many of the level's objects are of each class.
} Cooker;

// A layer's settings, combined with those of the groups around it.
typedef struct {
    uint8_t depth;
    bool visible, above;
    bool collision; // The layer makes walls and is never drawn.
    bool solid;     // The layer makes walls and is drawn too.
    double opacity;
    uint32_t tint_argb;
    MapPoint offset_px, parallax;
} LayerContext;

static inline bool layer_is_drawn(const LayerContext *context) {
    return context->visible && !context->collision;
}

// Whether a layer's tiles make walls by their own properties and shapes. Hidden layers and layers
// with parallax make none.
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
    CookLayer *tile_layer, *object_layer, *image_layer; // NULL skips that kind of layer.
} LayerVisitor;
void visit_layers(Cooker *cooker, const xmlNode *map, const LayerVisitor *visitor);
// Completes `layer` from its context and adds it to the art, unless it holds nothing.
void add_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context, Layer layer);

// tile_layers.c
CookLayer cook_tile_layer;

// props.c
CookLayer cook_object_layer, cook_image_layer;

// level_objects.c
// Adds an object that lies at `placed`, if it is of one of the engine's or the game's classes.
// Returns false if the caller should go on to make walls from the object.
bool cook_level_object(Cooker *cooker, const MapObject *object, const Quad *placed);
// Once all the walls are known: resolves references, and drops or refuses what is misplaced.
bool settle_level_objects(Cooker *cooker);
bool has_room_for_object(const Cooker *cooker, uint8_t class_index);
void add_level_object(Cooker *cooker, const xmlNode *node, const LevelObject *object);
// The cell under the centre of a quad. It is off the map if that centre is.
Area cell_under_centre(const Level *level, const Quad *placed);
void warn_of_misplaced_point(Report *report, const xmlNode *node, const char *class_name);

// portals.c
// Returns false, and does nothing, if the object is not a portal.
bool cook_portal(Cooker *cooker, const MapObject *object, const Quad *placed);
void drop_portals_in_walls(Cooker *cooker);

// spawns.c
// Adds spawns to a level that has none. Returns false if there is no floor to put them on.
bool ensure_spawns(Cooker *cooker);
void warn_of_unreachable_spawns(Cooker *cooker); // Call it once the walls are known.
