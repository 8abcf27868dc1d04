// A tile layer's <data>, whole or in chunks, in each of Tiled's encodings and compressions.
#pragma once

#include "server/cook/xml.h"
#include "shared/level/quad.h"

// The squares that this layer adds to an infinite map: the bounds of its chunks that hold a tile.
Bounds layer_data_extent(Report *report, const xmlNode *layer);
// Fills `gids` with the squares of `grid`, row by row.
bool layer_data_read(Report *report, const xmlNode *layer, Bounds grid, uint32_t *gids);
