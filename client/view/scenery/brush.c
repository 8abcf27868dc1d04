#include "client/view/scenery/brush.h"

#include <math.h>

// Work is counted, not timed, so a slice is the same everywhere. Copying one pixel costs 1.
enum { WORK_PER_SAMPLE = 5, WORK_TO_FILTER = 10, WORK_TO_TINT = 8, WORK_TO_FADE = 1 };
enum { WORK_PER_RUN = 10, WORK_PER_PAGE_FOUND = 20, WORK_PER_PAGE_UNPACKED = 70000 };
enum { TEXEL_STEPS = 256 }; // The precision of filtering.

#define AREA_MIN_PX 1e-3

// Reads a texture through the page that it read last.
typedef struct {
    Brush *brush;
    const Texture *texture;
    const Page *page;
    uint32_t left_px, top_px;
} Reader;

static void turn_to_page(Reader *reader, uint32_t x_px, uint32_t y_px) {
    Brush *brush = reader->brush;
    reader->left_px = x_px - x_px % PAGE_SIDE_PX;
    reader->top_px = y_px - y_px % PAGE_SIDE_PX;
    const LruKey key = {reader->texture->hash, (int32_t)reader->left_px, (int32_t)reader->top_px,
                        0};
    reader->page = lru_find(brush->pages, &key);
    brush->work_left -= reader->page ? WORK_PER_PAGE_FOUND : WORK_PER_PAGE_UNPACKED;
    if (reader->page) return;
    Page *page = texture_unpack_page(reader->texture, x_px, y_px);
    lru_put(brush->pages, &key, page, sizeof(Pixel) * page->width_px * page->height_px);
    reader->page = page;
}

static inline const Pixel *texel(Reader *reader, const Tile *tile, int32_t column, int32_t row) {
    const uint32_t x_px = tile->x_px + (uint32_t)column, y_px = tile->y_px + (uint32_t)row;
    if (!reader->page || x_px - reader->left_px >= PAGE_SIDE_PX ||
        y_px - reader->top_px >= PAGE_SIDE_PX)
        turn_to_page(reader, x_px, y_px);
    const Page *page = reader->page;
    return &page->pixels[(y_px - reader->top_px) * page->width_px + x_px - reader->left_px];
}

static Pixel mix(Pixel a, Pixel b, uint32_t steps_to_b) {
    const uint32_t steps_to_a = TEXEL_STEPS - steps_to_b;
    const uint32_t even = (a & 0xff00ff) * steps_to_a + (b & 0xff00ff) * steps_to_b;
    const uint32_t odd = (a >> 8 & 0xff00ff) * steps_to_a + (b >> 8 & 0xff00ff) * steps_to_b;
    return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
}

// Converts a texel position to filter steps from the first texel's centre. It clamps to the tile,
// so that neighbouring tiles never bleed in.
static uint32_t steps_along(double texels, uint16_t side_px) {
    const int32_t steps = (int32_t)(texels * TEXEL_STEPS + 0.5) - TEXEL_STEPS / 2;
    return (uint32_t)CLAMP(steps, 0, (side_px - 1) * TEXEL_STEPS);
}

static Pixel filtered(Reader *reader, const Tile *tile, MapPoint at) {
    const uint32_t x = steps_along(at.x, tile->width_px), y = steps_along(at.y, tile->height_px);
    const int32_t left = (int32_t)(x / TEXEL_STEPS), right = left + (x % TEXEL_STEPS > 0);
    const int32_t top = (int32_t)(y / TEXEL_STEPS), bottom = top + (y % TEXEL_STEPS > 0);
    return mix(
        mix(*texel(reader, tile, left, top), *texel(reader, tile, right, top), x % TEXEL_STEPS),
        mix(*texel(reader, tile, left, bottom), *texel(reader, tile, right, bottom),
            x % TEXEL_STEPS),
        y % TEXEL_STEPS);
}

// Tiled composites a pixel on white, tints it, and then applies its alpha again.
static Pixel tinted(Pixel pixel, uint32_t tint_argb) {
    const uint32_t alpha = pixel_alpha(pixel);
    const Pixel on_white = pixel + pixel_faded(PIXEL_WHITE, 255 - alpha);
    return pixel_faded(pixel_faded(pixel_product(on_white, tint_argb | PIXEL_OPAQUE), alpha),
                       tint_argb >> 24);
}

static inline void blend(Pixel *under, Pixel over, const Stroke *stroke) {
    if (over == 0) return;
    if (stroke->tint_argb != PIXEL_WHITE) over = tinted(over, stroke->tint_argb);
    if (stroke->opacity < 255) over = pixel_faded(over, stroke->opacity);
    const uint32_t alpha = pixel_alpha(over);
    *under = alpha == 255 ? over : over + pixel_faded(*under, 255 - alpha);
}

// Computes the mapping from the raster to the tile's texels. False if the quad is too thin to see.
static bool invert(const Stroke *stroke, Quad *inverse) {
    const Quad *quad = &stroke->quad;
    const double area = quad->across.x * quad->down.y - quad->across.y * quad->down.x;
    if (fabs(area) < AREA_MIN_PX) return false;
    const double width = stroke->tile->width_px, height = stroke->tile->height_px;
    *inverse = (Quad){.across = {quad->down.y * width / area, -quad->across.y * height / area},
                      .down = {-quad->down.x * width / area, quad->across.x * height / area}};
    inverse->corner = quad_point(inverse, 0.5 - quad->corner.x, 0.5 - quad->corner.y);
    return true;
}

static bool is_one_texel(MapPoint step) {
    return step.x * step.y == 0 && fabs(step.x + step.y) == 1;
}

// Whether each pixel is exactly a texel, as on most of a map, so that there is nothing to filter.
static bool is_aligned(const Quad *inverse) {
    const MapPoint corner = inverse->corner;
    return is_one_texel(inverse->across) && is_one_texel(inverse->down) &&
           corner.x - floor(corner.x) == 0.5 && corner.y - floor(corner.y) == 0.5;
}

// How many texels can be read along one axis, from `at`, before the tile or the page ends.
static int32_t run_along(int32_t at, int32_t step, uint16_t tile_start_px, uint16_t tile_side_px) {
    const int32_t in_page = (tile_start_px + at) % PAGE_SIDE_PX;
    if (step == 0) return INT32_MAX;
    return step > 0 ? MIN(tile_side_px - at, PAGE_SIDE_PX - in_page) : MIN(at, in_page) + 1;
}

// Paints up to `count` pixels of an aligned stroke, and returns how many.
static int32_t copy_run(Reader *reader, const Stroke *stroke, MapPoint at, MapPoint step,
                        Pixel *out, int32_t count) {
    const Tile *tile = stroke->tile;
    const int32_t column = (int32_t)at.x, row = (int32_t)at.y;
    const int32_t across = run_along(column, (int32_t)step.x, tile->x_px, tile->width_px);
    const int32_t down = run_along(row, (int32_t)step.y, tile->y_px, tile->height_px);
    count = MIN(count, MIN(across, down));
    const Pixel *in = texel(reader, tile, column, row);
    const int32_t stride = (int32_t)(step.x + step.y * reader->page->width_px);
    for (int32_t i = 0; i < count; i++)
        blend(&out[i], in[i * stride], stroke);
    return count;
}

static Pixel sample(Reader *reader, const Tile *tile, MapPoint at) {
    if (reader->brush->pages) return filtered(reader, tile, at);
    return texture_stand_in_at(reader->texture, tile->x_px + (uint32_t)at.x,
                               tile->y_px + (uint32_t)at.y);
}

static double wrapped(double texels, double side) { return texels - floor(texels / side) * side; }

Bounds stroke_bounds(const Stroke *stroke, const Raster *raster) {
    const Bounds bounds = quad_bounds(&stroke->quad, (Bounds){0, 0, raster->width, raster->height});
    return (Bounds){stroke->repeat_x ? 0 : bounds.left, stroke->repeat_y ? 0 : bounds.top,
                    stroke->repeat_x ? raster->width : bounds.right,
                    stroke->repeat_y ? raster->height : bounds.bottom};
}

// Paints from `out`, which is at texel `at`, as far as can be done at once. Returns how far.
static int32_t paint_from(Reader *reader, const Stroke *stroke, MapPoint step, bool aligned,
                          MapPoint at, Pixel *out, int32_t count_max) {
    const Tile *tile = stroke->tile;
    Brush *brush = reader->brush;
    const int blend_work = 1 + (stroke->tint_argb != PIXEL_WHITE) * WORK_TO_TINT +
                           (stroke->opacity < 255) * WORK_TO_FADE;
    if (stroke->repeat_x) at.x = wrapped(at.x, tile->width_px);
    if (stroke->repeat_y) at.y = wrapped(at.y, tile->height_px);
    brush->work_left -= WORK_PER_SAMPLE;
    if (at.x < 0 || at.x >= tile->width_px || at.y < 0 || at.y >= tile->height_px) return 1;
    if (aligned) {
        const int32_t count = copy_run(reader, stroke, at, step, out, count_max);
        brush->work_left -= WORK_PER_RUN + count * blend_work;
        return count;
    }
    blend(out, sample(reader, tile, at), stroke);
    brush->work_left -= blend_work + (brush->pages ? WORK_TO_FILTER : 0);
    return 1;
}

bool brush_paint(Brush *brush, const Stroke *given, const Raster *raster) {
    const Stroke stroke = *given; // A local copy cannot alias the raster, so it stays in registers.
    const Bounds bounds = stroke_bounds(&stroke, raster);
    Quad inverse;
    if (bounds_empty(bounds) || !invert(&stroke, &inverse)) return true;
    const bool aligned = brush->pages && is_aligned(&inverse);
    const int32_t width = bounds.right - bounds.left;
    Reader reader = {.brush = brush, .texture = stroke.texture};

    int32_t x = bounds.left + brush->pixels_done % width;
    for (int32_t y = bounds.top + brush->pixels_done / width; y < bounds.bottom; y++) {
        const MapPoint start = quad_point(&inverse, 0, y);
        while (x < bounds.right) {
            if (brush->work_left <= 0) {
                brush->pixels_done = (y - bounds.top) * width + x - bounds.left;
                return false;
            }
            const MapPoint at = {start.x + x * inverse.across.x, start.y + x * inverse.across.y};
            x += paint_from(&reader, &stroke, inverse.across, aligned, at,
                            &raster->pixels[y * raster->width + x], bounds.right - x);
        }
        x = bounds.left;
    }
    brush->pixels_done = 0;
    return true;
}
