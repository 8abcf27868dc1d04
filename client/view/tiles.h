// Flattens a level's tile layers into pixels, at CELL_PX to a cell whatever the map's own scale.
#pragma once

#include <SDL.h>

#include "shared/level/level.h"

typedef enum { PLANE_GROUND, PLANE_OVERHEAD, PLANE_COUNT } Plane; // Under the actors, and over.

// How many cells the largest tile reaches beyond its own, up or to the right.
int tiles_overhang_cells(const LevelArt *art);

// Fills `argb`, which is area.w pixels to a row, with that area of the world. The ground is opaque.
// Returns the part of the area that any tile touched.
SDL_Rect tiles_flatten(const Level *level, Plane plane, int overhang_cells, SDL_Rect area,
                       uint32_t *argb);
