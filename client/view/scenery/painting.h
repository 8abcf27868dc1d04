// Flattens some of a level's layers, over some of its area, into pixels, a slice at a time. The
// game and --render-map both get all their art from here.
#pragma once

#include "client/view/scenery/brush.h"

// Layers to be painted together, from the bottom up.
typedef struct {
    uint16_t count;
    uint8_t indices[ART_LAYERS_MAX];
} LayerList;

// Fill in the first part, and leave the rest zero. It points to nothing in the level.
typedef struct {
    LayerList layers;
    int64_t time_ms;
    Raster raster;      // What is there is painted over.
    MapPoint origin_px; // Of the map, at the raster's top left corner.
    double map_px_per_pixel;
    Lru *pages; // As for a Brush.

    TimeSpan holds; // Until an animation changes it.
    bool touched;   // By any tile.
    uint16_t slice_count, layers_done;
    uint32_t items_done;
    int32_t pixels_done;
} Painting;

// One slice, of well under a millisecond. True once the painting is finished.
bool painting_advance(Painting *painting, const LevelArt *art);
