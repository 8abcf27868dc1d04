// Circles and rays against solid cells.
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "shared/geometry/body.h"
#include "shared/geometry/fixed.h"
#include "shared/level/level.h"

enum { CELL_SUBPX = PX(CELL_PX) };

typedef struct {
    int32_t x, y;
} Cell;

typedef struct {
    uint16_t width_cells, height_cells;
    const uint8_t *solid; // As in a Level.
} Walls;

static inline Walls level_walls(const Level *level) {
    return (Walls){level->width_cells, level->height_cells, level->solid};
}

// All that lies outside the map is solid.
static inline bool walls_solid(const Walls *walls, int32_t x_cell, int32_t y_cell) {
    return (uint32_t)x_cell >= walls->width_cells || (uint32_t)y_cell >= walls->height_cells ||
           walls->solid[y_cell * walls->width_cells + x_cell];
}

// A bit for each of eight cells in a row, from the lowest: 1 if it is solid.
static inline uint8_t walls_eight(const Walls *walls, int32_t x_cell, int32_t y_cell) {
    uint64_t cells = 0;
    if (x_cell >= 0 && x_cell + 8 <= walls->width_cells && (uint32_t)y_cell < walls->height_cells) {
        memcpy(&cells, &walls->solid[y_cell * walls->width_cells + x_cell], sizeof cells);
        // The product gathers the lowest bit of each byte in its highest byte.
        return (uint8_t)(le64toh(cells) * UINT64_C(0x0102040810204080) >> 56);
    }
    for (int32_t i = 0; i < 8; i++)
        cells |= (uint64_t)walls_solid(walls, x_cell + i, y_cell) << i;
    return (uint8_t)cells;
}

// A negative coordinate wraps to a cell far outside the map, which is solid like all the outside.
static inline Cell cell_at(Vec place) {
    return (Cell){(int32_t)((uint32_t)place.x / CELL_SUBPX),
                  (int32_t)((uint32_t)place.y / CELL_SUBPX)};
}

static inline Vec cell_centre(Cell cell) {
    return (Vec){cell.x * CELL_SUBPX + CELL_SUBPX / 2, cell.y * CELL_SUBPX + CELL_SUBPX / 2};
}

// The cell of a point, or the top left cell of an area.
static inline Cell object_cell(const LevelObject *object) {
    return (Cell){object->area.x_cell, object->area.y_cell};
}

static inline Vec area_centre(Area area) {
    return (Vec){(2 * area.x_cell + area.width_cells) * (CELL_SUBPX / 2),
                 (2 * area.y_cell + area.height_cells) * (CELL_SUBPX / 2)};
}

static inline bool body_is_in(const Body *body, Area area) {
    return area_holds(area, body->x_subpx / CELL_SUBPX, body->y_subpx / CELL_SUBPX);
}

static inline Vec object_centre(const LevelObject *object) { return area_centre(object->area); }

// The place of a spawn. Any `number` names one, as with level_object().
static inline Vec level_spawn(const Level *level, uint32_t number) {
    return object_centre(level_object(level, OBJECT_SPAWN, number));
}

// Whether the box between two places, at most a cell apart on each axis, touches a wall.
static inline bool walls_touch_box(const Walls *walls, Vec corner, Vec opposite) {
    const Cell a = cell_at(corner), b = cell_at(opposite);
    if (MAX(a.x, b.x) >= walls->width_cells || MAX(a.y, b.y) >= walls->height_cells) return true;
    const uint8_t *row_a = &walls->solid[a.y * walls->width_cells];
    const uint8_t *row_b = &walls->solid[b.y * walls->width_cells];
    return row_a[a.x] | row_a[b.x] | row_b[a.x] | row_b[b.x];
}

// Where a circle ends up, sliding along walls and round corners. It must be narrower than a cell.
Vec walls_slide(const Walls *walls, Vec from, Vec move, int32_t radius_subpx);

// Whether a wall lies on the line. If so, moves `to` back to the last open place before it.
bool walls_clip(const Walls *walls, Vec from, Vec *to);

static inline bool walls_between(const Walls *walls, Vec from, Vec to) {
    return walls_clip(walls, from, &to);
}
