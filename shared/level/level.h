// A cooked map: what the simulation needs (walls, objects) and what the view draws (art).
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/level/art.h"
#include "shared/level/objects.h"
#include "shared/sim/modes.h"

enum {
    CELL_PX = 32, // A cell in world pixels, whatever the size of the map's own tiles.
    LEVEL_SIDE_MAX_CELLS = 2048,
    LEVEL_NAME_SIZE = 64,
};

enum { LEVEL_PORTALS_MAX = 255, PORTAL_NAME_SIZE = 64, PORTAL_URL_SIZE = 256 };
enum { PORTAL_RADIUS_PX = 28 }; // From its cell's centre: a player this near stands on it.

// A named place that a URL's #portal can refer to. If `url` is set, players travel there from it.
typedef struct {
    char name[PORTAL_NAME_SIZE], url[PORTAL_URL_SIZE];
    uint16_t x_cell, y_cell; // Never a solid cell.
} Portal;

struct Level {
    char name[LEVEL_NAME_SIZE];
    char game[LEVEL_NAME_SIZE]; // The name of the game that it was cooked for.
    Hash hash;                  // Of its first package.
    uint16_t width_cells, height_cells;
    uint16_t object_count;
    uint8_t portal_count;
    bool has_mode; // Whether it is always played in `mode`, whatever the server's is.
    GameMode mode;
    uint8_t *solid;       // 0 or 1 for each cell, row by row.
    LevelObject *objects; // At least one is a spawn.
    Portal *portals;
    LevelArt art;
    atomic_uint sharers; // The number of owners, minus one.
};

// Adds an owner, who may be on another thread. The last level_destroy() frees the level.
Level *level_share(const Level *level);
void level_destroy(Level *level);

static inline size_t level_cell_count(const Level *level) {
    return (size_t)level->width_cells * level->height_cells;
}

static inline bool level_holds_area(const Level *level, Area area) {
    return area.x_cell + area.width_cells <= level->width_cells &&
           area.y_cell + area.height_cells <= level->height_cells;
}

// All that lies outside the map is solid.
static inline bool level_solid(const Level *level, int32_t x_cell, int32_t y_cell) {
    return (uint32_t)x_cell >= level->width_cells || (uint32_t)y_cell >= level->height_cells ||
           level->solid[y_cell * level->width_cells + x_cell];
}

uint16_t level_count_objects(const Level *level, uint8_t class_index);
// Returns the object of a class with that number, counting from 0 in the map's order and wrapping
// after the last. Returns NULL only if the level has no object of the class.
const LevelObject *level_object(const Level *level, uint8_t class_index, uint32_t number);
// Whether an object is on the map, and on floor if its shape needs that.
bool object_is_well_placed(const Level *level, const ObjectClass *class, const LevelObject *object);
// Whether every object obeys the rules of its class. See game_check_level().
bool level_check_objects(const Level *level, const ObjectClass *classes, Error *error);
