// What a level looks like. Lengths here are in the map's own pixels, from its top left corner.
#pragma once

#include "shared/level/quad.h"
#include "shared/level/texture.h"

enum {
    ART_CELL_MAX_PX = 128,
    ART_GRID_SIDE_MAX = 2048,   // In squares.
    ART_SQUARES_MAX = 32 << 20, // In all layers together.
    ART_LAYERS_MAX = 256,
    // Runs of layers with one parallax, under the players and again over them. Each costs a pass
    // over the screen, so further layers join the last plane and move with it.
    PLANES_PER_DEPTH_MAX = 8,
    ART_TILES_MAX = 1 << 18,
    ART_TILE_FRAMES_MAX = 1 << 16, // In all animations together.
    ART_PROPS_MAX = 1 << 16,
    ART_TEXTURES_MAX = PACKAGES_MAX - 1,
    ART_PIXELS_MAX = 128 << 20, // In all textures together.
    ART_REACH_MAX_PX = 1 << 20, // The largest position, length or offset.
    ANIMATION_FRAMES_MAX = 1024,
    TILE_FRAME_MAX_MS = 60 * 60 * 1000,
    PARALLAX_ONE = 1000,
    PARALLAX_MAX = 100 * PARALLAX_ONE,
};

// A position or a length, in 256ths of a pixel.
typedef struct {
    int32_t x, y;
} FinePoint;
enum { FINE_PER_PX = 256 };

// A rectangle of a texture.
typedef struct {
    uint16_t texture;
    uint16_t x_px, y_px, width_px, height_px;
    int16_t offset_x_px, offset_y_px;
    bool fills_square;                 // On a grid, the tile is resized to the grid's square.
    bool keeps_shape;                  // When resized, it is centred rather than stretched.
    uint16_t first_frame, frame_count; // Of its animation, if it has one.
} Tile;

typedef struct {
    uint32_t tile;
    uint32_t duration_ms;
} TileFrame;

// A square of a grid is 0 for nothing, or a tile's index plus 1 with flips in the top bits.
#define SQUARE_FLIP_X UINT32_C(0x80000000)
#define SQUARE_FLIP_Y UINT32_C(0x40000000)
#define SQUARE_FLIP_DIAGONAL UINT32_C(0x20000000) // Applied before the other two.
#define SQUARE_FLIPS (SQUARE_FLIP_X | SQUARE_FLIP_Y | SQUARE_FLIP_DIAGONAL)
#define SQUARE_TILE_MASK UINT32_C(0x0fffffff)

// A tile that is off the grid, on a Quad of its own.
typedef struct {
    uint32_t tile;
    FinePoint corner, across, down;
    uint8_t opacity;
} Prop;

typedef enum { LAYER_GRID, LAYER_PROPS, LAYER_KIND_COUNT } LayerKind;

typedef struct {
    LayerKind kind;
    uint32_t first, count; // The layer's range in the art's `squares` or `props`.
    FinePoint offset;
    int32_t parallax_x, parallax_y; // PARALLAX_ONE moves with the world, and 0 with the camera.
    uint32_t tint_argb;
    uint8_t opacity;
    bool above;              // Drawn over the actors.
    bool repeat_x, repeat_y; // Its props repeat without end.
} Layer;

static inline bool layers_move_together(const Layer *a, const Layer *b) {
    return a->parallax_x == b->parallax_x && a->parallax_y == b->parallax_y;
}

typedef struct {
    uint16_t columns, rows;
    uint16_t square_width_px, square_height_px;
    bool leftwards, upwards; // The order of drawing, which shows where tiles overlap.
} ArtGrid;

typedef struct {
    uint16_t cell_px; // The width of one simulation cell, in the map's pixels.
    uint32_t background_rgb;
    ArtGrid grid;
    Bounds picture_px; // The area that a picture of the whole map covers.
    FinePoint parallax_origin;
    uint16_t texture_count, layer_count;
    uint32_t tile_count, frame_count, prop_count, square_count;
    Texture *textures;
    Tile *tiles;
    TileFrame *frames;
    Prop *props;
    uint32_t *squares;
    Layer *layers;
    // Computed on loading: how far any tile extends from the bottom left corner of its square.
    Bounds reach_px;
} LevelArt;

void art_free(LevelArt *art);

MapPoint point_from_fine(FinePoint fine);
FinePoint point_to_fine(MapPoint point); // Clamps to ART_REACH_MAX_PX.

// Where a tile lies when it is given `size_px`, from the bottom left corner of that space.
Quad tile_quad(const Tile *tile, uint32_t flips, MapPoint size_px);
// Like tile_quad(), for a tile on the grid.
Quad tile_quad_on_grid(const Tile *tile, uint32_t flips, const ArtGrid *grid);

// The interval of world time during which a picture stays valid.
typedef struct {
    int64_t from_ms, until_ms;
} TimeSpan;

// Returns the image that an animated tile shows at `time_ms`, and narrows `*holds` to the interval
// in which it shows that image.
const Tile *tile_at_time(const LevelArt *art, const Tile *tile, int64_t time_ms, TimeSpan *holds);
