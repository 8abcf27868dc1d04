#include "client/view/scenery/painting.h"

#include <math.h>

enum {
    WORK_PER_SLICE = 300000,
    WORK_PER_FAR_PROP = 2,
    WORK_PER_ITEM = 6,
    WORK_PER_STROKE = 36,
    SLICES_MAX = 256, // Bounds the work for a map with many huge, overlapping tiles.
};

// Tiled does not blur a tile that is only moved by a part of a pixel.
static Quad snapped(Quad quad, const Tile *tile) {
    if (quad.across.x == tile->width_px && quad.across.y == 0 && quad.down.x == 0 &&
        quad.down.y == tile->height_px)
        quad.corner = (MapPoint){floor(quad.corner.x + 0.5), floor(quad.corner.y + 0.5)};
    return quad;
}

static Quad on_raster(const Painting *painting, Quad quad) {
    const double scale = 1 / painting->map_px_per_pixel;
    return (Quad){{(quad.corner.x - painting->origin_px.x) * scale,
                   (quad.corner.y - painting->origin_px.y) * scale},
                  {quad.across.x * scale, quad.across.y * scale},
                  {quad.down.x * scale, quad.down.y * scale}};
}

static bool paint_tile(Painting *painting, Brush *brush, const LevelArt *art, const Layer *layer,
                       const Tile *tile, Quad quad, uint32_t opacity) {
    brush->work_left -= WORK_PER_STROKE;
    const Quad placed = snapped(quad_moved(quad, point_from_fine(layer->offset)), tile);
    Stroke stroke = {.quad = on_raster(painting, placed),
                     .repeat_x = layer->repeat_x,
                     .repeat_y = layer->repeat_y,
                     .tint_argb = layer->tint_argb,
                     .opacity = (uint8_t)(opacity * layer->opacity / UINT8_MAX)};
    if (bounds_empty(stroke_bounds(&stroke, &painting->raster))) return true;
    painting->touched = true;
    brush->work_left -= WORK_PER_STROKE + 2 * tile->frame_count;
    stroke.tile = tile_at_time(art, tile, painting->time_ms, &painting->holds);
    stroke.texture = &art->textures[stroke.tile->texture];
    return brush_paint(brush, &stroke, &painting->raster);
}

// An interval on one axis of a layer, in 256ths of a pixel.
typedef struct {
    double from, to;
} Interval;

// The interval that the raster covers, plus a pixel for snapping. It is unbounded if the layer
// repeats.
static Interval visible_interval(double start_px, double length_px, int32_t offset, bool repeats) {
    if (repeats) return (Interval){-HUGE_VAL, HUGE_VAL};
    return (Interval){(start_px - 1) * FINE_PER_PX - offset,
                      (start_px + length_px + 1) * FINE_PER_PX - offset};
}

static bool may_reach(Interval interval, int32_t corner, int32_t across, int32_t down) {
    return corner + MAX(across, 0) + MAX(down, 0) >= interval.from &&
           corner + MIN(across, 0) + MIN(down, 0) <= interval.to;
}

static bool paint_props(Painting *painting, Brush *brush, const LevelArt *art, const Layer *layer) {
    const double scale = painting->map_px_per_pixel;
    const Interval x = visible_interval(painting->origin_px.x, painting->raster.width * scale,
                                        layer->offset.x, layer->repeat_x);
    const Interval y = visible_interval(painting->origin_px.y, painting->raster.height * scale,
                                        layer->offset.y, layer->repeat_y);
    for (; painting->items_done < layer->count; painting->items_done++) {
        if (brush->work_left <= 0) return false;
        const Prop *prop = &art->props[layer->first + painting->items_done];
        if (!may_reach(y, prop->corner.y, prop->across.y, prop->down.y) ||
            !may_reach(x, prop->corner.x, prop->across.x, prop->down.x)) {
            brush->work_left -= WORK_PER_FAR_PROP;
            continue;
        }
        const Quad quad = {point_from_fine(prop->corner), point_from_fine(prop->across),
                           point_from_fine(prop->down)};
        if (!paint_tile(painting, brush, art, layer, &art->tiles[prop->tile], quad, prop->opacity))
            return false;
    }
    return true;
}

// The grid squares whose tiles may overlap the raster.
static Bounds squares_in_reach(const Painting *painting, const LevelArt *art, const Layer *layer) {
    const double width = art->grid.square_width_px, height = art->grid.square_height_px;
    const MapPoint offset = point_from_fine(layer->offset);
    const Bounds reach = art->reach_px;
    const double across_px = painting->raster.width * painting->map_px_per_pixel;
    const double down_px = painting->raster.height * painting->map_px_per_pixel;
    const Quad area = {{(painting->origin_px.x - offset.x - reach.right) / width + 1,
                        (painting->origin_px.y - offset.y - reach.bottom) / height},
                       {MAX(across_px + reach.right - reach.left - width, 1) / width, 0},
                       {0, MAX(down_px + reach.bottom - reach.top - height, 1) / height}};
    return quad_bounds(&area, (Bounds){0, 0, art->grid.columns, art->grid.rows});
}

static bool paint_grid(Painting *painting, Brush *brush, const LevelArt *art, const Layer *layer) {
    const ArtGrid *grid = &art->grid;
    const Bounds near = squares_in_reach(painting, art, layer);
    const int32_t columns = near.right - near.left, count = columns * (near.bottom - near.top);
    for (; painting->items_done < (uint32_t)count; painting->items_done++) {
        if (brush->work_left <= 0) return false;
        brush->work_left -= WORK_PER_ITEM;
        const int32_t across = (int32_t)painting->items_done % columns;
        const int32_t down = (int32_t)painting->items_done / columns;
        const int32_t column = grid->leftwards ? near.right - 1 - across : near.left + across;
        const int32_t row = grid->upwards ? near.bottom - 1 - down : near.top + down;
        const uint32_t square =
            art->squares[layer->first + (uint32_t)(row * grid->columns + column)];
        if (square == 0) continue;
        const Tile *tile = &art->tiles[(square & SQUARE_TILE_MASK) - 1];
        const Quad quad = quad_moved(
            tile_quad_on_grid(tile, square, grid),
            (MapPoint){column * grid->square_width_px, (row + 1) * grid->square_height_px});
        if (!paint_tile(painting, brush, art, layer, tile, quad, UINT8_MAX)) return false;
    }
    return true;
}

bool painting_advance(Painting *painting, const LevelArt *art) {
    if (painting->slice_count++ == 0) painting->holds = (TimeSpan){INT64_MIN, INT64_MAX};
    Brush brush = {painting->pages, WORK_PER_SLICE, painting->pixels_done};
    for (; painting->layers_done < painting->layers.count; painting->layers_done++) {
        const Layer *layer = &art->layers[painting->layers.indices[painting->layers_done]];
        if (!(layer->kind == LAYER_GRID ? paint_grid : paint_props)(painting, &brush, art, layer)) {
            painting->pixels_done = brush.pixels_done;
            return painting->slice_count == SLICES_MAX;
        }
        painting->items_done = 0;
    }
    return true;
}
