// A level as packages: first the level itself, then one for each texture. Each is a Wire stream
// in a zstd frame, and the wire_ functions here both write and read it.
#include "shared/level/level.h"

#include <stdio.h>

#include "shared/base/compress.h"
#include "shared/base/wire.h"

// A package's first four bytes. The last of them is the format's version.
enum { LEVEL_TAG = 0x314c5754 /* TWL1 */, TEXTURE_TAG = 0x31545754 /* TWT1 */ };

enum {
    TEXTURE_HEADER_SIZE = 12,
    // Room for the header and for the longest lists of markers, textures and layers.
    LEVEL_LISTS_SIZE = 256 << 10,
    LEVEL_UNPACKED_SIZE_MAX = 160 << 20,
};

// A field that both ends already know.
static void wire_constant(Wire *wire, uint32_t value) {
    if (wire_range(wire, value, 0, UINT32_MAX) != value) wire->failed = true;
}

static void wire_markers(Wire *wire, Level *level) {
    wire_u16(wire, &level->marker_count, 0, LEVEL_MARKERS_MAX);
    if (wire_reading(wire)) level->markers = NEW(Marker, level->marker_count);
    for (uint16_t i = 0; i < level->marker_count; i++) {
        Marker *marker = &level->markers[i];
        WIRE_ENUM(wire, marker->kind, MARKER_KIND_COUNT);
        wire_u16(wire, &marker->x_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
        wire_u16(wire, &marker->y_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
        if (marker->kind == MARKER_NEST) wire_u16(wire, &marker->count, 1, NEST_CREATURES_MAX);
    }
}

static void wire_portals(Wire *wire, Level *level) {
    wire_u8(wire, &level->portal_count, 0, LEVEL_PORTALS_MAX);
    if (wire_reading(wire)) level->portals = NEW(Portal, level->portal_count);
    for (uint8_t i = 0; i < level->portal_count; i++) {
        Portal *portal = &level->portals[i];
        wire_text(wire, portal->name, sizeof portal->name);
        wire_text(wire, portal->url, sizeof portal->url);
        wire_u16(wire, &portal->x_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
        wire_u16(wire, &portal->y_cell, 0, LEVEL_SIDE_MAX_CELLS - 1);
    }
}

// Sizes are stated here, so that too much art is refused before any of it is unpacked.
static void wire_texture_list(Wire *wire, LevelArt *art, Hash *hashes) {
    wire_u16(wire, &art->texture_count, 0, LEVEL_TEXTURES_MAX);
    if (wire_reading(wire)) art->textures = NEW(Texture, art->texture_count);
    for (uint16_t i = 0; i < art->texture_count && !wire->failed; i++) {
        wire_u16(wire, &art->textures[i].width_px, 1, TEXTURE_SIDE_MAX_PX);
        wire_u16(wire, &art->textures[i].height_px, 1, TEXTURE_SIDE_MAX_PX);
        wire_bytes(wire, hashes[i].bytes, HASH_SIZE);
    }
}

static void wire_tiles(Wire *wire, LevelArt *art) {
    wire_u32(wire, &art->tile_count, 0, LEVEL_TILES_MAX);
    if (wire_reading(wire)) art->tiles = NEW(Tile, art->tile_count);
    for (uint32_t i = 0; i < art->tile_count && !wire->failed; i++) {
        Tile *tile = &art->tiles[i];
        wire_u16(wire, &tile->texture, 0, LEVEL_TEXTURES_MAX - 1);
        wire_u16(wire, &tile->x_px, 0, TEXTURE_SIDE_MAX_PX - 1);
        wire_u16(wire, &tile->y_px, 0, TEXTURE_SIDE_MAX_PX - 1);
        wire_u16(wire, &tile->width_px, 1, TILE_SIDE_MAX_PX);
        wire_u16(wire, &tile->height_px, 1, TILE_SIDE_MAX_PX);
    }
}

static void wire_layer_list(Wire *wire, Level *level) {
    LevelArt *art = &level->art;
    wire_u16(wire, &art->layer_count, 0, level_layers_max(level));
    if (wire_reading(wire)) art->layers = NEW(Layer, art->layer_count);
    for (uint16_t i = 0; i < art->layer_count; i++) {
        wire_u8(wire, &art->layers[i].opacity, 0, UINT8_MAX);
        wire_bool(wire, &art->layers[i].above);
    }
}

// These come last and in whole bytes, in which zstd can find their repeats.
static void wire_grids(Wire *wire, Level *level) {
    const size_t cell_count = level_cell_count(level);
    if (wire_reading(wire)) level->solid = NEW(uint8_t, cell_count);
    wire_bytes(wire, level->solid, cell_count);
    for (uint16_t i = 0; i < level->art.layer_count && !wire->failed; i++) {
        Layer *layer = &level->art.layers[i];
        if (wire_reading(wire)) layer->squares = NEW(uint32_t, cell_count);
        for (size_t cell = 0; cell < cell_count; cell++)
            wire_u32(wire, &layer->squares[cell], 0, UINT32_MAX);
    }
}

static bool wire_level(Wire *wire, Level *level, Hash *texture_hashes) {
    wire_constant(wire, LEVEL_TAG);
    wire_text(wire, level->name, sizeof level->name);
    wire_u16(wire, &level->width_cells, 1, LEVEL_SIDE_MAX_CELLS);
    wire_u16(wire, &level->height_cells, 1, LEVEL_SIDE_MAX_CELLS);
    wire_u16(wire, &level->art.cell_px, 1, TILE_SIDE_MAX_PX);
    wire_u32(wire, &level->art.background_rgb, 0, 0xffffff);
    wire_markers(wire, level);
    wire_portals(wire, level);
    wire_texture_list(wire, &level->art, texture_hashes);
    wire_tiles(wire, &level->art);
    wire_layer_list(wire, level);
    wire_grids(wire, level);
    return wire_done(wire);
}

static bool wire_texture(Wire *wire, Texture *texture) {
    wire_constant(wire, TEXTURE_TAG);
    wire_constant(wire, texture->width_px);
    wire_constant(wire, texture->height_px);
    if (wire_reading(wire)) texture->rgba = NEW(uint8_t, texture_size(texture));
    wire_bytes(wire, texture->rgba, texture_size(texture));
    return wire_done(wire);
}

static Package package_of(const char *name, const Wire *wire) {
    return package_make(name, compress_bytes(wire->out, wire_size(wire), COMPRESS_SMALL));
}

static Package pack_texture(Level *level, uint16_t index) {
    Texture *texture = &level->art.textures[index];
    Bytes buffer = bytes_alloc(TEXTURE_HEADER_SIZE + texture_size(texture));
    Wire wire = wire_writer(buffer.data, buffer.size);
    wire_texture(&wire, texture); // It has no field that could be out of range.
    char name[PACKAGE_NAME_SIZE];
    snprintf(name, sizeof name, "texture %d", index + 1);
    const Package package = package_of(name, &wire);
    bytes_free(&buffer);
    return package;
}

static bool pack_level(Level *level, Hash *texture_hashes, Package *package, Error *error) {
    const size_t cell_size = 1 + sizeof(uint32_t) * level->art.layer_count;
    Bytes buffer = bytes_alloc(LEVEL_LISTS_SIZE + sizeof(Tile) * level->art.tile_count +
                               cell_size * level_cell_count(level));
    Wire wire = wire_writer(buffer.data, buffer.size);
    const bool written = wire_level(&wire, level, texture_hashes);
    if (written) *package = package_of(level->name, &wire);
    bytes_free(&buffer);
    return written || FAIL(error, "a part of it is out of range");
}

bool level_pack(Level *level, PackageSet *packages, Error *error) {
    *packages = (PackageSet){0};
    if (!level_check(level, error)) return false;
    const uint16_t texture_count = level->art.texture_count;
    *packages = (PackageSet){(uint16_t)(1 + texture_count), NEW(Package, 1u + texture_count)};
    Hash *texture_hashes = NEW(Hash, texture_count);
    for (uint16_t i = 0; i < texture_count; i++) {
        packages->items[1 + i] = pack_texture(level, i);
        texture_hashes[i] = packages->items[1 + i].hash;
    }
    const bool packed = pack_level(level, texture_hashes, &packages->items[0], error) &&
                        package_set_check(packages, error);
    level->hash = packages->items[0].hash;
    memory_free(texture_hashes);
    if (!packed) package_set_free(packages);
    return packed;
}

static bool unpack(const Package *package, size_t size_max, Bytes *out, Error *error) {
    return decompress_bytes(package->bytes.data, package->bytes.size, size_max, out, error);
}

static bool load_level(const Package *package, Level *level, Hash *texture_hashes, Error *error) {
    Bytes bytes;
    if (!unpack(package, LEVEL_UNPACKED_SIZE_MAX, &bytes, error)) return false;
    Wire wire = wire_reader(bytes.data, bytes.size);
    const bool read = wire_level(&wire, level, texture_hashes);
    bytes_free(&bytes);
    level->hash = package->hash;
    return read ? level_check(level, error) : FAIL(error, "it is not a level of this version");
}

static bool load_texture(const Package *package, const Hash *hash, Texture *texture, Error *error) {
    if (!hash_equal(&package->hash, hash)) return FAIL(error, "the level names another");
    Bytes bytes;
    if (!unpack(package, TEXTURE_HEADER_SIZE + texture_size(texture), &bytes, error)) return false;
    Wire wire = wire_reader(bytes.data, bytes.size);
    const bool read = wire_texture(&wire, texture);
    bytes_free(&bytes);
    return read || FAIL(error, "it is not the texture that the level describes");
}

static bool blame(const Package *package, Error *error) {
    return FAIL(error, "bad package '%s': %s", package->name, error->text);
}

static bool load_packages(const PackageSet *packages, Level *level, Error *error) {
    Hash texture_hashes[LEVEL_TEXTURES_MAX];
    const Package *first = &packages->items[0];
    if (!load_level(first, level, texture_hashes, error)) return blame(first, error);
    if (packages->count != 1 + level->art.texture_count)
        return FAIL(error, "map '%s' needs %d packages, and has %d", level->name,
                    1 + level->art.texture_count, packages->count);
    for (uint16_t i = 0; i < level->art.texture_count; i++) {
        const Package *package = &packages->items[1 + i];
        if (!load_texture(package, &texture_hashes[i], &level->art.textures[i], error))
            return blame(package, error);
    }
    return true;
}

Level *level_load(const PackageSet *packages, Error *error) {
    if (!package_set_check(packages, error)) return NULL;
    Level *level = NEW(Level, 1);
    if (load_packages(packages, level, error)) return level;
    level_destroy(level);
    return NULL;
}
