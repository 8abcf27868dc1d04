// Paints one tile on one quad, as Tiled does, and can stop at any pixel.
#pragma once

#include "client/view/scenery/lru.h"
#include "shared/level/art.h"

typedef struct {
    Pixel *pixels;
    int32_t width, height;
} Raster;

typedef struct {
    const Texture *texture;
    const Tile *tile;
    Quad quad; // In the raster's pixels.
    bool repeat_x, repeat_y;
    uint32_t tint_argb;
    uint8_t opacity;
} Stroke;

typedef struct {
    Lru *pages;          // A cache of Page. If NULL, the textures' stand-ins are painted.
    int64_t work_left;   // In units of the work of copying one pixel.
    int32_t pixels_done; // Progress through a stroke that was interrupted.
} Brush;

// The part of the raster that the stroke may touch.
Bounds stroke_bounds(const Stroke *stroke, const Raster *raster);
// False if the work ran out first. Call it again with the same stroke to go on.
bool brush_paint(Brush *brush, const Stroke *stroke, const Raster *raster);
