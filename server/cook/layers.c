// The tree of groups and layers, flattened in drawing order.
#include "server/cook/cooker.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "server/cook/layer_data.h"
#include "server/cook/xml.h"

enum { LAYER_DEPTH_MAX = 64 };

static bool is_drawn(const LayerContext *context) {
    return context->visible && !context->collision;
}

static LayerContext enter_layer(Report *report, const xmlNode *node, const LayerContext *outer) {
    const double opacity = xml_real(report, node, "opacity", 1);
    return (LayerContext){
        .depth = (uint8_t)(outer->depth + 1),
        .visible = outer->visible && xml_integer(report, node, "visible", 1, 0, 1),
        .above = xml_bool_property(report, node, "above", outer->above),
        .collision = outer->collision || strcasecmp(xml_text(node, "name", ""), "collision") == 0,
        .opacity = outer->opacity * CLAMP(opacity, 0, 1),
        .x_px = outer->x_px + xml_real(report, node, "offsetx", 0),
        .y_px = outer->y_px + xml_real(report, node, "offsety", 0),
    };
}

static void report_effect_omissions(Report *report, const xmlNode *node) {
    if (xml_rgb(report, node, "tintcolor", 0xffffff) != 0xffffff)
        report_omission(report, node, OMITTED_TINT);
    if (xml_real(report, node, "parallaxx", 1) != 1 || xml_real(report, node, "parallaxy", 1) != 1)
        report_omission(report, node, OMITTED_PARALLAX);
    if (strcmp(xml_text(node, "mode", "normal"), "normal") != 0)
        report_omission(report, node, OMITTED_BLEND_MODE);
}

static void add_walls(Level *level, const uint32_t *gids) {
    for (size_t cell = 0; cell < level_cell_count(level); cell++)
        if (gids[cell] != 0) level->solid[cell] = true;
}

static void add_art(Cooker *cooker, const xmlNode *node, const LayerContext *context,
                    const uint32_t *gids) {
    Level *level = cooker->level;
    if (level->art.layer_count == level_layers_max(level)) {
        report_failure(cooker->report, node, "a map of this size has at most %d layers; merge some",
                       level_layers_max(level));
        return;
    }
    Layer *layer = &level->art.layers[level->art.layer_count++];
    *layer = (Layer){.squares = NEW(uint32_t, level_cell_count(level)),
                     .opacity = (uint8_t)lround(context->opacity * UINT8_MAX),
                     .above = context->above};
    for (size_t cell = 0; cell < level_cell_count(level) && !cooker->report->failed; cell++) {
        if ((gids[cell] & SQUARE_TILE_MASK) == 0) continue;
        const PlacedTile tile = tilesets_place(cooker->tilesets, node, gids[cell]);
        layer->squares[cell] = tile.square;
        if (tile.solid) level->solid[cell] = true;
    }
}

static void cook_tile_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context) {
    // A collision layer is usually hidden, and counts all the same.
    if (!context->visible && !context->collision) return;
    if (context->x_px != 0 || context->y_px != 0)
        report_omission(cooker->report, node, OMITTED_OFFSET);
    const size_t cell_count = level_cell_count(cooker->level);
    uint32_t *gids = NEW(uint32_t, cell_count);
    if (layer_data_read(cooker->report, node, gids, cell_count)) {
        if (context->collision)
            add_walls(cooker->level, gids);
        else
            add_art(cooker, node, context, gids);
    }
    memory_free(gids);
}

static void cook_image_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context) {
    if (is_drawn(context) && xml_child(node, "image"))
        report_omission(cooker->report, node, OMITTED_IMAGE_LAYER);
}

typedef void CookLayer(Cooker *cooker, const xmlNode *node, const LayerContext *context);
static CookLayer cook_group;

// NULL for any other element, which may be from a newer Tiled.
static CookLayer *find_layer_kind(const xmlNode *node) {
    static const struct {
        const char *element;
        CookLayer *cook;
    } kinds[] = {{"layer", cook_tile_layer},
                 {"objectgroup", cook_objects},
                 {"imagelayer", cook_image_layer},
                 {"group", cook_group}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (xml_is(node, kinds[i].element)) return kinds[i].cook;
    return NULL;
}

static void cook_group(Cooker *cooker, const xmlNode *group, const LayerContext *context) {
    Report *report = cooker->report;
    if (context->depth > LAYER_DEPTH_MAX)
        report_failure(report, group, "groups nest at most %d deep", LAYER_DEPTH_MAX);
    for (const xmlNode *node = group->children; node && !report->failed; node = node->next) {
        CookLayer *cook = find_layer_kind(node);
        if (!cook) continue;
        const LayerContext inner = enter_layer(report, node, context);
        if (is_drawn(&inner)) report_effect_omissions(report, node);
        cook(cooker, node, &inner);
    }
}

void cook_layers(Cooker *cooker, const xmlNode *map) {
    cook_group(cooker, map, &(LayerContext){.visible = true, .opacity = 1});
}
