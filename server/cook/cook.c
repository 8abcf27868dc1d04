#include "server/cook/cook.h"

#include <string.h>

#include "server/cook/cooker.h"
#include "server/cook/map_files.h"
#include "shared/base/text.h"
#include "shared/level/loader.h"

// As in Tiled, a picture of the map grows by the offset of any layer, even a hidden one.
static void widen_picture(Cooker *cooker, const xmlNode *node, const LayerContext *context) {
    (void)node;
    LevelArt *art = &cooker->level->art;
    const Quad moved = {point_from_fine(point_to_fine(context->offset_px)),
                        {art->grid.columns * art->grid.square_width_px, 0},
                        {0, art->grid.rows * art->grid.square_height_px}};
    const Bounds anywhere = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    art->picture_px = bounds_union(art->picture_px, quad_bounds(&moved, anywhere));
}

static void cook_layers(Cooker *cooker, const xmlNode *map) {
    Level *level = cooker->level;
    level->objects = NEW(LevelObject, LEVEL_OBJECTS_MAX);
    level->portals = NEW(Portal, LEVEL_PORTALS_MAX);
    level->art.layers = NEW(Layer, ART_LAYERS_MAX);
    level->art.props = NEW(Prop, ART_PROPS_MAX);
    cooker->images = images_create(cooker->report, &level->art);
    cooker->tilesets = tilesets_read(cooker->report, map, cooker->images, &level->art);
    cooker->templates = templates_create(cooker->report, cooker->tilesets);
    cooker->walls = coverage_create(level);

    visit_layers(cooker, map,
                 &(LayerVisitor){cook_tile_layer, cook_object_layer, cook_image_layer});
    visit_layers(cooker, map, &(LayerVisitor){widen_picture, widen_picture, widen_picture});

    coverage_finish(&cooker->walls, level);
    templates_destroy(cooker->templates);
    tilesets_destroy(cooker->tilesets);
    images_destroy(cooker->images);
}

static bool cook_level(Report *report, const CookDesc *desc, const xmlNode *map, Level *level,
                       Path *script) {
    memcpy(level->name, map_file_name(xml_path(map)).text, sizeof level->name);
    text_copy(level->game, sizeof level->game, desc->game->name);
    Cooker cooker = {.report = report,
                     .level = level,
                     .classes = desc->game->object_classes,
                     .content = desc->content,
                     .script = script};
    if (!cook_layout(&cooker, map) || !cook_map_properties(&cooker, map)) return false;
    cook_layers(&cooker, map);
    drop_portals_in_walls(&cooker);
    if (!settle_level_objects(&cooker)) return false;
    warn_of_unreachable_spawns(&cooker);
    return ensure_spawns(&cooker) || REFUSE(report, map, "every cell is a wall; leave some floor");
}

bool cook_map(const CookDesc *desc, const char *map, PackageSet *packages, Path *script,
              Error *error) {
    *script = (Path){0};
    *packages = (PackageSet){0};
    Path path;
    if (!map_file_find(desc->content, map, &path, error)) return false;
    Report report = {.log = desc->log, .error = error};
    xmlNode *root = xml_open(&report, NULL, path.text, "map");
    if (!root) return false;
    Level *level = NEW(Level, 1);
    const bool cooked = cook_level(&report, desc, root, level, script);
    xml_close(root);
    const bool packed =
        cooked &&
        ((game_check_level(desc->game, level, error) && level_pack(level, packages, error)) ||
         FAIL(error, "%s: %s", path.text, error->text));
    level_destroy(level);
    return packed;
}

bool cook_and_load(const CookDesc *desc, const char *map, CookedMap *cooked, Error *error) {
    *cooked = (CookedMap){0};
    if (cook_map(desc, map, &cooked->packages, &cooked->script, error))
        cooked->level = level_load(&cooked->packages, error);
    if (!cooked->level) cooked_map_free(cooked);
    return cooked->level != NULL;
}
