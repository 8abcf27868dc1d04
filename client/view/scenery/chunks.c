// A chunk is painted at the map's own resolution, exactly as for --render-map, and then resized.
#include "client/view/scenery/chunks.h"

#include <string.h>

enum {
    PAINTED_SIDE_MAX = CHUNK_CELLS * ART_CELL_MAX_PX,
    CHUNK_SIZE_MAX = CHUNK_PX * CHUNK_PX * sizeof(Pixel) + 256, // Plus bookkeeping.
    PAGE_BUDGET_MIN_SIZE = 2 << 20, // Holds the pages that one chunk is likely to need.
    RESIZED_ROWS_PER_UNIT = 32,
};

typedef struct {
    LruKey key;
    Painting painting;
    bool begun, painted;
    int32_t resized_rows;
} Job;

struct Chunks {
    SDL_Renderer *renderer;
    Lru *chunks, *pages;
    size_t chunk_budget_size, page_budget_size;
    Job job;
    Pixel painted[PAINTED_SIDE_MAX * PAINTED_SIDE_MAX];
    uint32_t argb[CHUNK_PX * CHUNK_PX];
};

static void release_chunk(void *value) {
    Chunk *chunk = value;
    if (chunk->texture) SDL_DestroyTexture(chunk->texture);
    memory_free(chunk);
}

Chunks *chunks_create(SDL_Renderer *renderer) {
    Chunks *chunks = NEW(Chunks, 1);
    chunks->renderer = renderer;
    chunks->chunks = lru_create(release_chunk);
    chunks->pages = lru_create(memory_free);
    return chunks;
}

void chunks_destroy(Chunks *chunks) {
    lru_destroy(chunks->chunks);
    lru_destroy(chunks->pages);
    memory_free(chunks);
}

int64_t chunks_set_budget(Chunks *chunks, size_t budget_size, int64_t needed_count) {
    const int64_t count = MAX((int64_t)(budget_size / 4 * 3 / CHUNK_SIZE_MAX), needed_count);
    chunks->chunk_budget_size = (size_t)count * CHUNK_SIZE_MAX;
    chunks->page_budget_size = MAX(budget_size / 4, PAGE_BUDGET_MIN_SIZE);
    return count - needed_count;
}

size_t chunks_size(const Chunks *chunks) {
    return lru_size(chunks->chunks) + lru_size(chunks->pages);
}

static LruKey key_of(ChunkPlace place) {
    return (LruKey){place.level->hash, place.column, place.row, place.plane->index};
}

const Chunk *chunks_find(Chunks *chunks, ChunkPlace place) {
    const LruKey key = key_of(place);
    return lru_find(chunks->chunks, &key);
}

void plane_clear(const Plane *plane, const LevelArt *art, const Raster *raster) {
    SDL_memset4(raster->pixels, plane->index == 0 ? PIXEL_OPAQUE | art->background_rgb : 0,
                (size_t)raster->width * (size_t)raster->height);
}

static void begin(Chunks *chunks, ChunkPlace place, int64_t time_ms) {
    const int32_t side_px = CHUNK_CELLS * place.level->art.cell_px;
    chunks->job = (Job){
        .key = key_of(place),
        .begun = true,
        .painting = {.layers = place.plane->layers,
                     .time_ms = time_ms,
                     .raster = {chunks->painted, side_px, side_px},
                     .origin_px = {(double)place.column * side_px, (double)place.row * side_px},
                     .map_px_per_pixel = 1,
                     .pages = chunks->pages}};
    plane_clear(place.plane, &place.level->art, &chunks->job.painting.raster);
}

// The pixels of a painted row or column that one resized pixel covers, and how much of each.
typedef struct {
    int32_t first, count;
    uint32_t weights[PAINTED_SIDE_MAX / CHUNK_PX + 1];
} Cover;

static Cover cover_of(int32_t resized, int32_t painted_side) {
    const int32_t from = resized * painted_side, to = from + painted_side;
    Cover cover = {.first = from / CHUNK_PX};
    for (int32_t edge = cover.first * CHUNK_PX; edge < to; edge += CHUNK_PX)
        cover.weights[cover.count++] = (uint32_t)(MIN(edge + CHUNK_PX, to) - MAX(edge, from));
    return cover;
}

// The mean of what the pixel covers: small tiles are enlarged crisply, and large ones averaged.
static Pixel resized_pixel(const Raster *painted, const Cover *across, const Cover *down) {
    const Pixel *row = &painted->pixels[down->first * painted->width + across->first];
    if (across->count == 1 && down->count == 1) return *row;
    PixelSum sum = {0};
    for (int32_t y = 0; y < down->count; y++, row += painted->width)
        for (int32_t x = 0; x < across->count; x++)
            pixel_sum_add(&sum, row[x], down->weights[y] * across->weights[x]);
    return pixel_sum_mean(&sum);
}

static void resize_some(Chunks *chunks) {
    Job *job = &chunks->job;
    const Raster painted = job->painting.raster;
    Cover covers[CHUNK_PX];
    for (int32_t i = 0; i < CHUNK_PX; i++)
        covers[i] = cover_of(i, painted.width);
    const int32_t first_row = job->resized_rows;
    job->resized_rows += RESIZED_ROWS_PER_UNIT;
    for (int32_t y = first_row; y < first_row + RESIZED_ROWS_PER_UNIT; y++)
        for (int32_t x = 0; x < CHUNK_PX; x++)
            chunks->argb[y * CHUNK_PX + x] =
                pixel_straight(resized_pixel(&painted, &covers[x], &covers[y]));
}

static SDL_Rect visible_part(const uint32_t *argb) {
    Bounds seen = {CHUNK_PX, CHUNK_PX, 0, 0};
    for (int32_t y = 0; y < CHUNK_PX; y++)
        for (int32_t x = 0; x < CHUNK_PX; x++)
            if (pixel_alpha(argb[y * CHUNK_PX + x]) > 0)
                seen = (Bounds){MIN(seen.left, x), MIN(seen.top, y), MAX(seen.right, x + 1), y + 1};
    return (SDL_Rect){seen.left, seen.top, seen.right - seen.left, seen.bottom - seen.top};
}

static void upload(Chunks *chunks, Chunk *chunk) {
    uint32_t differing_bits = 0;
    for (size_t i = 0; i < COUNT_OF(chunks->argb); i++)
        differing_bits |= chunks->argb[i] ^ chunks->argb[0];
    // In software, one alpha for the whole texture blends over twice as fast as one for each pixel.
    const uint8_t alpha = (uint8_t)pixel_alpha(chunks->argb[0]);
    const bool uniform = pixel_alpha(differing_bits) == 0 && alpha > 0;
    chunk->shown = uniform ? (SDL_Rect){0, 0, CHUNK_PX, CHUNK_PX} : visible_part(chunks->argb);
    if (SDL_RectEmpty(&chunk->shown)) return;
    // A streaming texture, because the software renderer would run-length encode a static one.
    chunk->texture = SDL_CreateTexture(chunks->renderer,
                                       uniform ? SDL_PIXELFORMAT_RGB888 : SDL_PIXELFORMAT_ARGB8888,
                                       SDL_TEXTUREACCESS_STREAMING, CHUNK_PX, CHUNK_PX);
    SDL_SetTextureBlendMode(chunk->texture,
                            uniform && alpha == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    if (uniform) SDL_SetTextureAlphaMod(chunk->texture, alpha);
    SDL_UpdateTexture(chunk->texture, NULL, chunks->argb, CHUNK_PX * sizeof *chunks->argb);
}

static void finish(Chunks *chunks) {
    Chunk *chunk = NEW(Chunk, 1);
    chunk->holds = chunks->job.painting.holds;
    if (chunks->job.painting.touched) upload(chunks, chunk);
    lru_put(chunks->chunks, &chunks->job.key, chunk,
            chunk->texture ? sizeof chunks->argb : sizeof *chunk);
    lru_trim(chunks->chunks, chunks->chunk_budget_size);
    chunks->job.begun = false;
}

bool chunks_work(Chunks *chunks, ChunkPlace place, int64_t time_ms) {
    Job *job = &chunks->job;
    const LruKey key = key_of(place);
    if (!job->begun || memcmp(&job->key, &key, sizeof key) != 0) {
        begin(chunks, place, time_ms);
    } else if (!job->painted) {
        job->painted = painting_advance(&job->painting, &place.level->art);
        lru_trim(chunks->pages, chunks->page_budget_size);
    } else if (job->painting.touched && job->resized_rows < CHUNK_PX) {
        resize_some(chunks);
    } else {
        finish(chunks);
    }
    return !job->begun;
}

static bool is_of(const LruKey *key, const Level *level) {
    return level && hash_equal(&key->owner, &level->hash);
}

// Pages are not dropped with their level, since a later level may share the texture.
bool chunks_tidy(Chunks *chunks, const Level *level, const Level *next) {
    const size_t size = chunks_size(chunks);
    const LruKey *oldest = lru_oldest(chunks->chunks);
    if (oldest && level && !is_of(oldest, level) && !is_of(oldest, next))
        lru_evict_oldest(chunks->chunks);
    lru_trim(chunks->chunks, chunks->chunk_budget_size);
    lru_trim(chunks->pages, chunks->page_budget_size);
    return chunks_size(chunks) < size;
}
