// From shapes of any size to walls of whole cells. Each cell has 4 x 4 sample points, and is a wall
// once shapes cover more than a quarter of them. Positions are in the level's pixels.
#pragma once

#include "server/cook/tilesets.h"
#include "shared/level/level.h"

typedef struct {
    int32_t width_samples, height_samples;
    double samples_per_px;
    uint16_t *cells; // A bit for each sample.
} Coverage;

Coverage coverage_create(const Level *level);
// Sets the level's walls, and frees the coverage.
void coverage_finish(Coverage *coverage, Level *level);

void coverage_add_box(Coverage *coverage, MapPoint top_left, MapPoint size);
// The collision shapes of a tile that lies on `quad`.
void coverage_add_tile(Coverage *coverage, const SourceTile *tile, const Quad *quad);
// A shape that was drawn to be a wall, and so is one however thin.
void coverage_add_wall(Coverage *coverage, const Outline *outline, MapPoint shift);
