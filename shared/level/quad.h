// Where art lies on a map. The simulation sees none of this, so it may use floating point.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/util.h"

typedef struct {
    double x, y;
} MapPoint;

// A rectangle that may be flipped, scaled and turned: where its top left corner went, and its top
// and left edges as seen from there.
typedef struct {
    MapPoint corner, across, down;
} Quad;

// A rectangle that excludes its right and bottom edges.
typedef struct {
    int32_t left, top, right, bottom;
} Bounds;

// `across` and `down` are fractions of the two edges, from 0 to 1.
MapPoint quad_point(const Quad *quad, double across, double down);
Quad quad_moved(Quad quad, MapPoint by);
Quad quad_turned(Quad quad, double degrees); // Clockwise, about (0, 0).
// The squares of a unit grid that the quad may touch, out of those in `within`.
Bounds quad_bounds(const Quad *quad, Bounds within);

static inline bool bounds_empty(Bounds bounds) {
    return bounds.left >= bounds.right || bounds.top >= bounds.bottom;
}

Bounds bounds_union(Bounds a, Bounds b);
