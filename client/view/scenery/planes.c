#include "client/view/scenery/planes.h"

#include <math.h>

#include "shared/level/level.h"

static void add_planes(const LevelArt *art, Depth depth, Planes *planes) {
    const uint8_t first = planes->count;
    Plane *plane = NULL;
    for (uint16_t i = 0; i < art->layer_count; i++) {
        const Layer *layer = &art->layers[i];
        if (layer->above != (depth == DEPTH_OVERHEAD)) continue;
        const bool moves_along =
            plane && layers_move_together(&art->layers[plane->layers.indices[0]], layer);
        if (!plane || (!moves_along && planes->count - first < PLANES_PER_DEPTH_MAX)) {
            plane = &planes->items[planes->count];
            *plane = (Plane){planes->count++, depth, layer->parallax_x, layer->parallax_y, {0}};
        }
        plane->layers.indices[plane->layers.count++] = (uint8_t)i;
    }
}

void planes_find(const LevelArt *art, Planes *planes) {
    planes->count = 0;
    add_planes(art, DEPTH_GROUND, planes);
    if (planes->count == 0) planes->items[planes->count++] = (Plane){.depth = DEPTH_GROUND};
    add_planes(art, DEPTH_OVERHEAD, planes);
}

// As in Tiled, a layer has no parallax shift when the view's centre is on the parallax origin.
static int shift_px(int32_t parallax, double centre_px, double origin_px) {
    const double shift = (centre_px - origin_px) * (parallax - PARALLAX_ONE) / PARALLAX_ONE;
    return (int)floor(CLAMP(shift, INT32_MIN / 2.0, INT32_MAX / 2.0));
}

SDL_Rect plane_area(const Plane *plane, const LevelArt *art, SDL_Rect area) {
    const MapPoint origin = point_from_fine(art->parallax_origin);
    const double scale = (double)CELL_PX / art->cell_px;
    area.x += shift_px(plane->parallax_x, area.x + area.w / 2.0, origin.x * scale);
    area.y += shift_px(plane->parallax_y, area.y + area.h / 2.0, origin.y * scale);
    return area;
}
