// Adds spawns to a map that has none, spread over its largest room. Warns about a map whose own
// spawns are walled off from each other.
#include "server/cook/cooker.h"

#include <string.h>

enum { DEFAULT_SPAWN_COUNT = 16, CANDIDATES_MAX = 1 << 16 };

typedef struct {
    uint32_t *cells;
    uint32_t count;
} Room;

// The box in pixels that the tile in `square` would cover if it lay on the layer's top left square.
static Bounds tile_box(const LevelArt *art, const Layer *layer, uint32_t square) {
    MapPoint offset_px = point_from_fine(layer->offset);
    offset_px.y += art->grid.square_height_px;
    const Tile *tile = &art->tiles[(square & SQUARE_TILE_MASK) - 1];
    const Quad quad = quad_moved(tile_quad_on_grid(tile, square, &art->grid), offset_px);
    return quad_bounds(&quad, (Bounds){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX});
}

// The first of `count` cells whose centre is at or past the position.
static uint32_t cell_from(const LevelArt *art, int32_t position_px, uint16_t count) {
    const uint32_t cell = ((uint32_t)MAX(position_px, 0) + (art->cell_px - 1u) / 2) / art->cell_px;
    return MIN(cell, count);
}

// `corners` is a difference array, one wider and higher than the level. Its sum up to a cell is the
// number of tiles over that cell's centre, so a large tile costs no more than a small one.
static void add_layer_art(const Level *level, const Layer *layer, int32_t *corners) {
    const LevelArt *art = &level->art;
    const uint32_t *square = &art->squares[layer->first], stride = level->width_cells + 1u;
    uint32_t boxed_square = 0;
    Bounds box = {0};
    for (int32_t row = 0; row < art->grid.rows; row++) {
        for (int32_t column = 0; column < art->grid.columns; column++, square++) {
            if (*square == 0) continue;
            if (*square != boxed_square) box = tile_box(art, layer, *square);
            boxed_square = *square;
            const int32_t x_px = column * art->grid.square_width_px;
            const int32_t y_px = row * art->grid.square_height_px;
            const uint32_t left = cell_from(art, x_px + box.left, level->width_cells);
            const uint32_t right = cell_from(art, x_px + box.right, level->width_cells);
            const uint32_t top = cell_from(art, y_px + box.top, level->height_cells);
            const uint32_t bottom = cell_from(art, y_px + box.bottom, level->height_cells);
            corners[top * stride + left]++;
            corners[top * stride + right]--;
            corners[bottom * stride + left]--;
            corners[bottom * stride + right]++;
        }
    }
}

static bool may_be_floor(const Layer *layer) {
    return layer->kind == LAYER_GRID && !layer->above && layer->parallax_x == PARALLAX_ONE &&
           layer->parallax_y == PARALLAX_ONE;
}

// Marks the open cells on which tile layers draw, and returns whether there are any.
static bool find_drawn_floor(const Level *level, bool *floor) {
    const LevelArt *art = &level->art;
    const size_t stride = level->width_cells + 1u;
    int32_t *corners = NEW(int32_t, stride * (level->height_cells + 1u));
    for (const Layer *layer = art->layers; layer < art->layers + art->layer_count; layer++)
        if (may_be_floor(layer)) add_layer_art(level, layer, corners);
    bool any = false;
    for (size_t y = 0, cell = 0; y < level->height_cells; y++) {
        int32_t box_count = 0;
        for (size_t x = 0; x < level->width_cells; x++, cell++) {
            box_count += corners[y * stride + x];
            corners[(y + 1) * stride + x] += corners[y * stride + x];
            floor[cell] = box_count > 0 && !level->solid[cell];
            any = any || floor[cell];
        }
    }
    memory_free(corners);
    return any;
}

static void find_open_cells(const Level *level, bool *floor) {
    for (size_t cell = 0; cell < level_cell_count(level); cell++)
        floor[cell] = !level->solid[cell];
}

static void leave_out_barriers(const Cooker *cooker, bool *floor) {
    const Level *level = cooker->level;
    for (const LevelObject *at = level->objects; at < level->objects + level->object_count; at++) {
        if (object_class_at(cooker->classes, at->class_index)->shape != OBJECT_BARRIER) continue;
        const Area area = at->area;
        for (int32_t y = area.y_cell; y < area.y_cell + area.height_cells; y++)
            memset(&floor[y * level->width_cells + area.x_cell], 0, area.width_cells);
    }
}

// The floor is the open cells that have a tile drawn on them, because the empty space around a
// dungeon is open too. If no open cell has a tile, all open cells are floor.
static bool *find_floor(const Cooker *cooker) {
    const Level *level = cooker->level;
    bool *floor = NEW(bool, level_cell_count(level));
    if (!find_drawn_floor(level, floor)) find_open_cells(level, floor);
    leave_out_barriers(cooker, floor);
    return floor;
}

static void claim(Room *room, bool *floor, uint32_t cell) {
    if (!floor[cell]) return;
    floor[cell] = false;
    room->cells[room->count++] = cell;
}

// Moves every cell that can be reached from `start` out of `floor` and into `room`.
static void flood(const Level *level, bool *floor, uint32_t start, Room *room) {
    const uint32_t width = level->width_cells;
    claim(room, floor, start);
    for (uint32_t i = 0; i < room->count; i++) {
        const uint32_t cell = room->cells[i], x_cell = cell % width, y_cell = cell / width;
        if (x_cell > 0) claim(room, floor, cell - 1);
        if (x_cell + 1 < width) claim(room, floor, cell + 1);
        if (y_cell > 0) claim(room, floor, cell - width);
        if (y_cell + 1 < level->height_cells) claim(room, floor, cell + width);
    }
}

// `storage` has a place for every cell of the level. Each room's cells follow the last room's in
// it.
static Room find_largest_room(const Cooker *cooker, uint32_t *storage) {
    const Level *level = cooker->level;
    bool *floor = find_floor(cooker);
    Room largest = {0};
    for (uint32_t cell = 0; cell < level_cell_count(level); cell++) {
        Room room = {.cells = storage};
        flood(level, floor, cell, &room);
        storage += room.count;
        if (room.count > largest.count) largest = room;
    }
    memory_free(floor);
    return largest;
}

static uint32_t squared_distance(Area spawn, uint32_t x_cell, uint32_t y_cell) {
    const int32_t across = spawn.x_cell - (int32_t)x_cell, down = spawn.y_cell - (int32_t)y_cell;
    return (uint32_t)(across * across + down * down);
}

// Farthest-point sampling: each spawn goes on the cell that is farthest from those before it.
static void spread_spawns(Cooker *cooker, Room room) {
    const uint32_t count = MIN(room.count, DEFAULT_SPAWN_COUNT), width = cooker->level->width_cells;
    const uint32_t step = room.count / CANDIDATES_MAX + 1;
    uint32_t *nearest = NEW(uint32_t, room.count); // From each cell to a spawn, squared.
    for (uint32_t i = 0, next = 0; i < count && has_room_for_object(cooker, OBJECT_SPAWN); i++) {
        const Area spawn = {(uint16_t)(room.cells[next] % width),
                            (uint16_t)(room.cells[next] / width), 1, 1};
        add_level_object(cooker, NULL, &(LevelObject){.class_index = OBJECT_SPAWN, .area = spawn});
        next = 0;
        for (uint32_t k = 0; k < room.count; k += step) {
            const uint32_t distance =
                squared_distance(spawn, room.cells[k] % width, room.cells[k] / width);
            nearest[k] = i == 0 ? distance : MIN(nearest[k], distance);
            if (nearest[k] > nearest[next]) next = k;
        }
    }
    memory_free(nearest);
}

bool ensure_spawns(Cooker *cooker) {
    if (cooker->class_counts[OBJECT_SPAWN] > 0) return true;
    uint32_t *storage = NEW(uint32_t, level_cell_count(cooker->level));
    const Room room = find_largest_room(cooker, storage);
    spread_spawns(cooker, room);
    memory_free(storage);
    return room.count > 0;
}

static uint32_t cell_of_spawn(const Level *level, const LevelObject *spawn) {
    return (uint32_t)spawn->area.y_cell * level->width_cells + spawn->area.x_cell;
}

// The first spawn in the largest room that has one, or NULL. Barriers count as floor.
static const LevelObject *find_main_spawn(const Level *level, bool *open, uint32_t *storage) {
    const LevelObject *main_spawn = NULL;
    uint32_t largest_count = 0;
    find_open_cells(level, open);
    for (const LevelObject *at = level->objects; at < level->objects + level->object_count; at++) {
        Room room = {.cells = storage};
        if (at->class_index == OBJECT_SPAWN) flood(level, open, cell_of_spawn(level, at), &room);
        if (room.count <= largest_count) continue;
        largest_count = room.count;
        main_spawn = at;
    }
    return main_spawn;
}

void warn_of_unreachable_spawns(Cooker *cooker) {
    const Level *level = cooker->level;
    bool *unreached = NEW(bool, level_cell_count(level));
    uint32_t *storage = NEW(uint32_t, level_cell_count(level));
    const LevelObject *main_spawn = find_main_spawn(level, unreached, storage);
    find_open_cells(level, unreached);
    if (main_spawn)
        flood(level, unreached, cell_of_spawn(level, main_spawn), &(Room){.cells = storage});
    for (uint16_t i = 0; main_spawn && i < level->object_count; i++) {
        const LevelObject *at = &level->objects[i];
        if (at->class_index != OBJECT_SPAWN || !unreached[cell_of_spawn(level, at)]) continue;
        report_warning(cooker->report, cooker->object_nodes[i],
                       "the spawn at cell %d, %d (object %u) cannot be reached from the one at "
                       "cell %d, %d; open a way, or move it",
                       at->area.x_cell, at->area.y_cell, at->tag.id, main_spawn->area.x_cell,
                       main_spawn->area.y_cell);
    }
    memory_free(storage);
    memory_free(unreached);
}
