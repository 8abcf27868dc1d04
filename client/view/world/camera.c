#include "client/view/world/camera.h"

#include <math.h>

#define LAG_SECONDS 0.09f
#define SHAKE_SECONDS 0.1f

enum {
    LEASH_PX = 64,      // The camera trails by at most this, so it keeps up with any fast-forward.
    OVERSCROLL_PX = 48, // Past the map's edge, so that the HUD does not hide a player there.
    SHAKE_RADIANS_PER_SECOND = 70,
};

void camera_follow(Camera *camera, Point target, float elapsed_seconds) {
    if (!camera->placed) *camera = (Camera){.placed = true, .target = target};
    const Point lag = {camera->lag_px.x + target.x - camera->target.x,
                       camera->lag_px.y + target.y - camera->target.y};
    const float kept =
        MIN(expf(-elapsed_seconds / LAG_SECONDS), LEASH_PX / (hypotf(lag.x, lag.y) + 1));
    camera->lag_px = (Point){lag.x * kept, lag.y * kept};
    camera->target = target;
    camera->shake_px *= expf(-elapsed_seconds / SHAKE_SECONDS);
    camera->shake_radians =
        fmodf(camera->shake_radians + elapsed_seconds * SHAKE_RADIANS_PER_SECOND, 2 * (float)M_PI);
}

void camera_shake(Camera *camera, float strength_px) {
    camera->shake_px = MAX(camera->shake_px, strength_px);
}

// The target and the lag are rounded apart, or the player would jitter by a pixel as it ran.
static int edge_px(float target, float lag, int view_px, int map_px) {
    if (view_px >= map_px + 2 * OVERSCROLL_PX) return (map_px - view_px) / 2;
    const int edge = (int)(lroundf(target) - lroundf(lag)) - view_px / 2;
    return CLAMP(edge, -OVERSCROLL_PX, map_px + OVERSCROLL_PX - view_px);
}

SDL_Rect camera_area(const Camera *camera, const Level *level, int width_px, int height_px) {
    const Point lag = {camera->lag_px.x + camera->shake_px * cosf(camera->shake_radians),
                       camera->lag_px.y + camera->shake_px * sinf(2 * camera->shake_radians) / 2};
    return (SDL_Rect){edge_px(camera->target.x, lag.x, width_px, level->width_cells * CELL_PX),
                      edge_px(camera->target.y, lag.y, height_px, level->height_cells * CELL_PX),
                      width_px, height_px};
}
