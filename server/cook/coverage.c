#include "server/cook/coverage.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 8 };          // Along a side of a cell.
#define FLOOR_AREA_MAX 0.25001 // A quarter of a cell, plus a margin for rounding errors.

Coverage coverage_create(const Level *level) {
    return (Coverage){level->width_cells,
                      level->height_cells,
                      level->art.cell_px,
                      NEW(float, level_cell_count(level)),
                      NEW(uint64_t, level_cell_count(level)),
                      NEW(CellCover, level->width_cells)};
}

void coverage_finish(Coverage *coverage, Level *level) {
    level->solid = NEW(uint8_t, level_cell_count(level));
    for (size_t cell = 0; cell < level_cell_count(level); cell++)
        level->solid[cell] = coverage->areas[cell] > FLOOR_AREA_MAX;
    memory_free(coverage->areas);
    memory_free(coverage->samples);
    memory_free(coverage->row);
    *coverage = (Coverage){0};
}

// Adds a shape's area to a cell's. The share of the shape's sample points that were covered already
// estimates how much of it overlaps earlier shapes.
static void cover_cell(Coverage *coverage, int32_t x, int32_t y, CellCover cover) {
    const int32_t cell = y * coverage->width_cells + x;
    const uint64_t shared = cover.samples & coverage->samples[cell];
    const double overlap =
        shared ? (double)__builtin_popcountll(shared) / __builtin_popcountll(cover.samples) : 0;
    const double area = coverage->areas[cell] + cover.area * (1 - overlap);
    coverage->areas[cell] = (float)MAX(area, cover.area);
    coverage->samples[cell] |= cover.samples;
}

// The cells of the map that a box touches. Here and in the other static functions, positions are
// measured in cells.
static Bounds cells_under(const Coverage *coverage, MapPoint low, MapPoint high) {
    return (Bounds){(int32_t)CLAMP(low.x, 0, coverage->width_cells),
                    (int32_t)CLAMP(low.y, 0, coverage->height_cells),
                    (int32_t)ceil(CLAMP(high.x, 0, coverage->width_cells)),
                    (int32_t)ceil(CLAMP(high.y, 0, coverage->height_cells))};
}

// How many of the sample points along a cell's side come before `offset`.
static int samples_before(double offset) { return (int)ceil(CLAMP(offset, 0, 1) * SAMPLES - 0.5); }

static uint64_t low_bits(int count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }

// The sample points of the cell at (x, y) that are in a box.
static uint64_t samples_in_box(int32_t x, int32_t y, MapPoint low, MapPoint high) {
    const uint64_t columns =
        low_bits(samples_before(high.x - x)) & ~low_bits(samples_before(low.x - x));
    const uint64_t rows = low_bits(SAMPLES * samples_before(high.y - y)) &
                          ~low_bits(SAMPLES * samples_before(low.y - y));
    return columns * UINT64_C(0x0101010101010101) & rows;
}

void coverage_add_box(Coverage *coverage, MapPoint top_left, MapPoint size) {
    const MapPoint low = {top_left.x / coverage->cell_px, top_left.y / coverage->cell_px};
    const MapPoint high = {low.x + size.x / coverage->cell_px, low.y + size.y / coverage->cell_px};
    const Bounds cells = cells_under(coverage, low, high);
    for (int32_t y = cells.top; y < cells.bottom; y++) {
        for (int32_t x = cells.left; x < cells.right; x++) {
            const double area =
                (MIN(high.x, x + 1) - MAX(low.x, x)) * (MIN(high.y, y + 1) - MAX(low.y, y));
            cover_cell(coverage, x, y, (CellCover){area, samples_in_box(x, y, low, high)});
        }
    }
}

// Where an edge of a polygon is at the top and at the bottom of a horizontal band.
typedef struct {
    double top_x, bottom_x;
} Crossing;

static int compare_crossings(const void *first, const void *second) {
    const Crossing *a = first, *b = second;
    const double difference = a->top_x + a->bottom_x - (b->top_x + b->bottom_x);
    return (difference > 0) - (difference < 0);
}

// The integral of CLAMP(x, 0, 1).
static double ramp_integral(double x) { return x <= 0 ? 0 : x < 1 ? x * x / 2 : x - 0.5; }

// The share of the band, within the column of cells `x`, that is to the left of the edge.
static double share_left_of(Crossing edge, int32_t x) {
    const double top = edge.top_x - x, bottom = edge.bottom_x - x;
    if (fabs(bottom - top) < 1e-6) return CLAMP(top, 0, 1);
    return (ramp_integral(bottom) - ramp_integral(top)) / (bottom - top);
}

// A band is at most an eighth of a cell high, so it contains at most one row of sample points.
static void add_trapezoid(Coverage *coverage, double top, double bottom, Crossing left,
                          Crossing right) {
    const double sample_y = (floor(top * SAMPLES) + 0.5) / SAMPLES;
    const double down = (sample_y - top) / (bottom - top);
    const MapPoint low = {left.top_x + down * (left.bottom_x - left.top_x), top};
    const MapPoint high = {right.top_x + down * (right.bottom_x - right.top_x), bottom};
    const Bounds cells = cells_under(coverage, (MapPoint){MIN(left.top_x, left.bottom_x), top},
                                     (MapPoint){MAX(right.top_x, right.bottom_x), bottom});
    for (int32_t x = cells.left; x < cells.right; x++) {
        CellCover *cover = &coverage->row[x];
        cover->area += (bottom - top) * fabs(share_left_of(right, x) - share_left_of(left, x));
        cover->samples |= samples_in_box(x, cells.top, low, high);
    }
}

// Adds the polygon's part from `top` down to its next vertex or the next eighth of a cell, and
// returns where that is. `crossings` has room for every edge.
static double add_band(Coverage *coverage, const Outline *outline, double top,
                       Crossing *crossings) {
    double bottom = (floor(top * SAMPLES) + 1) / SAMPLES;
    for (size_t i = 0; i < outline->count; i++)
        if (outline->points[i].y > top) bottom = MIN(bottom, outline->points[i].y);
    size_t count = 0;
    for (size_t i = 0; i < outline->count; i++) {
        const MapPoint a = outline->points[i > 0 ? i - 1 : outline->count - 1];
        const MapPoint b = outline->points[i];
        if ((a.y <= top) == (b.y <= top)) continue;
        crossings[count++] = (Crossing){a.x + (top - a.y) / (b.y - a.y) * (b.x - a.x),
                                        a.x + (bottom - a.y) / (b.y - a.y) * (b.x - a.x)};
    }
    qsort(crossings, count, sizeof *crossings, compare_crossings);
    // A thinner band has negligible area, and dividing by its height is unsafe.
    for (size_t i = 0; i + 1 < count && bottom - top > 1e-12; i += 2)
        add_trapezoid(coverage, top, bottom, crossings[i], crossings[i + 1]);
    return bottom;
}

static void fill_polygon(Coverage *coverage, const Outline *outline) {
    MapPoint low = {HUGE_VAL, HUGE_VAL}, high = {-HUGE_VAL, -HUGE_VAL};
    for (const MapPoint *at = outline->points; at < outline->points + outline->count; at++) {
        low = (MapPoint){MIN(low.x, at->x), MIN(low.y, at->y)};
        high = (MapPoint){MAX(high.x, at->x), MAX(high.y, at->y)};
    }
    const Bounds cells = cells_under(coverage, low, high);
    if (bounds_empty(cells)) return;
    Crossing *crossings = NEW(Crossing, outline->count);
    for (int32_t y = cells.top; y < cells.bottom; y++) {
        for (int32_t x = cells.left; x < cells.right; x++)
            coverage->row[x] = (CellCover){0};
        double top = MAX(low.y, y);
        while (top < MIN(high.y, y + 1))
            top = add_band(coverage, outline, top, crossings);
        for (int32_t x = cells.left; x < cells.right; x++)
            cover_cell(coverage, x, y, coverage->row[x]);
    }
    memory_free(crossings);
}

// Fills every cell that the line passes through.
static void trace_line(Coverage *coverage, MapPoint a, MapPoint b) {
    enum { STEPS_PER_CELL = 4 };
    const double length_max = 2.0 * (coverage->width_cells + coverage->height_cells);
    const int32_t steps =
        (int32_t)(STEPS_PER_CELL * fmin(hypot(b.x - a.x, b.y - a.y), length_max)) + 1;
    for (int32_t step = 0; step < steps; step++) {
        const double share = (step + 0.5) / steps;
        const double x = a.x + (b.x - a.x) * share, y = a.y + (b.y - a.y) * share;
        if (x >= 0 && x < coverage->width_cells && y >= 0 && y < coverage->height_cells)
            cover_cell(coverage, (int32_t)x, (int32_t)y, (CellCover){1, UINT64_MAX});
    }
}

// Whether a polygon is on average so thin that it may cover under a quarter of a cell that it
// crosses.
static bool is_thin(const Outline *outline) {
    double twice_area = 0, perimeter = 0;
    for (size_t i = 0; i < outline->count; i++) {
        const MapPoint a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        twice_area += a.x * b.y - b.x * a.y;
        perimeter += hypot(b.x - a.x, b.y - a.y);
    }
    return fabs(twice_area) < perimeter / 3;
}

// `axes` maps the outline's points to the level's pixels.
static void add_outline(Coverage *coverage, const Outline *outline, const Quad *axes,
                        bool keep_thin) {
    Outline placed = {outline->count, NEW(MapPoint, outline->count), outline->closed};
    for (size_t i = 0; i < placed.count; i++) {
        const MapPoint point = quad_point(axes, outline->points[i].x, outline->points[i].y);
        placed.points[i] = (MapPoint){point.x / coverage->cell_px, point.y / coverage->cell_px};
    }
    if (placed.closed) fill_polygon(coverage, &placed);
    if (!placed.closed || (keep_thin && is_thin(&placed)))
        for (size_t i = placed.closed ? 0 : 1; i < placed.count; i++)
            trace_line(coverage, placed.points[i > 0 ? i - 1 : placed.count - 1], placed.points[i]);
    outline_free(&placed);
}

void coverage_add_tile(Coverage *coverage, const SourceTile *tile, const Quad *quad) {
    const double width = tile->shape.width_px, height = tile->shape.height_px;
    const Quad axes = {quad->corner,
                       {quad->across.x / width, quad->across.y / width},
                       {quad->down.x / height, quad->down.y / height}};
    for (size_t i = 0; i < tile->outline_count; i++)
        add_outline(coverage, &tile->outlines[i], &axes, false);
}

void coverage_add_wall(Coverage *coverage, const Outline *outline, MapPoint shift) {
    add_outline(coverage, outline, &(Quad){shift, {1, 0}, {0, 1}}, true);
}
