// The tree of groups and layers, flattened in drawing order.
#include "server/cook/cooker.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { LAYER_DEPTH_MAX = 64 };

static double read_parallax(Report *report, const xmlNode *node, const char *name, double outer) {
    const double factor = outer * xml_real(report, node, name, 1);
    const double max = (double)PARALLAX_MAX / PARALLAX_ONE;
    return CLAMP(factor, -max, max);
}

// Tiled ignores a tint that lacks its '#'.
static uint32_t read_tint(Report *report, const xmlNode *node) {
    if (xml_text(node, "tintcolor", "")[0] != '#') return PIXEL_WHITE;
    return xml_argb(report, node, "tintcolor", PIXEL_WHITE);
}

static LayerContext enter_layer(Report *report, const xmlNode *node, const LayerContext *outer) {
    return (LayerContext){
        .depth = (uint8_t)(outer->depth + 1),
        .visible = outer->visible && xml_flag(report, node, "visible", true),
        .above = xml_bool_value(report, xml_property(node, "above"), outer->above),
        .collision = outer->collision || strcasecmp(xml_text(node, "name", ""), "collision") == 0,
        .solid = xml_bool_value(report, xml_property(node, "solid"), outer->solid),
        .opacity = outer->opacity * xml_opacity(report, node),
        .tint_argb = pixel_product(outer->tint_argb, read_tint(report, node)),
        .offset_px = {outer->offset_px.x + xml_real(report, node, "offsetx", 0),
                      outer->offset_px.y + xml_real(report, node, "offsety", 0)},
        .parallax = {read_parallax(report, node, "parallaxx", outer->parallax.x),
                     read_parallax(report, node, "parallaxy", outer->parallax.y)},
    };
}

// NULL for any other element, which may be from a newer Tiled.
static CookLayer *visit_for(const LayerVisitor *visitor, const xmlNode *node) {
    if (xml_is(node, "layer")) return visitor->tile_layer;
    if (xml_is(node, "objectgroup")) return visitor->object_layer;
    return xml_is(node, "imagelayer") ? visitor->image_layer : NULL;
}

static void visit_group(Cooker *cooker, const xmlNode *group, const LayerContext *context,
                        const LayerVisitor *visitor) {
    Report *report = cooker->report;
    if (context->depth > LAYER_DEPTH_MAX)
        report_failure(report, group, "groups are nested at most %d deep", LAYER_DEPTH_MAX);
    for (const xmlNode *node = group->children; node && !report->failed; node = node->next) {
        CookLayer *visit = visit_for(visitor, node);
        if (!visit && !xml_is(node, "group")) continue;
        const LayerContext inner = enter_layer(report, node, context);
        if (layer_is_drawn(&inner) && strcmp(xml_text(node, "mode", "normal"), "normal") != 0)
            report_omission(report, node, OMITTED_BLEND_MODE);
        if (visit)
            visit(cooker, node, &inner);
        else
            visit_group(cooker, node, &inner, visitor);
    }
}

void visit_layers(Cooker *cooker, const xmlNode *map, const LayerVisitor *visitor) {
    const LayerContext top = {
        .visible = true, .opacity = 1, .tint_argb = PIXEL_WHITE, .parallax = {1, 1}};
    visit_group(cooker, map, &top, visitor);
}

static size_t count_planes(const LevelArt *art, bool above) {
    size_t count = 0;
    const Layer *last = NULL;
    for (const Layer *layer = art->layers; layer < art->layers + art->layer_count; layer++) {
        if (layer->above != above) continue;
        count += !last || !layers_move_together(last, layer);
        last = layer;
    }
    return count;
}

void add_layer(Cooker *cooker, const xmlNode *node, const LayerContext *context, Layer layer) {
    LevelArt *art = &cooker->level->art;
    if (layer.count == 0) return;
    if (art->layer_count == ART_LAYERS_MAX) {
        report_failure(cooker->report, node, "a map has at most %d layers; merge some",
                       ART_LAYERS_MAX);
        return;
    }
    layer.offset = point_to_fine(context->offset_px);
    layer.parallax_x = (int32_t)lround(context->parallax.x * PARALLAX_ONE);
    layer.parallax_y = (int32_t)lround(context->parallax.y * PARALLAX_ONE);
    layer.tint_argb = context->tint_argb;
    layer.opacity = (uint8_t)lround(context->opacity * UINT8_MAX);
    layer.above = context->above;
    art->layers[art->layer_count++] = layer;
    if (count_planes(art, layer.above) > PLANES_PER_DEPTH_MAX)
        report_omission(cooker->report, node, OMITTED_PARALLAX);
}
