// Turns shapes of any size into walls of whole cells. A cell is a wall once shapes cover more than
// a quarter of it. Each shape's area in a cell is computed exactly, and 8 x 8 sample points
// estimate how much of that area earlier shapes have covered already. Positions are in the level's
// pixels.
#pragma once

#include "server/cook/tilesets.h"
#include "shared/level/level.h"

typedef struct {
    double area; // From 0 to 1.
    uint64_t samples;
} CellCover;

typedef struct {
    int32_t width_cells, height_cells;
    double cell_px;
    float *areas;      // For each cell, the share of it that is covered.
    uint64_t *samples; // For each cell, a bit for each covered sample point, row by row.
    CellCover *row;    // What the polygon being added covers of one row of cells.
} Coverage;

Coverage coverage_create(const Level *level);
// Sets the level's walls, and frees the coverage.
void coverage_finish(Coverage *coverage, Level *level);

void coverage_add_box(Coverage *coverage, MapPoint top_left, MapPoint size);
// The collision shapes of a tile that lies on `quad`.
void coverage_add_tile(Coverage *coverage, const SourceTile *tile, const Quad *quad);
// Adds a shape that the author marked as a wall. It makes a wall however thin it is.
void coverage_add_wall(Coverage *coverage, const Outline *outline, MapPoint shift);
