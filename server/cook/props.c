// Art and walls that are off the grid: from object layers and image layers.
#include "server/cook/cooker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool add_prop(Cooker *cooker, const xmlNode *node, uint32_t tile, Quad quad,
                     double opacity) {
    LevelArt *art = &cooker->level->art;
    if (art->prop_count == ART_PROPS_MAX)
        return REFUSE(cooker->report, node, "a map has at most %d tile objects; use tile layers",
                      ART_PROPS_MAX);
    art->props[art->prop_count++] =
        (Prop){tile, point_to_fine(quad.corner), point_to_fine(quad.across),
               point_to_fine(quad.down), (uint8_t)lround(opacity * UINT8_MAX)};
    return true;
}

static MapPoint to_level(const Cooker *cooker, MapPoint offset_px) {
    return (MapPoint){offset_px.x - cooker->origin_px.x, offset_px.y - cooker->origin_px.y};
}

static void add_walls(Cooker *cooker, const MapObject *object, const LayerContext *context) {
    Report *report = cooker->report;
    const MapPoint shift = to_level(cooker, context->offset_px);
    const Quad quad = quad_moved(object->quad, shift);
    const xmlNode *property = object_property(object, "solid");
    if (xml_bool_value(report, property, context->collision || context->solid)) {
        Outline outline = object->tile ? outline_of_quad(&object->quad)
                                       : outline_read(report, object->node, object->base);
        coverage_add_wall(&cooker->walls, &outline, shift);
        outline_free(&outline);
    } else if (!property && object->tile && object->visible && layer_tiles_may_block(context)) {
        coverage_add_tile(&cooker->walls, object->tile, &quad);
    }
}

static void cook_object(Cooker *cooker, const MapObject *object, const LayerContext *context) {
    const Quad placed = quad_moved(object->quad, to_level(cooker, context->offset_px));
    if (!cook_portal(cooker, object, &placed) && !cook_level_object(cooker, object, &placed))
        add_walls(cooker, object, context);
    if (!object->visible || !layer_is_drawn(context)) return;
    if (object->tile)
        add_prop(cooker, object->node, tilesets_draw(cooker->tilesets, object->tile),
                 quad_moved(object->quad, to_level(cooker, (MapPoint){0})), object->opacity);
    else if (xml_child(object->node, "text") || xml_child(object->base, "text"))
        report_omission(cooker->report, object->node, OMITTED_TEXT);
}

typedef struct {
    const xmlNode *node;
    double depth;
    size_t index;
} Ranked;

static int compare_ranks(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// Tile objects are drawn from the top of the map down, unless the layer says otherwise. Other
// objects keep the file's order, which becomes the order of the level's objects.
static Ranked *rank_objects(Report *report, const xmlNode *layer, size_t count) {
    const bool top_down = strcmp(xml_text(layer, "draworder", "topdown"), "index") != 0;
    Ranked *ranks = NEW(Ranked, count);
    const xmlNode *node = xml_child(layer, "object");
    for (size_t i = 0; i < count; i++, node = xml_next(node, "object")) {
        const bool sorted = top_down && (xml_has(node, "gid") || xml_has(node, "template"));
        ranks[i] = (Ranked){node, sorted ? xml_real(report, node, "y", 0) : -HUGE_VAL, i};
    }
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    return ranks;
}

void cook_object_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context) {
    const LevelArt *art = &cooker->level->art;
    const uint32_t first = art->prop_count;
    const size_t count = xml_child_count(node, "object");
    Ranked *ranks = rank_objects(cooker->report, node, count);
    for (size_t i = 0; i < count && !cooker->report->failed; i++) {
        const MapObject object = object_read(cooker->templates, ranks[i].node);
        if (!cooker->report->failed) cook_object(cooker, &object, context);
    }
    memory_free(ranks);
    add_layer(cooker, node, context,
              (Layer){.kind = LAYER_PROPS, .first = first, .count = art->prop_count - first});
}

void cook_image_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context) {
    Report *report = cooker->report;
    const xmlNode *image = xml_child(node, "image");
    if (!layer_is_drawn(context) || !image_is_given(image)) return;
    Tile tile = {0};
    if (!images_measure(cooker->images, image, &tile.width_px, &tile.height_px) ||
        !images_use(cooker->images, image, &tile.texture))
        return;
    // Before Tiled 0.15, x and y did the work of the offset.
    const MapPoint at_px = {xml_real(report, node, "x", 0), xml_real(report, node, "y", 0)};
    const Quad quad = {to_level(cooker, at_px), {tile.width_px, 0}, {0, tile.height_px}};
    const Layer layer = {.kind = LAYER_PROPS,
                         .first = cooker->level->art.prop_count,
                         .count = 1,
                         .repeat_x = xml_flag(report, node, "repeatx", false),
                         .repeat_y = xml_flag(report, node, "repeaty", false)};
    if (add_prop(cooker, node, tilesets_add_tile(cooker->tilesets, node, tile), quad, 1))
        add_layer(cooker, node, context, layer);
}
