#include "server/cook/tilesets.h"

#include <string.h>

#include "server/cook/map_files.h"
#include "shared/system/files.h"

enum { TILESETS_MAX = 1024, SOURCE_TILES_MAX = 1 << 21 };

// One image that is cut into a grid (a sheet), or a collection with an image for each tile.
struct Tileset {
    xmlNode *file; // The root of its .tsx, if it is not embedded.
    const xmlNode *node;
    const xmlNode *sheet; // NULL for a collection.
    const xmlNode *solid; // Its property of that name, or NULL.
    Tile common;          // The fields that all its tiles share.
    uint32_t margin_px, spacing_px, column_count;
    uint32_t tile_count; // A collection may have gaps.
    SourceTile *tiles;
};

typedef struct {
    uint32_t first_gid;
    Tileset *tileset;
} GidRange;

struct Tilesets {
    Report *report;
    Images *images;
    LevelArt *art;
    uint32_t source_tile_count;
    uint16_t count, range_count;
    Tileset items[TILESETS_MAX];   // The map's, and those that only templates name.
    GidRange ranges[TILESETS_MAX]; // The map's, by rising first_gid.
};

static uint16_t read_length(Report *report, const xmlNode *node, const char *name, int64_t fallback,
                            uint32_t min) {
    return (uint16_t)xml_integer(report, node, name, fallback, min, TEXTURE_SIDE_MAX_PX);
}

// Tiled leaves the margin only before the first tile.
static uint32_t tiles_along(const Tileset *tileset, uint32_t image_px, uint32_t tile_px) {
    if (image_px < tileset->margin_px + tile_px) return 0;
    return (image_px - tileset->margin_px - tile_px) / (tile_px + tileset->spacing_px) + 1;
}

static void measure_sheet(Tilesets *tilesets, Tileset *tileset) {
    Report *report = tilesets->report;
    Tile *common = &tileset->common;
    common->width_px = read_length(report, tileset->node, "tilewidth", XML_REQUIRED, 1);
    common->height_px = read_length(report, tileset->node, "tileheight", XML_REQUIRED, 1);
    tileset->margin_px = read_length(report, tileset->node, "margin", 0, 0);
    tileset->spacing_px = read_length(report, tileset->node, "spacing", 0, 0);
    uint16_t width_px, height_px;
    if (!images_measure(tilesets->images, tileset->sheet, &width_px, &height_px)) return;
    tileset->column_count = tiles_along(tileset, width_px, common->width_px);
    tileset->tile_count =
        tileset->column_count * tiles_along(tileset, height_px, common->height_px);
}

static uint32_t read_id(Report *report, const xmlNode *node, const char *name) {
    return xml_integer(report, node, name, XML_REQUIRED, 0, SQUARE_TILE_MASK);
}

static int16_t read_offset(Report *report, const xmlNode *tileset, const char *axis) {
    return (int16_t)xml_signed(report, xml_child(tileset, "tileoffset"), axis, 0, -INT16_MAX,
                               INT16_MAX);
}

static void read_tileset(Tilesets *tilesets, Tileset *tileset) {
    Report *report = tilesets->report;
    const xmlNode *node = tileset->node, *first_tile = xml_child(node, "tile");
    tileset->common = (Tile){
        .offset_x_px = read_offset(report, node, "x"),
        .offset_y_px = read_offset(report, node, "y"),
        .fills_square = strcmp(xml_text(node, "tilerendersize", ""), "grid") == 0,
        .keeps_shape = strcmp(xml_text(node, "fillmode", ""), "preserve-aspect-fit") == 0,
    };
    tileset->solid = xml_property(node, "solid");
    tileset->sheet = xml_child(node, "image");
    if (tileset->sheet) measure_sheet(tilesets, tileset);
    for (const xmlNode *tile = first_tile; tile && !tileset->sheet; tile = xml_next(tile, "tile")) {
        const uint32_t id = read_id(report, tile, "id");
        tileset->tile_count = MAX(tileset->tile_count, id + 1);
    }
    tilesets->source_tile_count += tileset->tile_count;
    if (tilesets->source_tile_count > SOURCE_TILES_MAX) {
        report_failure(report, node, "the tilesets are over the limit of %d tiles",
                       SOURCE_TILES_MAX);
        tileset->tile_count = 0;
    }
    tileset->tiles = NEW(SourceTile, tileset->tile_count);
    for (const xmlNode *tile = first_tile; tile; tile = xml_next(tile, "tile")) {
        const uint32_t id = read_id(report, tile, "id");
        // Tiled keeps <tile> elements for ids that no longer exist after an image has shrunk.
        if (id < tileset->tile_count) tileset->tiles[id].node = tile;
    }
}

// `reference` is a <tileset> in a map or a template. NULL on failure.
static Tileset *open_tileset(Tilesets *tilesets, const xmlNode *reference) {
    Report *report = tilesets->report;
    const bool external = xml_has(reference, "source");
    const Path path = linked_file(xml_path(reference), xml_text(reference, "source", ""));
    for (uint16_t i = 0; external && i < tilesets->count; i++) {
        Tileset *known = &tilesets->items[i];
        if (known->file && strcmp(xml_path(known->file), path.text) == 0) return known;
    }
    if (tilesets->count == TILESETS_MAX)
        report_failure(report, reference, "a map has at most %d tilesets", TILESETS_MAX);
    xmlNode *file = external ? xml_open(report, reference, path.text, "tileset") : NULL;
    if (report->failed) return NULL;
    Tileset *tileset = &tilesets->items[tilesets->count++];
    *tileset = (Tileset){.file = file, .node = file ? file : reference};
    read_tileset(tilesets, tileset);
    return report->failed ? NULL : tileset;
}

Tilesets *tilesets_read(Report *report, const xmlNode *map, Images *images, LevelArt *art) {
    Tilesets *tilesets = NEW(Tilesets, 1);
    tilesets->report = report;
    tilesets->images = images;
    tilesets->art = art;
    art->tiles = NEW(Tile, ART_TILES_MAX);
    art->frames = NEW(TileFrame, ART_TILE_FRAMES_MAX);
    uint32_t first_gid = 1;
    for (const xmlNode *node = xml_child(map, "tileset"); node; node = xml_next(node, "tileset")) {
        first_gid =
            xml_integer(report, node, "firstgid", XML_REQUIRED, first_gid, SQUARE_TILE_MASK);
        if (tilesets->range_count == TILESETS_MAX)
            report_failure(report, node, "a map has at most %d tilesets", TILESETS_MAX);
        Tileset *tileset = open_tileset(tilesets, node);
        if (report->failed) break;
        tilesets->ranges[tilesets->range_count++] = (GidRange){first_gid, tileset};
    }
    return tilesets;
}

void tilesets_destroy(Tilesets *tilesets) {
    for (Tileset *tileset = tilesets->items; tileset < tilesets->items + tilesets->count;
         tileset++) {
        for (SourceTile *tile = tileset->tiles; tile < tileset->tiles + tileset->tile_count;
             tile++) {
            for (uint32_t i = 0; i < tile->outline_count; i++)
                outline_free(&tile->outlines[i]);
            memory_free(tile->outlines);
        }
        memory_free(tileset->tiles);
        xml_close(tileset->file);
    }
    memory_free(tilesets);
}

static const xmlNode *image_of(const Tileset *tileset, const SourceTile *tile) {
    return tileset->sheet ? tileset->sheet : xml_child(tile->node, "image");
}

static void cut_from_sheet(const Tileset *tileset, uint32_t id, Tile *shape) {
    const uint32_t column = id % tileset->column_count, row = id / tileset->column_count;
    shape->x_px = (uint16_t)(tileset->margin_px + column * (shape->width_px + tileset->spacing_px));
    shape->y_px = (uint16_t)(tileset->margin_px + row * (shape->height_px + tileset->spacing_px));
}

// A tile of a collection is all of its image, or a rectangle of it.
static bool cut_from_image(Tilesets *tilesets, const xmlNode *node, Tile *shape) {
    Report *report = tilesets->report;
    uint16_t width_px, height_px;
    if (!images_measure(tilesets->images, xml_child(node, "image"), &width_px, &height_px))
        return false;
    shape->x_px = (uint16_t)xml_integer(report, node, "x", 0, 0, width_px - 1u);
    shape->y_px = (uint16_t)xml_integer(report, node, "y", 0, 0, height_px - 1u);
    shape->width_px = read_length(report, node, "width", width_px, 1);
    shape->height_px = read_length(report, node, "height", height_px, 1);
    shape->width_px = (uint16_t)MIN(shape->width_px, width_px - shape->x_px);
    shape->height_px = (uint16_t)MIN(shape->height_px, height_px - shape->y_px);
    return true;
}

static void read_walls(Report *report, SourceTile *tile) {
    const xmlNode *property = xml_property(tile->node, "solid");
    if (!property) property = tile->tileset->solid;
    tile->solid = xml_bool_value(report, property, false);
    const xmlNode *shapes = property ? NULL : xml_child(tile->node, "objectgroup");
    if (shapes) tile->outlines = NEW(Outline, xml_child_count(shapes, "object"));
    for (const xmlNode *node = xml_child(shapes, "object"); node; node = xml_next(node, "object"))
        tile->outlines[tile->outline_count++] = outline_read(report, node, NULL);
}

static SourceTile *tile_by_id(Tilesets *tilesets, Tileset *tileset, const xmlNode *user,
                              uint32_t id) {
    Report *report = tilesets->report;
    SourceTile *tile = tileset && id < tileset->tile_count ? &tileset->tiles[id] : NULL;
    if (tile && tile->tileset) return tile;
    if (!tile || !image_is_given(image_of(tileset, tile))) {
        report_omission(report, user, OMITTED_UNKNOWN_TILE);
        return NULL;
    }
    tile->shape = tileset->common;
    if (tileset->sheet)
        cut_from_sheet(tileset, id, &tile->shape);
    else if (!cut_from_image(tilesets, tile->node, &tile->shape))
        return NULL;
    tile->tileset = tileset;
    read_walls(report, tile);
    return tile;
}

// The last range that starts at or before `id`. All zeros if there is none.
static GidRange range_of(const Tilesets *tilesets, uint32_t id) {
    size_t low = 0, high = tilesets->range_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tilesets->ranges[middle].first_gid <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? tilesets->ranges[low - 1] : (GidRange){0};
}

SourceTile *tilesets_find(Tilesets *tilesets, const xmlNode *user, uint32_t gid) {
    const uint32_t id = gid & SQUARE_TILE_MASK;
    const GidRange range = range_of(tilesets, id);
    return tile_by_id(tilesets, range.tileset, user, id - range.first_gid);
}

SourceTile *tilesets_find_in(Tilesets *tilesets, const xmlNode *reference, uint32_t gid) {
    const uint32_t first_gid = read_id(tilesets->report, reference, "firstgid");
    return tile_by_id(tilesets, open_tileset(tilesets, reference), reference,
                      (gid & SQUARE_TILE_MASK) - first_gid);
}

uint32_t tilesets_add_tile(Tilesets *tilesets, const xmlNode *user, Tile tile) {
    LevelArt *art = tilesets->art;
    if (art->tile_count == ART_TILES_MAX) {
        report_failure(tilesets->report, user, "a map draws at most %d different tiles",
                       ART_TILES_MAX);
        return 0;
    }
    art->tiles[art->tile_count] = tile;
    return art->tile_count++;
}

static uint32_t draw_still(Tilesets *tilesets, SourceTile *tile) {
    if (tile->still_number == 0) {
        Tile still = tile->shape;
        images_use(tilesets->images, image_of(tile->tileset, tile), &still.texture);
        tile->still_number = 1 + tilesets_add_tile(tilesets, tile->tileset->node, still);
    }
    return tile->still_number - 1;
}

static bool add_frame(Tilesets *tilesets, Tileset *tileset, const xmlNode *node, Tile *animated) {
    Report *report = tilesets->report;
    LevelArt *art = tilesets->art;
    if (animated->frame_count == ANIMATION_FRAMES_MAX || art->frame_count == ART_TILE_FRAMES_MAX)
        return REFUSE(report, node, "an animation has at most %d frames, and a map %d",
                      ANIMATION_FRAMES_MAX, ART_TILE_FRAMES_MAX);
    SourceTile *shown = tile_by_id(tilesets, tileset, node, read_id(report, node, "tileid"));
    if (!shown) return true;
    const uint32_t duration_ms = xml_integer(report, node, "duration", 0, 0, UINT32_MAX);
    if (animated->frame_count++ == 0) animated->first_frame = (uint16_t)art->frame_count;
    // In Tiled, an animation stops for good at a frame whose duration is 0.
    art->frames[art->frame_count++] =
        (TileFrame){draw_still(tilesets, shown),
                    duration_ms == 0 ? TILE_FRAME_MAX_MS : MIN(duration_ms, TILE_FRAME_MAX_MS)};
    return true;
}

uint32_t tilesets_draw(Tilesets *tilesets, SourceTile *tile) {
    if (tile->number > 0) return tile->number - 1;
    uint32_t index = draw_still(tilesets, tile);
    Tile animated = tilesets->art->tiles[index];
    const xmlNode *frame = xml_child(xml_child(tile->node, "animation"), "frame");
    while (frame && add_frame(tilesets, tile->tileset, frame, &animated))
        frame = xml_next(frame, "frame");
    if (animated.frame_count > 0) index = tilesets_add_tile(tilesets, tile->node, animated);
    tile->number = index + 1;
    return index;
}

const char *source_tile_alignment(const SourceTile *tile) {
    const char *alignment = xml_text(tile->tileset->node, "objectalignment", "unspecified");
    return strcmp(alignment, "unspecified") != 0 ? alignment : "bottomleft";
}
