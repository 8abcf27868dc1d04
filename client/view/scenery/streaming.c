#include "client/view/scenery/streaming.h"

#include "client/view/world/camera.h"

enum { MARGIN_PX = CHUNK_PX };

// The state of one streaming call on one level.
typedef struct {
    Chunks *chunks;
    Clock *clock; // NULL for no time limit.
    int64_t until_us;
    int64_t time_ms;
    const Level *level;
    Planes planes;
    int64_t made_count;
} Pass;

// REFRESH_STALE also repaints chunks whose animation has moved on.
typedef enum { REFRESH_MISSING, REFRESH_STALE } Refresh;

static int32_t chunk_of(int px) { return px / CHUNK_PX - (px % CHUNK_PX < 0); }

Bounds chunks_under(SDL_Rect area) {
    return (Bounds){chunk_of(area.x), chunk_of(area.y), chunk_of(area.x + area.w - 1) + 1,
                    chunk_of(area.y + area.h - 1) + 1};
}

static void enter_level(Pass *pass, const Level *level) {
    pass->level = level;
    planes_find(&level->art, &pass->planes);
}

static bool has_time(const Pass *pass) {
    return !pass->clock || clock_now_us(pass->clock) < pass->until_us;
}

static SDL_Rect grown(SDL_Rect area, int by_px) {
    return (SDL_Rect){area.x - by_px, area.y - by_px, area.w + 2 * by_px, area.h + 2 * by_px};
}

// The most chunks that a view of this size can touch.
static int64_t count_chunks(const Pass *pass, SDL_Rect view) {
    return (int64_t)pass->planes.count * (view.w / CHUNK_PX + 2) * (view.h / CHUNK_PX + 2);
}

static int64_t count_needed(const Pass *pass, const StreamingNeeds *needs, int margin_px) {
    int64_t count = 0;
    for (uint8_t i = 0; i < needs->view_count; i++)
        count += count_chunks(pass, grown(needs->views[i], margin_px));
    return count;
}

// These return false if the time ran out.
static bool paint_chunk(Pass *pass, ChunkPlace place, Refresh refresh) {
    const Chunk *chunk = chunks_find(pass->chunks, place);
    if (chunk && (refresh == REFRESH_MISSING ||
                  (pass->time_ms >= chunk->holds.from_ms && pass->time_ms < chunk->holds.until_ms)))
        return true;
    do {
        if (!has_time(pass)) return false;
    } while (!chunks_work(pass->chunks, place, pass->time_ms));
    pass->made_count++;
    return true;
}

static bool paint_view(Pass *pass, SDL_Rect view, Refresh refresh) {
    for (uint8_t i = 0; i < pass->planes.count; i++) {
        const Plane *plane = &pass->planes.items[i];
        const Bounds under = chunks_under(plane_area(plane, &pass->level->art, view));
        for (int32_t row = under.top; row < under.bottom; row++)
            for (int32_t column = under.left; column < under.right; column++)
                if (!paint_chunk(pass, (ChunkPlace){pass->level, plane, column, row}, refresh))
                    return false;
    }
    return true;
}

static bool paint_needed(Pass *pass, const StreamingNeeds *needs, int margin_px, Refresh refresh) {
    for (uint8_t i = 0; i < needs->view_count; i++)
        if (!paint_view(pass, grown(needs->views[i], margin_px), refresh)) return false;
    return true;
}

// A view in which a player may first see a level: the current view, a portal or a spawn. It is
// empty for an object of another class.
static SDL_Rect first_view(const Level *level, SDL_Rect now, uint32_t place) {
    if (place == 0) return now;
    Camera camera = {0};
    if (place <= level->portal_count) {
        const Portal *portal = &level->portals[place - 1];
        camera.target = point_of_cell(portal->x_cell, portal->y_cell);
    } else {
        const LevelObject *marker = &level->objects[place - 1 - level->portal_count];
        if (marker->class_index != OBJECT_SPAWN) return (SDL_Rect){0};
        camera.target = point_of_cell(marker->area.x_cell, marker->area.y_cell);
    }
    return camera_area(&camera, level, now.w, now.h);
}

static void prepare(Pass *pass, Preparation *preparation, SDL_Rect now, int64_t room_count) {
    const Level *level = pass->level;
    if (!hash_equal(&preparation->level_hash, &level->hash))
        *preparation = (Preparation){.level_hash = level->hash};
    while (preparation->places_done < 1u + level->portal_count + level->object_count &&
           preparation->chunk_count + count_chunks(pass, now) <= room_count && has_time(pass)) {
        const SDL_Rect view = first_view(level, now, preparation->places_done);
        pass->made_count = 0;
        if (SDL_RectEmpty(&view) || paint_view(pass, view, REFRESH_MISSING))
            preparation->places_done++;
        preparation->chunk_count += pass->made_count;
    }
}

bool stream_chunks(Chunks *chunks, const StreamingNeeds *needs, Preparation *preparation,
                   const Level *level, const Level *next, Clock *clock, int64_t until_us) {
    if (!next) *preparation = (Preparation){0};
    if (needs->view_count == 0) return true;
    Pass pass = {.chunks = chunks, .clock = clock, .until_us = until_us, .time_ms = needs->time_ms};
    const bool shown = level && hash_equal(&level->hash, &needs->level_hash);
    if (shown) enter_level(&pass, level);

    const int64_t needed_count = count_needed(&pass, needs, 0);
    const int64_t margin_count = count_needed(&pass, needs, MARGIN_PX) - needed_count;
    const int64_t room_count = chunks_set_budget(chunks, needs->budget_size, needed_count);
    if (!paint_needed(&pass, needs, 0, REFRESH_MISSING)) return false;
    if (!paint_needed(&pass, needs, 0, REFRESH_STALE)) return true;
    if (margin_count <= room_count && !paint_needed(&pass, needs, MARGIN_PX, REFRESH_MISSING))
        return true;
    while (has_time(&pass) && chunks_tidy(chunks, level, next))
        continue;
    if (next) {
        enter_level(&pass, next);
        prepare(&pass, preparation, needs->views[0], room_count - margin_count);
    }
    return true;
}

void stream_all(Chunks *chunks, const StreamingNeeds *needs, const Level *level) {
    Pass pass = {.chunks = chunks, .time_ms = needs->time_ms};
    enter_level(&pass, level);
    chunks_set_budget(chunks, needs->budget_size, count_needed(&pass, needs, 0));
    // A chunk that was begun earlier is finished with its old animation time, and needs a second
    // pass.
    do {
        pass.made_count = 0;
        paint_needed(&pass, needs, 0, REFRESH_STALE);
    } while (pass.made_count > 0);
}
