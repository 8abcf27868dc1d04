// Texture streaming: decides which chunks to paint, and in what order.
#pragma once

#include "client/view/scenery/chunks.h"
#include "shared/system/clock.h"

enum { VIEWS_MAX = 4 };

// The views that the last frame drew, which decide the chunks to stream.
typedef struct {
    Hash level_hash;
    int64_t time_ms;
    uint8_t view_count;
    SDL_Rect views[VIEWS_MAX]; // In world pixels.
    size_t budget_size;
} StreamingNeeds;

// How far the next level has been prepared. Start from zeros.
typedef struct {
    Hash level_hash;
    uint32_t places_done;
    int64_t chunk_count;
} Preparation;

// The columns and rows of the chunks that an area of a plane touches.
Bounds chunks_under(SDL_Rect area);

// As Platform.stream.
bool stream_chunks(Chunks *chunks, const StreamingNeeds *needs, Preparation *preparation,
                   const Level *level, const Level *next, Clock *clock, int64_t until_us);
// Makes every chunk of the views, however long that takes.
void stream_all(Chunks *chunks, const StreamingNeeds *needs, const Level *level);
