// Whether a wall or a body may be near a place, in one look-up. Most moves are in the open, and
// this is all that they cost. A yes may be wrong, but never a no.
//
// It is kept for each corner at which four cells meet. A place is at least half a cell inside the
// four cells of the corner nearest to it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "shared/sim/walls.h"

enum { WALL_VICINITY_SUBPX = CELL_SUBPX / 2 };                // On each axis.
enum { VICINITY_OFFSET_SUBPX = CELL_SUBPX + CELL_SUBPX / 2 }; // Skips the border, and rounds.

typedef struct {
    size_t width_corners;
    bool *walled;
    uint8_t *stamps; // Where a body is near, they equal
    uint8_t stamp;   // this one. Changing it forgets every body at no cost.
} Vicinity;

Vicinity vicinity_create(const Walls *walls);
void vicinity_destroy(Vicinity *vicinity);
void vicinity_update_walls(Vicinity *vicinity, const Walls *walls, Area changed);

// The column of an x, or the row of a y, that is at most a cell outside the map.
static inline size_t vicinity_line(int32_t coordinate) {
    return (uint32_t)(coordinate + VICINITY_OFFSET_SUBPX) / CELL_SUBPX;
}

static inline size_t vicinity_corner(const Vicinity *vicinity, Vec place) {
    return vicinity_line(place.y) * vicinity->width_corners + vicinity_line(place.x);
}

static inline bool vicinity_has_wall(const Vicinity *vicinity, Vec place) {
    return vicinity->walled[vicinity_corner(vicinity, place)];
}

// A wall or a body. Halving the sum along with the rest spares the rounding of a midpoint.
static inline bool vicinity_has_anything_midway(const Vicinity *vicinity, Vec a, Vec b) {
    const size_t corner = (uint32_t)(a.y + b.y + 2 * VICINITY_OFFSET_SUBPX) / (2 * CELL_SUBPX) *
                              vicinity->width_corners +
                          (uint32_t)(a.x + b.x + 2 * VICINITY_OFFSET_SUBPX) / (2 * CELL_SUBPX);
    return vicinity->walled[corner] | (vicinity->stamps[corner] == vicinity->stamp);
}

static inline void vicinity_forget_bodies(Vicinity *vicinity) {
    vicinity->stamp = (uint8_t)(vicinity->stamp % UINT8_MAX + 1); // Never 0, as they all start.
}

// The reach is from half a cell to a whole one, so it spans two or three corners each way.
static inline void vicinity_add_body(const Vicinity *vicinity, Vec place, int32_t reach_subpx) {
    const size_t width = vicinity->width_corners;
    const size_t left = vicinity_line(place.x - reach_subpx),
                 right = vicinity_line(place.x + reach_subpx) - 1;
    uint8_t *top = &vicinity->stamps[vicinity_line(place.y - reach_subpx) * width];
    uint8_t *bottom = &vicinity->stamps[vicinity_line(place.y + reach_subpx) * width];
    const uint16_t pair = (uint16_t)(vicinity->stamp * 0x101);
    memcpy(top + left, &pair, sizeof pair);
    memcpy(top + right, &pair, sizeof pair);
    memcpy(top + width + left, &pair, sizeof pair);
    memcpy(top + width + right, &pair, sizeof pair);
    memcpy(bottom + left, &pair, sizeof pair);
    memcpy(bottom + right, &pair, sizeof pair);
}
