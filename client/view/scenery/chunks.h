// Squares of a plane as textures at the world's scale, and the pages that they are painted from.
// Both are made a unit of work at a time, and kept within a budget.
#pragma once

#include "client/view/scenery/planes.h"
#include "shared/level/level.h"

enum { CHUNK_CELLS = 4, CHUNK_PX = CHUNK_CELLS * CELL_PX };

typedef struct {
    SDL_Texture *texture; // NULL where the plane has nothing.
    SDL_Rect shown;       // The part that is worth copying.
    TimeSpan holds;
} Chunk;

typedef struct {
    const Level *level;
    const Plane *plane;
    int32_t column, row;
} ChunkPlace;

typedef struct Chunks Chunks;

Chunks *chunks_create(SDL_Renderer *renderer);
void chunks_destroy(Chunks *chunks);

// The `needed_count` chunks that are on the screen are kept even if they are over the budget.
// Returns how many more it has room for.
int64_t chunks_set_budget(Chunks *chunks, size_t budget_size, int64_t needed_count);
size_t chunks_size(const Chunks *chunks); // With the pages.

const Chunk *chunks_find(Chunks *chunks, ChunkPlace place); // Or NULL.
// One unit of work on that chunk as it is at `time_ms`. True if that finished it.
bool chunks_work(Chunks *chunks, ChunkPlace place, int64_t time_ms);
// One unit of evicting what is over the budget, or of neither level. False if there was nothing.
bool chunks_tidy(Chunks *chunks, const Level *level, const Level *next);

// Fills the raster with what lies under the plane's layers.
void plane_clear(const Plane *plane, const LevelArt *art, const Raster *raster);
