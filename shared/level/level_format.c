// The package is a header and then lists, in the order of `sections` below, so that each item can
// be checked against those before it. The wire_ functions both write and read.
#include "shared/level/level_format.h"

enum { LEVEL_TAG = 0x354c5754 }; // "TWL5"; the digit is the format's version.

// Fails with a reason if the item does not fit the rest of the level. The caller reports a field
// that is out of its own range.
typedef bool WireItem(Wire *wire, Level *level, uint32_t index, Error *error);

static void wire_fine(Wire *wire, FinePoint *point) {
    wire_i32(wire, &point->x, -ART_REACH_MAX_PX * FINE_PER_PX, ART_REACH_MAX_PX * FINE_PER_PX);
    wire_i32(wire, &point->y, -ART_REACH_MAX_PX * FINE_PER_PX, ART_REACH_MAX_PX * FINE_PER_PX);
}

static void wire_i16(Wire *wire, int16_t *value) {
    int32_t wide = *value;
    wire_i32(wire, &wide, INT16_MIN, INT16_MAX);
    *value = (int16_t)wide;
}

static void wire_art_header(Wire *wire, LevelArt *art) {
    wire_u16(wire, &art->cell_px, 1, ART_CELL_MAX_PX);
    wire_u32(wire, &art->background_rgb, 0, 0xffffff);
    wire_u16(wire, &art->grid.columns, 0, ART_GRID_SIDE_MAX);
    wire_u16(wire, &art->grid.rows, 0, ART_GRID_SIDE_MAX);
    if (art->grid.columns > 0) {
        wire_u16(wire, &art->grid.square_width_px, 1, TEXTURE_SIDE_MAX_PX);
        wire_u16(wire, &art->grid.square_height_px, 1, TEXTURE_SIDE_MAX_PX);
    }
    wire_bool(wire, &art->grid.leftwards);
    wire_bool(wire, &art->grid.upwards);
    wire_i32(wire, &art->picture_px.left, -ART_REACH_MAX_PX, 0);
    wire_i32(wire, &art->picture_px.top, -ART_REACH_MAX_PX, 0);
    wire_i32(wire, &art->picture_px.right, 0, 2 * ART_REACH_MAX_PX);
    wire_i32(wire, &art->picture_px.bottom, 0, 2 * ART_REACH_MAX_PX);
    wire_fine(wire, &art->parallax_origin);
    wire_u16(wire, &art->texture_count, 0, ART_TEXTURES_MAX);
    wire_u32(wire, &art->tile_count, 0, ART_TILES_MAX);
    wire_u32(wire, &art->frame_count, 0, ART_TILE_FRAMES_MAX);
    wire_u32(wire, &art->prop_count, 0, ART_PROPS_MAX);
    wire_u32(wire, &art->square_count, 0, ART_SQUARES_MAX);
    wire_u16(wire, &art->layer_count, 0, ART_LAYERS_MAX);
}

// The long lists are not zeroed, because that alone could take longer than one loading slice.
static bool allocate_lists(Level *level, Error *error) {
    LevelArt *art = &level->art;
    if (!memory_has_room(level_cell_count(level) + art->tile_count * sizeof(Tile) +
                         art->prop_count * sizeof(Prop) + art->square_count * sizeof(uint32_t)))
        return FAIL(error, "out of memory while loading it");
    level->solid = memory_resize(NULL, level_cell_count(level), sizeof *level->solid);
    level->objects = NEW(LevelObject, level->object_count);
    level->portals = NEW(Portal, level->portal_count);
    art->textures = NEW(Texture, art->texture_count);
    art->tiles = memory_resize(NULL, art->tile_count, sizeof *art->tiles);
    art->frames = NEW(TileFrame, art->frame_count);
    art->props = memory_resize(NULL, art->prop_count, sizeof *art->props);
    art->squares = memory_resize(NULL, art->square_count, sizeof *art->squares);
    art->layers = NEW(Layer, art->layer_count);
    return true;
}

static bool wire_header(Wire *wire, Level *level, uint32_t index, Error *error) {
    (void)index;
    if (wire_range(wire, LEVEL_TAG, 0, UINT32_MAX) != LEVEL_TAG)
        return FAIL(error, "it is not a level of this version");
    wire_text(wire, level->name, sizeof level->name);
    wire_text(wire, level->game, sizeof level->game);
    wire_u16(wire, &level->width_cells, 1, LEVEL_SIDE_MAX_CELLS);
    wire_u16(wire, &level->height_cells, 1, LEVEL_SIDE_MAX_CELLS);
    wire_u16(wire, &level->object_count, 0, LEVEL_OBJECTS_MAX);
    wire_u8(wire, &level->portal_count, 0, LEVEL_PORTALS_MAX);
    wire_bool(wire, &level->has_mode);
    WIRE_ENUM(wire, level->mode, MODE_COUNT);
    wire_art_header(wire, &level->art);
    return !wire_reading(wire) || allocate_lists(level, error);
}

// Walls and squares are byte-aligned, so that zstd can find repeats in them.
static bool wire_wall(Wire *wire, Level *level, uint32_t index, Error *error) {
    if (wire_reading(wire)) level->solid[index] = 0;
    wire_u8(wire, &level->solid[index], 0, UINT8_MAX);
    return level->solid[index] <= 1 || FAIL(error, "a cell is neither wall nor floor");
}

static bool wire_object(Wire *wire, Level *level, uint32_t index, Error *error) {
    LevelObject *object = &level->objects[index];
    Area *area = &object->area;
    wire_u8(wire, &object->class_index, 0, OBJECT_CLASS_COUNT - 1);
    wire_u16(wire, &area->x_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
    wire_u16(wire, &area->y_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
    wire_u16(wire, &area->width_cells, 1, LEVEL_SIDE_MAX_CELLS);
    wire_u16(wire, &area->height_cells, 1, LEVEL_SIDE_MAX_CELLS);
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX; i++)
        wire_i32(wire, &object->properties[i], INT32_MIN, INT32_MAX);
    wire_u32(wire, &object->tag.id, 0, UINT32_MAX);
    wire_text(wire, object->tag.name, sizeof object->tag.name);
    if (object->class_index == OBJECT_SPAWN && level_solid(level, area->x_cell, area->y_cell))
        return FAIL(error, "the spawn at cell %d, %d is in a wall", area->x_cell, area->y_cell);
    return level_holds_area(level, *area) || FAIL(error, "an object is off the map");
}

static bool wire_portal(Wire *wire, Level *level, uint32_t index, Error *error) {
    Portal *portal = &level->portals[index];
    wire_text(wire, portal->name, sizeof portal->name);
    wire_text(wire, portal->url, sizeof portal->url);
    wire_u16(wire, &portal->x_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
    wire_u16(wire, &portal->y_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
    return !level_solid(level, portal->x_cell, portal->y_cell) ||
           FAIL(error, "the portal '%s' is in a wall", portal->name);
}

static bool wire_texture(Wire *wire, Level *level, uint32_t index, Error *error) {
    (void)error;
    Texture *texture = &level->art.textures[index];
    wire_u16(wire, &texture->width_px, 1, TEXTURE_SIDE_MAX_PX);
    wire_u16(wire, &texture->height_px, 1, TEXTURE_SIDE_MAX_PX);
    wire_bytes(wire, texture->hash.bytes, HASH_SIZE);
    return true;
}

static void widen_reach(LevelArt *art, const Tile *tile) {
    const Bounds anywhere = {-ART_REACH_MAX_PX, -ART_REACH_MAX_PX, ART_REACH_MAX_PX,
                             ART_REACH_MAX_PX};
    // The other two flips leave a tile where it is.
    const Quad plain = tile_quad_on_grid(tile, 0, &art->grid);
    const Quad turned = tile_quad_on_grid(tile, SQUARE_FLIP_DIAGONAL, &art->grid);
    art->reach_px = bounds_union(
        art->reach_px, bounds_union(quad_bounds(&plain, anywhere), quad_bounds(&turned, anywhere)));
}

static bool wire_tile(Wire *wire, Level *level, uint32_t index, Error *error) {
    LevelArt *art = &level->art;
    Tile *tile = &art->tiles[index];
    if (wire_reading(wire)) *tile = (Tile){0};
    wire_u16(wire, &tile->texture, 0, ART_TEXTURES_MAX - 1);
    wire_u16(wire, &tile->x_px, 0, TEXTURE_SIDE_MAX_PX - 1);
    wire_u16(wire, &tile->y_px, 0, TEXTURE_SIDE_MAX_PX - 1);
    wire_u16(wire, &tile->width_px, 1, TEXTURE_SIDE_MAX_PX);
    wire_u16(wire, &tile->height_px, 1, TEXTURE_SIDE_MAX_PX);
    wire_i16(wire, &tile->offset_x_px);
    wire_i16(wire, &tile->offset_y_px);
    wire_bool(wire, &tile->fills_square);
    wire_bool(wire, &tile->keeps_shape);
    wire_u16(wire, &tile->first_frame, 0, ART_TILE_FRAMES_MAX - 1);
    wire_u16(wire, &tile->frame_count, 0, ANIMATION_FRAMES_MAX);
    if (tile->texture >= art->texture_count ||
        tile->x_px + tile->width_px > art->textures[tile->texture].width_px ||
        tile->y_px + tile->height_px > art->textures[tile->texture].height_px)
        return FAIL(error, "tile %u is not inside a texture", index);
    if (wire_reading(wire)) widen_reach(art, tile);
    return (uint32_t)tile->first_frame + tile->frame_count <= art->frame_count ||
           FAIL(error, "tile %u has frames that are not there", index);
}

static bool check_tile(const Level *level, uint32_t tile, const char *user, Error *error) {
    return tile < level->art.tile_count || FAIL(error, "a %s uses a tile that is not there", user);
}

static bool wire_frame(Wire *wire, Level *level, uint32_t index, Error *error) {
    TileFrame *frame = &level->art.frames[index];
    wire_u32(wire, &frame->tile, 0, ART_TILES_MAX - 1);
    wire_u32(wire, &frame->duration_ms, 1, TILE_FRAME_MAX_MS);
    return check_tile(level, frame->tile, "frame", error);
}

static bool wire_prop(Wire *wire, Level *level, uint32_t index, Error *error) {
    Prop *prop = &level->art.props[index];
    if (wire_reading(wire)) *prop = (Prop){0};
    wire_u32(wire, &prop->tile, 0, ART_TILES_MAX - 1);
    wire_fine(wire, &prop->corner);
    wire_fine(wire, &prop->across);
    wire_fine(wire, &prop->down);
    wire_u8(wire, &prop->opacity, 0, UINT8_MAX);
    return check_tile(level, prop->tile, "prop", error);
}

static bool wire_square(Wire *wire, Level *level, uint32_t index, Error *error) {
    uint32_t *square = &level->art.squares[index];
    if (wire_reading(wire)) *square = 0;
    wire_u32(wire, square, 0, UINT32_MAX);
    return *square == 0 || check_tile(level, (*square & ~SQUARE_FLIPS) - 1, "square", error);
}

static bool wire_layer(Wire *wire, Level *level, uint32_t index, Error *error) {
    const LevelArt *art = &level->art;
    Layer *layer = &art->layers[index];
    WIRE_ENUM(wire, layer->kind, LAYER_KIND_COUNT);
    wire_u32(wire, &layer->first, 0, ART_SQUARES_MAX);
    wire_u32(wire, &layer->count, 1, ART_SQUARES_MAX);
    wire_fine(wire, &layer->offset);
    wire_i32(wire, &layer->parallax_x, -PARALLAX_MAX, PARALLAX_MAX);
    wire_i32(wire, &layer->parallax_y, -PARALLAX_MAX, PARALLAX_MAX);
    wire_u32(wire, &layer->tint_argb, 0, UINT32_MAX);
    wire_u8(wire, &layer->opacity, 0, UINT8_MAX);
    wire_bool(wire, &layer->above);
    wire_bool(wire, &layer->repeat_x);
    wire_bool(wire, &layer->repeat_y);
    const bool is_grid = layer->kind == LAYER_GRID;
    if (is_grid && layer->count != (uint32_t)art->grid.columns * art->grid.rows)
        return FAIL(error, "layer %u does not fit the grid", index);
    return layer->first + layer->count <= (is_grid ? art->square_count : art->prop_count) ||
           FAIL(error, "layer %u holds more than there is", index);
}

// This runs before any texture is loaded, so that oversized art is refused without being unpacked.
static bool check_totals(const Level *level, Error *error) {
    if (level_count_objects(level, OBJECT_SPAWN) == 0) return FAIL(error, "it has no spawn");
    uint64_t pixel_count = 0;
    for (uint16_t i = 0; i < level->art.texture_count; i++)
        pixel_count += (uint64_t)level->art.textures[i].width_px * level->art.textures[i].height_px;
    return pixel_count <= ART_PIXELS_MAX ||
           FAIL(error, "its images are over the limit of %d pixels in all", ART_PIXELS_MAX);
}

typedef struct {
    WireItem *wire_item; // NULL after the last section.
    uint32_t count, count_per_block;
} Section;

static Section section_of(const Level *level, uint8_t index) {
    const LevelArt *art = &level->art;
    const Section sections[] = {
        {wire_header, 1, 1},
        {wire_wall, (uint32_t)level_cell_count(level), 16384},
        {wire_object, level->object_count, 512},
        {wire_portal, level->portal_count, 64},
        {wire_texture, art->texture_count, 1024},
        {wire_tile, art->tile_count, 1024},
        {wire_frame, art->frame_count, 4096},
        {wire_prop, art->prop_count, 2048},
        {wire_square, art->square_count, 16384},
        {wire_layer, art->layer_count, 256},
    };
    return index < COUNT_OF(sections) ? sections[index] : (Section){0};
}

LoadState level_wire_block(Wire *wire, Level *level, LevelCursor *cursor, Error *error) {
    Section section = section_of(level, cursor->section);
    const uint32_t end = MIN(cursor->item + section.count_per_block, section.count);
    bool fits = true;
    while (fits && !wire->failed && cursor->item < end)
        fits = section.wire_item(wire, level, cursor->item++, error);
    if (wire->failed || (fits && !wire_done(wire)))
        fits = FAIL(error, "a part of it is out of range, or it is not a level");
    if (!fits) return LOAD_FAILED;

    while (section.wire_item && cursor->item == section.count) {
        *cursor = (LevelCursor){.section = (uint8_t)(cursor->section + 1)};
        section = section_of(level, cursor->section);
    }
    if (section.wire_item) return LOAD_RUNNING;
    return check_totals(level, error) ? LOAD_DONE : LOAD_FAILED;
}
