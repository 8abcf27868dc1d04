// Flattens a list of a level's layers, over one area, into pixels, a slice at a time. The game and
// --render-map both get all their art from here.
#pragma once

#include "client/view/scenery/brush.h"

// Layers to be painted together, from the bottom up.
typedef struct {
    uint16_t count;
    uint8_t indices[ART_LAYERS_MAX];
} LayerList;

// The caller sets the fields down to `pages`, and zeroes the rest. It holds no pointer into the
// level.
typedef struct {
    LayerList layers;
    int64_t time_ms;
    Raster raster;      // Its pixels are painted over, not cleared.
    MapPoint origin_px; // The map position of the raster's top left corner.
    double map_px_per_pixel;
    Lru *pages; // As for a Brush.

    TimeSpan holds; // The interval in which no animation changes the result.
    bool touched;   // Whether any tile overlapped the raster.
    uint16_t slice_count, layers_done;
    uint32_t items_done;
    int32_t pixels_done;
} Painting;

// One slice, of well under a millisecond. True once the painting is finished.
bool painting_advance(Painting *painting, const LevelArt *art);
