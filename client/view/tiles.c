#include "client/view/tiles.h"

// These bound the work that a map of huge, piled-up tiles can ask for.
enum { OVERHANG_MAX_CELLS = 32, OVERDRAW_MAX = LEVEL_LAYERS_MAX, SAMPLES_MAX = 4 };

// One tile as it lies on the map.
typedef struct {
    const Texture *texture;
    const Tile *tile;
    uint32_t flips;
    int width, height; // In the map's own pixels, once flipped.
    SDL_Rect place;    // In world pixels.
} Placed;

typedef struct {
    uint32_t red, green, blue, alpha; // The colours are weighted by alpha.
} Sum;

static int to_world_px(const LevelArt *art, int map_px) {
    return (map_px * CELL_PX + art->cell_px - 1) / art->cell_px;
}

int tiles_overhang_cells(const LevelArt *art) {
    int side_px = 1;
    for (uint32_t i = 0; i < art->tile_count; i++)
        side_px = MAX(side_px, MAX(art->tiles[i].width_px, art->tiles[i].height_px));
    return MIN((side_px - 1) / art->cell_px, OVERHANG_MAX_CELLS);
}

static Placed place_square(const LevelArt *art, uint32_t square, int x_cell, int y_cell) {
    const Tile *tile = &art->tiles[(square & SQUARE_TILE_MASK) - 1];
    const bool diagonal = square & SQUARE_FLIP_DIAGONAL;
    const int width = diagonal ? tile->height_px : tile->width_px;
    const int height = diagonal ? tile->width_px : tile->height_px;
    const int height_px = to_world_px(art, height);
    const SDL_Rect place = {x_cell * CELL_PX, (y_cell + 1) * CELL_PX - height_px,
                            to_world_px(art, width), height_px};
    return (Placed){
        &art->textures[tile->texture], tile, square & ~SQUARE_TILE_MASK, width, height, place};
}

static void add_texel(Sum *sum, const Placed *placed, int x, int y) {
    x = MIN(x, placed->width - 1);
    y = MIN(y, placed->height - 1);
    if (placed->flips & SQUARE_FLIP_X) x = placed->width - 1 - x;
    if (placed->flips & SQUARE_FLIP_Y) y = placed->height - 1 - y;
    const bool diagonal = placed->flips & SQUARE_FLIP_DIAGONAL;
    const size_t column = placed->tile->x_px + (size_t)(diagonal ? y : x);
    const size_t row = placed->tile->y_px + (size_t)(diagonal ? x : y);
    const uint8_t *rgba = &placed->texture->rgba[4 * (row * placed->texture->width_px + column)];
    sum->red += (uint32_t)rgba[0] * rgba[3];
    sum->green += (uint32_t)rgba[1] * rgba[3];
    sum->blue += (uint32_t)rgba[2] * rgba[3];
    sum->alpha += rgba[3];
}

// Small tiles are enlarged crisply and large ones averaged, never past a tile's edge: so no seams.
static Sum sample(const Placed *placed, int cell_px, int x_px, int y_px) {
    Sum sum = {0};
    if (cell_px == CELL_PX) {
        add_texel(&sum, placed, x_px, y_px);
        return sum;
    }
    const int samples = MIN((cell_px + CELL_PX - 1) / CELL_PX, SAMPLES_MAX);
    for (int down = 0; down < samples; down++)
        for (int across = 0; across < samples; across++)
            add_texel(&sum, placed, (x_px * cell_px + across * cell_px / samples) / CELL_PX,
                      (y_px * cell_px + down * cell_px / samples) / CELL_PX);
    const uint32_t count = (uint32_t)(samples * samples);
    return (Sum){sum.red / count, sum.green / count, sum.blue / count,
                 (sum.alpha + count - 1) / count};
}

// Porter and Duff's "over", with straight alpha in and out.
static uint32_t blend(uint32_t under, Sum over, uint32_t opacity) {
    const uint32_t covered = over.alpha * opacity;
    if (covered == 0) return under;
    const uint32_t kept = (255 * 255 - covered) * (under >> 24) / 255, total = covered + kept;
    const uint32_t red = (over.red * opacity + (under >> 16 & 0xff) * kept) / total;
    const uint32_t green = (over.green * opacity + (under >> 8 & 0xff) * kept) / total;
    const uint32_t blue = (over.blue * opacity + (under & 0xff) * kept) / total;
    return total / 255 << 24 | red << 16 | green << 8 | blue;
}

// Returns the part of `area` that it touched.
static SDL_Rect paint_square(const Placed *placed, int cell_px, uint8_t opacity, SDL_Rect area,
                             uint32_t *argb) {
    SDL_Rect part;
    if (!SDL_IntersectRect(&placed->place, &area, &part)) return (SDL_Rect){0};
    for (int y = part.y; y < part.y + part.h; y++) {
        for (int x = part.x; x < part.x + part.w; x++) {
            uint32_t *pixel = &argb[(y - area.y) * area.w + x - area.x];
            *pixel = blend(
                *pixel, sample(placed, cell_px, x - placed->place.x, y - placed->place.y), opacity);
        }
    }
    return part;
}

SDL_Rect tiles_flatten(const Level *level, Plane plane, int overhang_cells, SDL_Rect area,
                       uint32_t *argb) {
    const LevelArt *art = &level->art;
    SDL_memset4(argb, plane == PLANE_GROUND ? 0xff000000 | art->background_rgb : 0,
                (size_t)area.w * (size_t)area.h);
    const int left = MAX(area.x / CELL_PX - overhang_cells, 0), top = MAX(area.y / CELL_PX, 0);
    const int right = MIN((area.x + area.w - 1) / CELL_PX, level->width_cells - 1);
    const int bottom =
        MIN((area.y + area.h - 1) / CELL_PX + overhang_cells, level->height_cells - 1);

    SDL_Rect touched = {0};
    int64_t budget_px = (int64_t)area.w * area.h * OVERDRAW_MAX;
    for (const Layer *layer = art->layers; layer < art->layers + art->layer_count; layer++) {
        if (layer->above != (plane == PLANE_OVERHEAD)) continue;
        for (int y = top; y <= bottom; y++) {
            for (int x = left; x <= right; x++) {
                const uint32_t square = layer->squares[y * level->width_cells + x];
                if ((square & SQUARE_TILE_MASK) == 0) continue;
                const Placed placed = place_square(art, square, x, y);
                const SDL_Rect part =
                    paint_square(&placed, art->cell_px, layer->opacity, area, argb);
                SDL_UnionRect(&touched, &part, &touched);
                budget_px -= part.w * part.h;
                if (budget_px <= 0) return touched;
            }
        }
    }
    return touched;
}
