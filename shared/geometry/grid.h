// The broad phase: a spatial hash that finds the items near a place. An item is linked into the 2 x
// 2 buckets nearest to it, so the one bucket that holds a place lists every item within half a
// bucket of it. Bucket coordinates wrap, so the number of buckets depends on the number of items
// and not on the map's size. Callers must still check distances.
#pragma once

#include <assert.h>
#include <stdint.h>

#include "shared/geometry/fixed.h"
#include "shared/level/level.h"

enum { GRID_GATHER_REACHES = 12 }; // grid_gather()'s largest radius, in units of `reach_subpx`.

typedef uint16_t GridLink; // An index into the items. 0 ends a list.

typedef struct {
    Vec place;
    uint16_t id, radius_subpx;
    GridLink
        next[4]; // In each of its buckets, by lane: 1 for an odd column, plus 2 for an odd row.
} GridItem;

typedef struct {
    int32_t reach_subpx; // Half a bucket.
    // Buckets in 2^32 subpixels, so that a multiplication replaces a division.
    uint32_t buckets_per_2_32;
    uint32_t side_buckets; // A power of two.
    uint32_t count, capacity;
    GridLink *buckets;
    GridItem *items; // From index 1.
} Grid;

// A bucket will list at least the items within `reach_subpx` of any place in it.
Grid grid_create(const Level *level, uint32_t capacity, int32_t reach_subpx);
void grid_destroy(Grid *grid);
void grid_clear(Grid *grid);

// Finds the items whose centres lie within a radius. Returns how many of `found` it filled.
uint32_t grid_gather(const Grid *grid, Vec centre, int32_t radius_subpx, const GridItem **found,
                     uint32_t found_max);

static inline const GridItem *grid_items(const Grid *grid) { return grid->items + 1; }

// The column of an x, or the row of a y, before it wraps.
static inline uint32_t grid_line(const Grid *grid, int32_t coordinate) {
    return (uint32_t)((uint64_t)coordinate * grid->buckets_per_2_32 >> 32);
}

static inline GridLink *grid_bucket(const Grid *grid, uint32_t column, uint32_t row) {
    const uint32_t mask = grid->side_buckets - 1;
    return &grid->buckets[(row & mask) * grid->side_buckets + (column & mask)];
}

static inline void grid_push(GridLink *bucket, GridLink link, GridLink *next) {
    *next = *bucket;
    *bucket = link;
}

static inline void grid_insert(Grid *grid, uint16_t id, Vec place, int32_t radius_subpx) {
    assert(grid->count < grid->capacity);
    const uint32_t left = grid_line(grid, place.x - grid->reach_subpx),
                   top = grid_line(grid, place.y - grid->reach_subpx);
    const uint32_t mask = grid->side_buckets - 1;
    const size_t even_column = (left + 1) & ~1U & mask, odd_column = (left | 1) & mask;
    GridLink *even_row = grid_bucket(grid, 0, (top + 1) & ~1U),
             *odd_row = grid_bucket(grid, 0, top | 1);
    const GridLink link = (GridLink)++grid->count;
    GridItem *item = &grid->items[link];
    grid_push(&even_row[even_column], link, &item->next[0]);
    grid_push(&even_row[odd_column], link, &item->next[1]);
    grid_push(&odd_row[even_column], link, &item->next[2]);
    grid_push(&odd_row[odd_column], link, &item->next[3]);
    item->place = place;
    item->id = id;
    item->radius_subpx = (uint16_t)radius_subpx;
}

// A way through one bucket's list, newest first:
//     for (GridWalk walk = grid_walk(grid, place); walk.link;) { item = grid_next(&walk); ... }
typedef struct {
    const GridItem *items;
    uint32_t link, lane;
} GridWalk;

static inline GridWalk grid_walk_bucket(const Grid *grid, uint32_t column, uint32_t row) {
    return (GridWalk){grid->items, *grid_bucket(grid, column, row), column % 2 + row % 2 * 2};
}

static inline GridWalk grid_walk(const Grid *grid, Vec place) {
    return grid_walk_bucket(grid, grid_line(grid, place.x), grid_line(grid, place.y));
}

static inline const GridItem *grid_next(GridWalk *walk) {
    const GridItem *item = &walk->items[walk->link];
    walk->link = item->next[walk->lane];
    return item;
}

// A walk finds every touching item only if the two radii add up to no more than the grid's reach.
static inline bool grid_item_touches(const GridItem *item, Vec centre, int32_t radius_subpx) {
    return vec_within(vec_sub(item->place, centre), item->radius_subpx + radius_subpx);
}
