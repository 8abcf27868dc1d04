#include "shared/level/quad.h"

#include <math.h>

MapPoint quad_point(const Quad *quad, double across, double down) {
    return (MapPoint){quad->corner.x + across * quad->across.x + down * quad->down.x,
                      quad->corner.y + across * quad->across.y + down * quad->down.y};
}

Quad quad_moved(Quad quad, MapPoint by) {
    quad.corner = (MapPoint){quad.corner.x + by.x, quad.corner.y + by.y};
    return quad;
}

static MapPoint turned(MapPoint point, double cosine, double sine) {
    return (MapPoint){point.x * cosine - point.y * sine, point.x * sine + point.y * cosine};
}

Quad quad_turned(Quad quad, double degrees) {
    const double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    return (Quad){turned(quad.corner, cosine, sine), turned(quad.across, cosine, sine),
                  turned(quad.down, cosine, sine)};
}

// Narrows [*low, *high) to the quad's extent on one axis. The values are clamped before they become
// integers, because they may be out of an integer's range.
static void span(double corner, double across, double down, int32_t *low, int32_t *high) {
    const double from = floor(corner + MIN(across, 0) + MIN(down, 0));
    const double to = ceil(corner + MAX(across, 0) + MAX(down, 0));
    const double min = *low, max = *high;
    *low = (int32_t)CLAMP(from, min, max);
    *high = (int32_t)CLAMP(to, min, max);
}

Bounds quad_bounds(const Quad *quad, Bounds within) {
    span(quad->corner.x, quad->across.x, quad->down.x, &within.left, &within.right);
    span(quad->corner.y, quad->across.y, quad->down.y, &within.top, &within.bottom);
    return within;
}

Bounds bounds_union(Bounds a, Bounds b) {
    if (bounds_empty(a) || bounds_empty(b)) return bounds_empty(a) ? b : a;
    return (Bounds){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                    MAX(a.bottom, b.bottom)};
}
