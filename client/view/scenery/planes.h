// A plane is a run of layers with the same parallax, all under or all over the actors, which can
// therefore be flattened together. Most maps have two planes.
#pragma once

#include <SDL.h>

#include "client/view/scenery/painting.h"

typedef enum { DEPTH_GROUND, DEPTH_OVERHEAD, DEPTH_COUNT } Depth; // Under the actors, and over.

typedef struct {
    uint8_t index; // Plane 0 is the backdrop, which always exists and is opaque.
    Depth depth;
    int32_t parallax_x, parallax_y;
    LayerList layers;
} Plane;

typedef struct {
    uint8_t count;
    Plane items[DEPTH_COUNT * PLANES_PER_DEPTH_MAX]; // From the bottom up.
} Planes;

void planes_find(const LevelArt *art, Planes *planes);
// The part of the plane that shows in that area of the world. Both are in world pixels.
SDL_Rect plane_area(const Plane *plane, const LevelArt *art, SDL_Rect area);
