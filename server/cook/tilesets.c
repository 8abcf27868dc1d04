#include "server/cook/tilesets.h"

#include <string.h>

#include "server/cook/image.h"
#include "server/cook/xml.h"
#include "shared/base/files.h"

typedef struct {
    const xmlNode *node; // Its <tile>, if it has one.
    PlacedTile placed;   // Zero until it is first drawn.
} SheetTile;

// One image, cut into a grid.
typedef struct {
    xmlNode *file; // The root of its .tsx, if it is not embedded.
    const xmlNode *node, *image;
    uint32_t first_gid;
    uint32_t tile_width_px, tile_height_px, margin_px, spacing_px;
    uint32_t column_count, tile_count;
    Texture size; // With no pixels.
    SheetTile *tiles;
    bool drawn;
    uint16_t texture; // Once it is drawn.
} Tileset;

struct Tilesets {
    Report *report;
    const xmlNode *map;
    LevelArt *art;
    uint32_t tile_count; // In all tilesets together.
    uint64_t decoded_pixel_count;
    uint16_t count;
    Tileset items[LEVEL_TEXTURES_MAX]; // By rising first_gid.
};

// Tiled leaves the margin only before the first tile.
static uint32_t tiles_along(const Tileset *tileset, uint32_t image_px, uint32_t tile_px) {
    if (image_px < tileset->margin_px + tile_px) return 0;
    return (image_px - tileset->margin_px - tile_px) / (tile_px + tileset->spacing_px) + 1;
}

static bool read_grid(Report *report, Tileset *tileset) {
    const xmlNode *node = tileset->node;
    tileset->image = xml_child(node, "image");
    if (!tileset->image)
        return REFUSE(report, node,
                      "tileset '%s' is a collection of images, which is not supported; "
                      "make one that is based on a tileset image",
                      xml_text(node, "name", ""));
    tileset->tile_width_px =
        xml_integer(report, node, "tilewidth", XML_REQUIRED, 1, TILE_SIDE_MAX_PX);
    tileset->tile_height_px =
        xml_integer(report, node, "tileheight", XML_REQUIRED, 1, TILE_SIDE_MAX_PX);
    tileset->margin_px = xml_integer(report, node, "margin", 0, 0, TEXTURE_SIDE_MAX_PX);
    tileset->spacing_px = xml_integer(report, node, "spacing", 0, 0, TEXTURE_SIDE_MAX_PX);
    if (report->failed || !image_measure(report, tileset->image, &tileset->size)) return false;
    tileset->column_count = tiles_along(tileset, tileset->size.width_px, tileset->tile_width_px);
    tileset->tile_count = tileset->column_count *
                          tiles_along(tileset, tileset->size.height_px, tileset->tile_height_px);
    return true;
}

static void read_tiles(Report *report, Tileset *tileset) {
    tileset->tiles = NEW(SheetTile, tileset->tile_count);
    for (const xmlNode *tile = xml_child(tileset->node, "tile"); tile;
         tile = xml_next(tile, "tile")) {
        const uint32_t id = xml_integer(report, tile, "id", XML_REQUIRED, 0, SQUARE_TILE_MASK);
        // Tiled keeps what it knew of the tiles that an image lost by shrinking.
        if (id < tileset->tile_count) tileset->tiles[id].node = tile;
    }
}

static bool add_tileset(Tilesets *tilesets, const xmlNode *node) {
    Report *report = tilesets->report;
    if (tilesets->count == COUNT_OF(tilesets->items))
        return REFUSE(report, node, "a map has at most %d tilesets", LEVEL_TEXTURES_MAX);
    const uint32_t last_gid =
        tilesets->count > 0 ? tilesets->items[tilesets->count - 1].first_gid : 0;
    Tileset *tileset = &tilesets->items[tilesets->count++];
    tileset->first_gid =
        xml_integer(report, node, "firstgid", XML_REQUIRED, last_gid, SQUARE_TILE_MASK);
    tileset->node = node;
    if (xml_has(node, "source")) {
        const Path path = path_beside(xml_path(node), xml_text(node, "source", ""));
        tileset->node = tileset->file = xml_open(report, node, path.text, "tileset");
    }
    if (!tileset->node || !read_grid(report, tileset)) return false;
    tilesets->tile_count += tileset->tile_count;
    if (tilesets->tile_count > LEVEL_TILES_MAX)
        return REFUSE(report, node, "the tilesets are over the limit of %d tiles", LEVEL_TILES_MAX);
    read_tiles(report, tileset);
    return !report->failed;
}

Tilesets *tilesets_read(Report *report, const xmlNode *map, LevelArt *art) {
    Tilesets *tilesets = NEW(Tilesets, 1);
    tilesets->report = report;
    tilesets->map = map;
    tilesets->art = art;
    for (const xmlNode *node = xml_child(map, "tileset"); node; node = xml_next(node, "tileset")) {
        if (add_tileset(tilesets, node)) continue;
        tilesets_destroy(tilesets);
        return NULL;
    }
    art->textures = NEW(Texture, tilesets->count);
    art->tiles = NEW(Tile, tilesets->tile_count);
    return tilesets;
}

void tilesets_destroy(Tilesets *tilesets) {
    if (!tilesets) return;
    for (uint16_t i = 0; i < tilesets->count; i++) {
        memory_free(tilesets->items[i].tiles);
        xml_close(tilesets->items[i].file);
    }
    memory_free(tilesets);
}

static const Tileset *tileset_of(const Tilesets *tilesets, uint32_t id) {
    for (uint16_t i = tilesets->count; i-- > 0;) {
        const Tileset *tileset = &tilesets->items[i];
        if (id >= tileset->first_gid)
            return id - tileset->first_gid < tileset->tile_count ? tileset : NULL;
    }
    return NULL;
}

// Tilesets that cut up the same picture share a texture, so that it is sent once.
static uint16_t add_texture(LevelArt *art, Texture texture) {
    for (uint16_t i = 0; i < art->texture_count; i++) {
        const Texture *other = &art->textures[i];
        if (other->width_px != texture.width_px || other->height_px != texture.height_px ||
            memcmp(other->rgba, texture.rgba, texture_size(&texture)) != 0)
            continue;
        memory_free(texture.rgba);
        return i;
    }
    art->textures[art->texture_count] = texture;
    return art->texture_count++;
}

static void report_tileset_omissions(const Tilesets *tilesets, const Tileset *tileset) {
    Report *report = tilesets->report;
    const xmlNode *offset = xml_child(tileset->node, "tileoffset");
    if (offset && (xml_real(report, offset, "x", 0) != 0 || xml_real(report, offset, "y", 0) != 0))
        report_omission(report, offset, OMITTED_OFFSET);
    const uint32_t cell_px = tilesets->art->cell_px;
    if (tileset->tile_width_px == cell_px && tileset->tile_height_px == cell_px) return;
    if (strcmp(xml_text(tileset->node, "tilerendersize", "tile"), "tile") != 0)
        report_omission(report, tileset->node, OMITTED_TILE_SCALING);
    if (strcmp(xml_text(tilesets->map, "renderorder", "right-down"), "right-down") != 0)
        report_omission(report, tilesets->map, OMITTED_RENDER_ORDER);
}

static void start_drawing(Tilesets *tilesets, Tileset *tileset) {
    tileset->drawn = true;
    report_tileset_omissions(tilesets, tileset);
    Texture texture = tileset->size;
    tilesets->decoded_pixel_count += (uint64_t)texture.width_px * texture.height_px;
    if (tilesets->decoded_pixel_count > LEVEL_PIXELS_MAX)
        report_failure(tilesets->report, tileset->image,
                       "the images are over the limit of %d pixels in all", LEVEL_PIXELS_MAX);
    else if (image_decode(tilesets->report, tileset->image, &texture))
        tileset->texture = add_texture(tilesets->art, texture);
}

static PlacedTile add_tile(Tilesets *tilesets, const Tileset *tileset, uint32_t index) {
    const uint32_t column = index % tileset->column_count, row = index / tileset->column_count;
    LevelArt *art = tilesets->art;
    art->tiles[art->tile_count++] = (Tile){
        .texture = tileset->texture,
        .x_px = (uint16_t)(tileset->margin_px +
                           column * (tileset->tile_width_px + tileset->spacing_px)),
        .y_px =
            (uint16_t)(tileset->margin_px + row * (tileset->tile_height_px + tileset->spacing_px)),
        .width_px = (uint16_t)tileset->tile_width_px,
        .height_px = (uint16_t)tileset->tile_height_px,
    };
    const xmlNode *node = tileset->tiles[index].node;
    if (xml_child(node, "animation")) report_omission(tilesets->report, node, OMITTED_ANIMATION);
    if (xml_child(xml_child(node, "objectgroup"), "object") && !xml_property(node, "solid"))
        report_omission(tilesets->report, node, OMITTED_COLLISION_SHAPE);
    return (PlacedTile){art->tile_count, xml_bool_property(tilesets->report, node, "solid", false)};
}

PlacedTile tilesets_place(Tilesets *tilesets, const xmlNode *layer, uint32_t gid) {
    const uint32_t id = gid & SQUARE_TILE_MASK;
    const Tileset *found = tileset_of(tilesets, id);
    if (!found) {
        report_failure(tilesets->report, layer,
                       "layer '%s' uses tile %u, which no tileset has; has an image shrunk?",
                       xml_text(layer, "name", ""), id);
        return (PlacedTile){0};
    }
    Tileset *tileset = &tilesets->items[found - tilesets->items];
    if (!tileset->drawn) start_drawing(tilesets, tileset);
    const uint32_t index = id - tileset->first_gid;
    PlacedTile *placed = &tileset->tiles[index].placed;
    if (placed->square == 0) *placed = add_tile(tilesets, tileset, index);
    // A square keeps its flips in the same bits as a gid.
    return (PlacedTile){placed->square | (gid & SQUARE_FLIPS), placed->solid};
}

const char *tilesets_object_alignment(const Tilesets *tilesets, uint32_t gid) {
    const Tileset *tileset = tileset_of(tilesets, gid & SQUARE_TILE_MASK);
    const char *alignment = tileset ? xml_text(tileset->node, "objectalignment", NULL) : NULL;
    return alignment && strcmp(alignment, "unspecified") != 0 ? alignment : "bottomleft";
}
