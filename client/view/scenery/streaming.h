// Texture streaming: decides which chunks to paint, and in what order.
#pragma once

#include "client/view/scenery/chunks.h"
#include "shared/system/clock.h"

enum { VIEWS_MAX = 4 };

// What a frame showed.
typedef struct {
    Hash level_hash;
    int64_t time_ms;
    uint8_t view_count;
    SDL_Rect views[VIEWS_MAX]; // In world pixels.
    size_t budget_size;
} Wants;

// How far the next level has been prepared. Start from zeros.
typedef struct {
    Hash level_hash;
    uint32_t places_done;
    int64_t chunk_count;
} Preparation;

// The columns and rows of the chunks that an area of a plane touches.
Bounds chunks_under(SDL_Rect area);

// As Platform.stream.
bool stream_chunks(Chunks *chunks, const Wants *wants, Preparation *preparation, const Level *level,
                   const Level *next, Clock *clock, int64_t until_us);
// Brings in all that is wanted, however long it takes.
void stream_all(Chunks *chunks, const Wants *wants, const Level *level);
