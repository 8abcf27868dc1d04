// A cooked map: what the simulation needs (walls, markers) and what the view draws (art).
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/level/package.h"

enum {
    CELL_PX = 32, // A cell in world pixels, whatever the size of the map's own tiles.
    LEVEL_SIDE_MAX_CELLS = 2048,
    LEVEL_MARKERS_MAX = 4096,
    LEVEL_NAME_SIZE = 64,
    LEVEL_CREATURES_MAX = 16384, // In all nests together.
    LEVEL_LAYERS_MAX = 256,
    LEVEL_SQUARES_MAX = 32 << 20, // In all layers together.
    LEVEL_TILES_MAX = 1 << 20,
    LEVEL_TEXTURES_MAX = PACKAGES_MAX - 1,
    LEVEL_PIXELS_MAX = 128 << 20, // In all textures together.
    TEXTURE_SIDE_MAX_PX = 8192,
    TILE_SIDE_MAX_PX = 4096,
};

typedef enum {
    MARKER_SPAWN,
    MARKER_NEST, // Where a swarm of creatures lives.
    MARKER_HEALTH,
    MARKER_SCATTER,
    MARKER_ROCKET,
    MARKER_KIND_COUNT
} MarkerKind;

enum { NEST_CREATURES_MAX = 256 };

typedef struct {
    MarkerKind kind;
    uint16_t x_cell, y_cell; // Never a solid cell.
    uint16_t count;          // Of creatures, for a nest.
} Marker;

enum { LEVEL_PORTALS_MAX = 255, PORTAL_NAME_SIZE = 64, PORTAL_URL_SIZE = 256 };
enum { PORTAL_RADIUS_PX = 28 }; // From its cell's centre: a pawn this near stands on it.

// A place that a URL's #portal can name, and that leads on if it has a URL of its own.
typedef struct {
    char name[PORTAL_NAME_SIZE], url[PORTAL_URL_SIZE];
    uint16_t x_cell, y_cell; // Never a solid cell.
} Portal;

typedef struct {
    uint16_t width_px, height_px;
    uint8_t *rgba; // Straight alpha.
} Texture;

static inline size_t texture_size(const Texture *texture) {
    return (size_t)texture->width_px * texture->height_px * 4;
}

// A rectangle of a texture, drawn with its bottom left corner on that of its grid square.
typedef struct {
    uint16_t texture;
    uint16_t x_px, y_px, width_px, height_px;
} Tile;

// A layer's square is 0 for nothing, or a tile's index plus 1 with flips in the top bits.
#define SQUARE_FLIP_X UINT32_C(0x80000000)
#define SQUARE_FLIP_Y UINT32_C(0x40000000)
#define SQUARE_FLIP_DIAGONAL UINT32_C(0x20000000) // Applied before the other two.
#define SQUARE_FLIPS (SQUARE_FLIP_X | SQUARE_FLIP_Y | SQUARE_FLIP_DIAGONAL)
#define SQUARE_TILE_MASK UINT32_C(0x0fffffff)

typedef struct {
    uint32_t *squares; // One for each cell, row by row.
    uint8_t opacity;
    bool above; // Drawn over the actors.
} Layer;

typedef struct {
    uint16_t cell_px; // The map's own pixels to a cell.
    uint32_t background_rgb;
    uint16_t texture_count, layer_count;
    uint32_t tile_count;
    Texture *textures;
    Tile *tiles;
    Layer *layers;
} LevelArt;

typedef struct {
    char name[LEVEL_NAME_SIZE];
    Hash hash; // Of its first package.
    uint16_t width_cells, height_cells;
    uint8_t *solid; // 0 or 1 for each cell, row by row.
    uint16_t marker_count;
    Marker *markers; // At least one is a spawn.
    uint8_t portal_count;
    Portal *portals;
    LevelArt art;
} Level;

// Checks everything, since packages come from a server that may be anyone's.
Level *level_load(const PackageSet *packages, Error *error);
// The reverse, which refuses what level_load() would. It sets the level's hash.
bool level_pack(Level *level, PackageSet *packages, Error *error);
void level_destroy(Level *level);

// Whether the parts of a level fit each other and the limits. Pixels need not be there yet.
bool level_check(const Level *level, Error *error);

static inline size_t level_cell_count(const Level *level) {
    return (size_t)level->width_cells * level->height_cells;
}

// The larger the map, the fewer layers it may have.
static inline uint16_t level_layers_max(const Level *level) {
    return (uint16_t)MIN(LEVEL_LAYERS_MAX, LEVEL_SQUARES_MAX / MAX(level_cell_count(level), 1));
}

// All that lies outside the map is solid.
static inline bool level_solid(const Level *level, int32_t x_cell, int32_t y_cell) {
    return (uint32_t)x_cell >= level->width_cells || (uint32_t)y_cell >= level->height_cells ||
           level->solid[y_cell * level->width_cells + x_cell];
}
