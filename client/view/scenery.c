#include "client/view/scenery.h"

#include <assert.h>

enum { CHUNK_PX = 4 * CELL_PX, CACHE_SIDE = 16 };

static_assert((CACHE_SIDE - 1) * CHUNK_PX >= STAGE_WIDTH_MAX_PX, "chunks in view share no slot");

typedef struct {
    SDL_Texture *texture; // Made when first needed, and reused.
    SDL_Rect area;        // Of the world; empty while the slot is free.
    SDL_Rect shown;       // The part of the area that is worth copying.
} Chunk;

// A chunk's slot is its position modulo the cache's side, so what scrolls in replaces what is far.
struct Scenery {
    Chunk chunks[PLANE_COUNT][CACHE_SIDE * CACHE_SIDE];
    int overhang_cells;
    uint32_t argb[CHUNK_PX * CHUNK_PX];
};

Scenery *scenery_create(void) { return NEW(Scenery, 1); }

static void free_chunks(Scenery *scenery) {
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        for (size_t i = 0; i < COUNT_OF(scenery->chunks[plane]); i++) {
            Chunk *chunk = &scenery->chunks[plane][i];
            if (chunk->texture) SDL_DestroyTexture(chunk->texture);
            *chunk = (Chunk){0};
        }
    }
}

void scenery_destroy(Scenery *scenery) {
    free_chunks(scenery);
    memory_free(scenery);
}

void scenery_reset(Scenery *scenery, const Level *level) {
    free_chunks(scenery);
    scenery->overhang_cells = tiles_overhang_cells(&level->art);
}

static void flatten(Scenery *scenery, SDL_Renderer *renderer, const Level *level, Plane plane,
                    Chunk *chunk) {
    const bool opaque = plane == PLANE_GROUND;
    const SDL_Rect touched =
        tiles_flatten(level, plane, scenery->overhang_cells, chunk->area, scenery->argb);
    chunk->shown = opaque ? chunk->area : touched;
    if (SDL_RectEmpty(&chunk->shown)) return;
    // Streaming, or the software renderer would spend time run-length encoding it.
    if (!chunk->texture)
        chunk->texture =
            SDL_CreateTexture(renderer, opaque ? SDL_PIXELFORMAT_RGB888 : SDL_PIXELFORMAT_ARGB8888,
                              SDL_TEXTUREACCESS_STREAMING, CHUNK_PX, CHUNK_PX);
    SDL_SetTextureBlendMode(chunk->texture, opaque ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_UpdateTexture(chunk->texture, NULL, scenery->argb, CHUNK_PX * sizeof(uint32_t));
}

static SDL_Rect relative_to(SDL_Rect rect, const SDL_Rect *origin) {
    return (SDL_Rect){rect.x - origin->x, rect.y - origin->y, rect.w, rect.h};
}

void scenery_draw(Scenery *scenery, const Stage *stage, const Level *level, Plane plane) {
    const SDL_Rect map = {0, 0, level->width_cells * CELL_PX, level->height_cells * CELL_PX};
    SDL_Rect seen;
    SDL_IntersectRect(&stage->area, &map, &seen);
    if (plane == PLANE_GROUND && !SDL_RectEquals(&seen, &stage->area)) {
        const uint32_t rgb = level->art.background_rgb;
        SDL_SetRenderDrawColor(stage->renderer, (uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8),
                               (uint8_t)rgb, 255);
        SDL_RenderClear(stage->renderer);
    }
    for (int y = seen.y / CHUNK_PX; y * CHUNK_PX < seen.y + seen.h; y++) {
        for (int x = seen.x / CHUNK_PX; x * CHUNK_PX < seen.x + seen.w; x++) {
            Chunk *chunk = &scenery->chunks[plane][y % CACHE_SIDE * CACHE_SIDE + x % CACHE_SIDE];
            const SDL_Rect area = {x * CHUNK_PX, y * CHUNK_PX, CHUNK_PX, CHUNK_PX};
            if (!SDL_RectEquals(&chunk->area, &area)) {
                chunk->area = area;
                flatten(scenery, stage->renderer, level, plane, chunk);
            }
            if (SDL_RectEmpty(&chunk->shown)) continue;
            const SDL_Rect from = relative_to(chunk->shown, &area),
                           to = relative_to(chunk->shown, &stage->area);
            SDL_RenderCopy(stage->renderer, chunk->texture, &from, &to);
        }
    }
}
