// A cache of chunks, which are square pieces of a plane rendered to textures at the world's scale,
// and of the texture pages that they are painted from. Both are made in small units of work, and
// kept within a memory budget.
#pragma once

#include "client/view/scenery/planes.h"
#include "shared/level/level.h"

enum { CHUNK_CELLS = 4, CHUNK_PX = CHUNK_CELLS * CELL_PX };

typedef struct {
    SDL_Texture *texture; // NULL if the plane is empty here.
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

// The `needed_count` chunks on the screen are kept even if they exceed the budget. Returns how many
// more chunks fit.
int64_t chunks_set_budget(Chunks *chunks, size_t budget_size, int64_t needed_count);
size_t chunks_size(const Chunks *chunks); // With the pages.

const Chunk *chunks_find(Chunks *chunks, ChunkPlace place); // Or NULL.
// One unit of work on that chunk as it is at `time_ms`. True if that finished it.
bool chunks_work(Chunks *chunks, ChunkPlace place, int64_t time_ms);
// Does one unit of evicting chunks that are over the budget or belong to neither level. Returns
// false if there was nothing to evict.
bool chunks_tidy(Chunks *chunks, const Level *level, const Level *next);

// Fills the raster with what lies under the plane's layers.
void plane_clear(const Plane *plane, const LevelArt *art, const Raster *raster);
