// Spawns for a map that has none. They are spread over its largest room, so that players can meet.
#include "server/cook/cooker.h"

#include <string.h>

enum { DEFAULT_SPAWN_COUNT = 16 };

typedef struct {
    uint32_t *cells;
    uint32_t count;
} Room;

static bool has_floor_art(const Level *level, size_t cell) {
    const LevelArt *art = &level->art;
    const size_t column = cell % level->width_cells * art->cell_px / art->grid.square_width_px;
    const size_t row = cell / level->width_cells * art->cell_px / art->grid.square_height_px;
    for (const Layer *layer = art->layers; layer < art->layers + art->layer_count; layer++)
        if (layer->kind == LAYER_GRID && !layer->above &&
            art->squares[layer->first + row * art->grid.columns + column] != 0)
            return true;
    return false;
}

static void leave_out_doors(const Level *level, bool *floor) {
    for (uint8_t i = 0; i < level->door_count; i++) {
        const Area door = level->doors[i].area;
        for (int32_t y = door.y_cell; y < door.y_cell + door.height_cells; y++)
            memset(&floor[y * level->width_cells + door.x_cell], 0, door.width_cells);
    }
}

// The void around a dungeon is open too, so bare cells count only if there is nothing else.
static bool *find_floor(const Level *level) {
    bool *floor = NEW(bool, level_cell_count(level));
    bool any = false;
    for (size_t cell = 0; cell < level_cell_count(level); cell++) {
        floor[cell] = !level->solid[cell] && has_floor_art(level, cell);
        any = any || floor[cell];
    }
    for (size_t cell = 0; !any && cell < level_cell_count(level); cell++)
        floor[cell] = !level->solid[cell];
    leave_out_doors(level, floor);
    return floor;
}

static void claim(Room *room, bool *floor, uint32_t cell) {
    if (!floor[cell]) return;
    floor[cell] = false;
    room->cells[room->count++] = cell;
}

// Moves all that can be reached from `start` out of `floor` and into `room`.
static void flood(const Level *level, bool *floor, uint32_t start, Room *room) {
    const uint32_t width = level->width_cells;
    claim(room, floor, start);
    for (uint32_t i = 0; i < room->count; i++) {
        const uint32_t cell = room->cells[i];
        if (cell % width > 0) claim(room, floor, cell - 1);
        if (cell % width + 1 < width) claim(room, floor, cell + 1);
        if (cell >= width) claim(room, floor, cell - width);
        if (cell + width < level_cell_count(level)) claim(room, floor, cell + width);
    }
}

// The rooms lie end to end in `storage`, which has a place for every cell.
static Room find_largest_room(const Level *level, uint32_t *storage) {
    bool *floor = find_floor(level);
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

bool ensure_spawns(Level *level) {
    for (uint16_t i = 0; i < level->marker_count; i++)
        if (level->markers[i].kind == MARKER_SPAWN) return true;
    uint32_t *storage = NEW(uint32_t, level_cell_count(level));
    const Room room = find_largest_room(level, storage);
    const uint32_t count = MIN(room.count, DEFAULT_SPAWN_COUNT);
    for (uint32_t i = 0; i < count && level->marker_count < LEVEL_MARKERS_MAX; i++) {
        const uint32_t cell = room.cells[(2 * i + 1) * room.count / (2 * count)];
        level->markers[level->marker_count++] = (Marker){
            .kind = MARKER_SPAWN,
            .x_cell = (uint16_t)(cell % level->width_cells),
            .y_cell = (uint16_t)(cell / level->width_cells),
        };
    }
    memory_free(storage);
    return count > 0;
}
