#include "server/cook/cook.h"

#include <string.h>

#include "server/cook/cooker.h"
#include "server/cook/map_files.h"
#include "server/cook/xml.h"

static bool read_header(Report *report, const xmlNode *map, Level *level) {
    const char *orientation = xml_text(map, "orientation", "orthogonal");
    if (strcmp(orientation, "orthogonal") != 0)
        return REFUSE(report, map, "%s maps are not supported; draw an orthogonal one",
                      orientation);
    if (xml_integer(report, map, "infinite", 0, 0, 1))
        return REFUSE(report, map,
                      "infinite maps are not supported; untick Infinite in Map Properties");
    level->width_cells =
        (uint16_t)xml_integer(report, map, "width", XML_REQUIRED, 1, LEVEL_SIDE_MAX_CELLS);
    level->height_cells =
        (uint16_t)xml_integer(report, map, "height", XML_REQUIRED, 1, LEVEL_SIDE_MAX_CELLS);
    level->art.cell_px =
        (uint16_t)xml_integer(report, map, "tilewidth", XML_REQUIRED, 1, TILE_SIDE_MAX_PX);
    if (xml_integer(report, map, "tileheight", XML_REQUIRED, 1, TILE_SIDE_MAX_PX) !=
        level->art.cell_px)
        return REFUSE(report, map,
                      "the grid is not square; make Tile Width and Tile Height the same");
    level->art.background_rgb = xml_rgb(report, map, "backgroundcolor", 0);
    return !report->failed;
}

static bool cook_level(Report *report, const xmlNode *map, Level *level) {
    memcpy(level->name, map_file_name(xml_path(map)).text, sizeof level->name);
    if (!read_header(report, map, level)) return false;
    level->solid = NEW(uint8_t, level_cell_count(level));
    level->markers = NEW(Marker, LEVEL_MARKERS_MAX);
    level->portals = NEW(Portal, LEVEL_PORTALS_MAX);
    level->art.layers = NEW(Layer, LEVEL_LAYERS_MAX);
    Cooker cooker = {
        .report = report, .level = level, .tilesets = tilesets_read(report, map, &level->art)};
    if (!cooker.tilesets) return false;
    cook_layers(&cooker, map);
    tilesets_destroy(cooker.tilesets);
    if (report->failed) return false;
    drop_markers_in_walls(&cooker);
    return ensure_spawns(level) || REFUSE(report, map, "every cell is a wall; leave some floor");
}

bool cook_map(const CookDesc *desc, const char *map, PackageSet *packages, Error *error) {
    *packages = (PackageSet){0};
    Path path;
    if (!map_file_find(desc->content, map, &path, error)) return false;
    Report report = {.log = desc->log, .error = error};
    xmlNode *root = xml_open(&report, NULL, path.text, "map");
    if (!root) return false;
    Level *level = NEW(Level, 1);
    const bool cooked = cook_level(&report, root, level);
    xml_close(root);
    const bool packed = cooked && (level_pack(level, packages, error) ||
                                   FAIL(error, "%s: %s", path.text, error->text));
    level_destroy(level);
    return packed;
}
