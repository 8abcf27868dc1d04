#include "server/cook/coverage.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 4, FLOOR_SAMPLES_MAX = SAMPLES * SAMPLES / 4 }; // Along a side; in a cell.

Coverage coverage_create(const Level *level) {
    return (Coverage){level->width_cells * SAMPLES, level->height_cells * SAMPLES,
                      (double)SAMPLES / level->art.cell_px, NEW(uint16_t, level_cell_count(level))};
}

void coverage_finish(Coverage *coverage, Level *level) {
    level->solid = NEW(uint8_t, level_cell_count(level));
    for (size_t cell = 0; cell < level_cell_count(level); cell++)
        level->solid[cell] = __builtin_popcount(coverage->cells[cell]) > FLOOR_SAMPLES_MAX;
    memory_free(coverage->cells);
    *coverage = (Coverage){0};
}

static uint16_t *cell_of(const Coverage *coverage, int32_t x_sample, int32_t y_sample) {
    return &coverage->cells[y_sample / SAMPLES * (coverage->width_samples / SAMPLES) +
                            x_sample / SAMPLES];
}

// The first of `count` samples whose middle is at or past `position`, which is in samples too.
static int32_t sample_from(double position, int32_t count) {
    return position > 0 ? (int32_t)ceil(MIN(position, count) - 0.5) : 0;
}

static void fill_row(Coverage *coverage, int32_t y, double from, double to) {
    const int32_t end = sample_from(to, coverage->width_samples);
    for (int32_t x = sample_from(from, coverage->width_samples); x < end; x++)
        *cell_of(coverage, x, y) |= (uint16_t)(1 << (y % SAMPLES * SAMPLES + x % SAMPLES));
}

void coverage_add_box(Coverage *coverage, MapPoint top_left, MapPoint size) {
    const double scale = coverage->samples_per_px;
    const int32_t end = sample_from((top_left.y + size.y) * scale, coverage->height_samples);
    for (int32_t y = sample_from(top_left.y * scale, coverage->height_samples); y < end; y++)
        fill_row(coverage, y, top_left.x * scale, (top_left.x + size.x) * scale);
}

static int compare_reals(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static void fill_polygon(Coverage *coverage, const Outline *outline) {
    double top = HUGE_VAL, bottom = -HUGE_VAL;
    for (size_t i = 0; i < outline->count; i++) {
        top = MIN(top, outline->points[i].y);
        bottom = MAX(bottom, outline->points[i].y);
    }
    double *crossings = NEW(double, outline->count);
    const int32_t end = sample_from(bottom, coverage->height_samples);
    for (int32_t y = sample_from(top, coverage->height_samples); y < end; y++) {
        const double middle = y + 0.5;
        size_t count = 0;
        for (size_t i = 0; i < outline->count; i++) {
            const MapPoint a = outline->points[i], b = outline->points[(i + 1) % outline->count];
            if ((a.y <= middle) != (b.y <= middle))
                crossings[count++] = a.x + (middle - a.y) / (b.y - a.y) * (b.x - a.x);
        }
        qsort(crossings, count, sizeof *crossings, compare_reals);
        for (size_t i = 0; i + 1 < count; i += 2)
            fill_row(coverage, y, crossings[i], crossings[i + 1]);
    }
    memory_free(crossings);
}

// Fills every cell that the line passes through.
static void trace_line(Coverage *coverage, MapPoint a, MapPoint b) {
    const double length_max = 2.0 * (coverage->width_samples + coverage->height_samples);
    const int32_t steps = (int32_t)fmin(hypot(b.x - a.x, b.y - a.y), length_max) + 1;
    for (int32_t step = 0; step < steps; step++) {
        const double share = (step + 0.5) / steps;
        const double x = a.x + (b.x - a.x) * share, y = a.y + (b.y - a.y) * share;
        if (x >= 0 && x < coverage->width_samples && y >= 0 && y < coverage->height_samples)
            *cell_of(coverage, (int32_t)x, (int32_t)y) = UINT16_MAX;
    }
}

// Whether it is, on average, too thin to be sure of a quarter of any cell that it runs through.
static bool is_thin(const Outline *outline) {
    double twice_area = 0, perimeter = 0;
    for (size_t i = 0; i < outline->count; i++) {
        const MapPoint a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        twice_area += a.x * b.y - b.x * a.y;
        perimeter += hypot(b.x - a.x, b.y - a.y);
    }
    return fabs(twice_area) < perimeter * SAMPLES / 3;
}

// `axes` takes the outline's points to the level's pixels.
static void add_outline(Coverage *coverage, const Outline *outline, const Quad *axes,
                        bool keep_thin) {
    Outline placed = {outline->count, NEW(MapPoint, outline->count), outline->closed};
    for (size_t i = 0; i < placed.count; i++) {
        const MapPoint point = quad_point(axes, outline->points[i].x, outline->points[i].y);
        placed.points[i] =
            (MapPoint){point.x * coverage->samples_per_px, point.y * coverage->samples_per_px};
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
