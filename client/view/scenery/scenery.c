#include "client/view/scenery/scenery.h"

#include <assert.h>

#include "client/view/scenery/streaming.h"

enum {
    STAND_IN_CHUNK_SIDE = 8, // In the stand-in's pixels.
    STAND_IN_WIDTH = (CANVAS_WIDTH_MAX_PX / CHUNK_PX + 2) * STAND_IN_CHUNK_SIDE,
    STAND_IN_HEIGHT = (CANVAS_HEIGHT_MAX_PX / CHUNK_PX + 2) * STAND_IN_CHUNK_SIDE,
    // How many times over a view may be covered with blended stand-ins. In software each time takes
    // about 3 ms. Further planes stay empty until their chunks are painted.
    BLENDED_STAND_IN_COVERS = 2,
};

struct Scenery {
    Chunks *chunks;
    StreamingNeeds needs;
    bool frame_over; // The next view drawn is the first of a new frame.
    bool blocking;
    uint32_t missing_count;         // How many of this frame's chunks were not ready.
    int32_t blended_stand_ins_left; // For the view that is being drawn.
    Preparation preparation;
    SDL_Texture *stand_in;
    Pixel stand_in_pixels[STAND_IN_WIDTH * STAND_IN_HEIGHT];
};

Scenery *scenery_create(SDL_Renderer *renderer) {
    Scenery *scenery = NEW(Scenery, 1);
    scenery->chunks = chunks_create(renderer);
    scenery->stand_in =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STREAMING,
                          STAND_IN_WIDTH, STAND_IN_HEIGHT);
    return scenery;
}

void scenery_destroy(Scenery *scenery) {
    if (!scenery) return;
    chunks_destroy(scenery->chunks);
    SDL_DestroyTexture(scenery->stand_in);
    memory_free(scenery);
}

static void note_view(Scenery *scenery, const Scene *scene, SDL_Rect view) {
    StreamingNeeds *needs = &scenery->needs;
    const World *world = scene->world;
    if (scenery->frame_over || needs->view_count == VIEWS_MAX ||
        !hash_equal(&needs->level_hash, &world->level->hash))
        needs->view_count = 0;
    if (needs->view_count == 0) scenery->missing_count = 0;
    scenery->frame_over = false;
    needs->level_hash = world->level->hash;
    needs->time_ms = (int64_t)world->tick * 1000 / TICKS_PER_SECOND;
    needs->budget_size = (size_t)scene->settings->client.texture_budget_mb << 20;
    needs->views[needs->view_count++] = view;
    scenery->blended_stand_ins_left =
        BLENDED_STAND_IN_COVERS * view.w * view.h / (CHUNK_PX * CHUNK_PX);
}

// Paints for one slice at most, even if the stand-in is then incomplete.
static void paint_stand_in(Scenery *scenery, const LevelArt *art, const Plane *plane,
                           Bounds chunks) {
    const double chunk_side_px = CHUNK_CELLS * art->cell_px;
    const Raster raster = {scenery->stand_in_pixels,
                           (chunks.right - chunks.left) * STAND_IN_CHUNK_SIDE,
                           (chunks.bottom - chunks.top) * STAND_IN_CHUNK_SIDE};
    assert(raster.width <= STAND_IN_WIDTH && raster.height <= STAND_IN_HEIGHT);
    Painting painting = {.layers = plane->layers,
                         .time_ms = scenery->needs.time_ms,
                         .raster = raster,
                         .origin_px = {chunks.left * chunk_side_px, chunks.top * chunk_side_px},
                         .map_px_per_pixel = chunk_side_px / STAND_IN_CHUNK_SIDE};
    plane_clear(plane, art, &raster);
    painting_advance(&painting, art);
    for (int32_t i = 0; i < raster.width * raster.height; i++)
        raster.pixels[i] = pixel_straight(raster.pixels[i]);
    SDL_UpdateTexture(scenery->stand_in, &(SDL_Rect){0, 0, raster.width, raster.height},
                      raster.pixels, raster.width * (int)sizeof(Pixel));
    SDL_SetTextureBlendMode(scenery->stand_in,
                            plane->index == 0 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
}

// `part` is a rectangle of the chunk, and `area` is the part of the plane that is on the canvas.
static SDL_Rect on_canvas(ChunkPlace place, SDL_Rect part, SDL_Rect area) {
    return (SDL_Rect){place.column * CHUNK_PX + part.x - area.x,
                      place.row * CHUNK_PX + part.y - area.y, part.w, part.h};
}

static const SDL_Rect WHOLE_CHUNK = {0, 0, CHUNK_PX, CHUNK_PX};

static void draw_chunk(SDL_Renderer *renderer, const Chunk *chunk, ChunkPlace place,
                       SDL_Rect area) {
    const SDL_Rect to = on_canvas(place, chunk->texture ? chunk->shown : WHOLE_CHUNK, area);
    if (chunk->texture) {
        SDL_RenderCopy(renderer, chunk->texture, &chunk->shown, &to);
    } else if (place.plane->index == 0) {
        const uint32_t rgb = place.level->art.background_rgb;
        SDL_SetRenderDrawColor(renderer, (uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb,
                               255);
        SDL_RenderFillRect(renderer, &to);
    }
}

// Blending is slow in software, so a fully transparent stand-in is skipped.
static bool stand_in_shows(const Scenery *scenery, SDL_Rect part, int32_t width) {
    for (int y = part.y; y < part.y + part.h; y++)
        for (int x = part.x; x < part.x + part.w; x++)
            if (scenery->stand_in_pixels[y * width + x] != 0) return true;
    return false;
}

static void draw_stand_ins(Scenery *scenery, SDL_Renderer *renderer, ChunkPlace place,
                           Bounds missing, SDL_Rect area) {
    const bool blended = place.plane->index > 0;
    if (blended && scenery->blended_stand_ins_left <= 0) return;
    paint_stand_in(scenery, &place.level->art, place.plane, missing);
    const int side = STAND_IN_CHUNK_SIDE;
    for (place.row = missing.top; place.row < missing.bottom; place.row++) {
        for (place.column = missing.left; place.column < missing.right; place.column++) {
            const SDL_Rect from = {(place.column - missing.left) * side,
                                   (place.row - missing.top) * side, side, side};
            const SDL_Rect to = on_canvas(place, WHOLE_CHUNK, area);
            if (chunks_find(scenery->chunks, place) ||
                !stand_in_shows(scenery, from, (missing.right - missing.left) * side))
                continue;
            SDL_RenderCopy(renderer, scenery->stand_in, &from, &to);
            scenery->blended_stand_ins_left -= blended;
        }
    }
}

static void draw_plane(Scenery *scenery, const Canvas *canvas, const Level *level,
                       const Plane *plane) {
    const SDL_Rect area = plane_area(plane, &level->art, canvas->area);
    const Bounds under = chunks_under(area);
    Bounds missing = {0};
    ChunkPlace place = {.level = level, .plane = plane};
    for (place.row = under.top; place.row < under.bottom; place.row++) {
        for (place.column = under.left; place.column < under.right; place.column++) {
            const Chunk *chunk = chunks_find(scenery->chunks, place);
            scenery->missing_count += !chunk;
            if (chunk)
                draw_chunk(canvas->renderer, chunk, place, area);
            else
                missing = bounds_union(
                    missing, (Bounds){place.column, place.row, place.column + 1, place.row + 1});
        }
    }
    if (!bounds_empty(missing)) draw_stand_ins(scenery, canvas->renderer, place, missing, area);
}

// Draws a map that has no art: a chequered floor, unless the map has a background colour, and walls
// with a light edge wherever they meet the floor. One more ring of walls shows the edge of the map.
static void draw_bare_map(const Canvas *canvas, const Level *level) {
    const Colour floor = 0xff182030, other_floor = 0xff1c2537, wall = 0xff39476a, edge = 0xff7488b8;
    const float side = CELL_PX, rim = 2;
    const SDL_Rect area = canvas->area;
    const int right = MIN((area.x + area.w) / CELL_PX + 1, level->width_cells + 1),
              bottom = MIN((area.y + area.h) / CELL_PX + 1, level->height_cells + 1);
    for (int row = MAX(area.y / CELL_PX - 1, -1); row < bottom; row++) {
        for (int column = MAX(area.x / CELL_PX - 1, -1); column < right; column++) {
            const float x = side * (float)column, y = side * (float)row;
            if (level_solid(level, column, row)) {
                canvas_rect(canvas, (Box){x, y, side, side}, wall);
                if (!level_solid(level, column, row - 1))
                    canvas_rect(canvas, (Box){x, y, side, rim}, edge);
                if (!level_solid(level, column - 1, row))
                    canvas_rect(canvas, (Box){x, y, rim, side}, edge);
                if (!level_solid(level, column, row + 1))
                    canvas_rect(canvas, (Box){x, y + side - rim, side, rim}, edge);
                if (!level_solid(level, column + 1, row))
                    canvas_rect(canvas, (Box){x + side - rim, y, rim, side}, edge);
            } else if (level->art.background_rgb == 0) {
                canvas_rect(canvas, (Box){x, y, side, side},
                            (row + column) % 2 ? floor : other_floor);
            }
        }
    }
}

void scenery_draw(Scenery *scenery, const Canvas *canvas, const Scene *scene, Depth depth) {
    const Level *level = scene->world->level;
    if (depth == DEPTH_GROUND) {
        note_view(scenery, scene, canvas->area);
        if (scenery->blocking) stream_all(scenery->chunks, &scenery->needs, level);
    }
    Planes planes;
    planes_find(&level->art, &planes);
    for (uint8_t i = 0; i < planes.count; i++)
        if (planes.items[i].depth == depth) draw_plane(scenery, canvas, level, &planes.items[i]);
    if (depth == DEPTH_GROUND && level->art.layer_count == 0) draw_bare_map(canvas, level);
}

void scenery_set_blocking(Scenery *scenery, bool blocking) {
    scenery->blocking = blocking;
    scenery->frame_over = true;
}

bool scenery_stream(Scenery *scenery, const Level *level, const Level *next, Clock *clock,
                    int64_t until_us) {
    scenery->frame_over = true;
    return stream_chunks(scenery->chunks, &scenery->needs, &scenery->preparation, level, next,
                         clock, until_us);
}

StreamingUse scenery_use(const Scenery *scenery) {
    return (StreamingUse){chunks_size(scenery->chunks), scenery->needs.budget_size,
                          scenery->missing_count};
}
