#include "shared/geometry/grid.h"

#include <string.h>

#include "shared/base/memory.h"
#include "shared/geometry/walls.h"

enum {
    // Keeps the widest grid_gather() from wrapping onto buckets that it has visited.
    SIDE_MIN_BUCKETS = 16,
    BUCKETS_PER_ITEM = 8, // Distant items then seldom share a bucket, and clearing stays cheap.
};

// Rounding down makes a bucket a little wider than two reaches, never narrower.
Grid grid_create(const Level *level, uint32_t capacity, int32_t reach_subpx) {
    assert(capacity <= UINT16_MAX);
    Grid grid = {.reach_subpx = reach_subpx,
                 .buckets_per_2_32 = UINT32_MAX / (2 * (uint32_t)reach_subpx),
                 .side_buckets = SIDE_MIN_BUCKETS,
                 .capacity = capacity};
    const int32_t map_subpx = MAX(level->width_cells, level->height_cells) * CELL_SUBPX;
    while (grid.side_buckets < grid_line(&grid, map_subpx) &&
           grid.side_buckets * grid.side_buckets < BUCKETS_PER_ITEM * capacity)
        grid.side_buckets *= 2;
    grid.buckets = NEW(GridLink, grid.side_buckets * grid.side_buckets);
    grid.items = NEW(GridItem, capacity + 1);
    return grid;
}

void grid_destroy(Grid *grid) {
    memory_free(grid->buckets);
    memory_free(grid->items);
}

void grid_clear(Grid *grid) {
    memset(grid->buckets, 0, sizeof(GridLink) * grid->side_buckets * grid->side_buckets);
    grid->count = 0;
}

// Every second bucket of every second row holds each item exactly once.
uint32_t grid_gather(const Grid *grid, Vec centre, int32_t radius_subpx, const GridItem **found,
                     uint32_t found_max) {
    const uint32_t left = grid_line(grid, centre.x - radius_subpx - grid->reach_subpx) + 1;
    const uint32_t top = grid_line(grid, centre.y - radius_subpx - grid->reach_subpx) + 1;
    const uint32_t span = grid_line(grid, 2 * radius_subpx) + 1;
    assert(span < grid->side_buckets);
    uint32_t count = 0;
    for (uint32_t down = 0; down <= span; down += 2) {
        for (uint32_t across = 0; across <= span; across += 2) {
            GridWalk walk = grid_walk_bucket(grid, left + across, top + down);
            while (walk.link && count < found_max) {
                const GridItem *item = found[count] = grid_next(&walk);
                count += vec_within(vec_sub(item->place, centre), radius_subpx);
            }
        }
    }
    return count;
}
