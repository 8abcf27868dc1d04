// Follows a point smoothly, on elapsed time, without ever letting it out of sight.
#pragma once

#include "client/view/world/canvas.h"

// All zeros snaps to the first target.
typedef struct {
    bool placed;
    Point target;
    Point lag_px; // How far the camera trails the target.
    float shake_px, shake_radians;
} Camera;

void camera_follow(Camera *camera, Point target, float elapsed_seconds);
void camera_shake(Camera *camera, float strength_px);
SDL_Rect camera_area(const Camera *camera, const Level *level, int width_px, int height_px);
