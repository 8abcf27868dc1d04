// The maps' floor plans, a character to a cell.
#pragma once

#include "games/arena/content/shipped.h"
#include "games/arena/content/tool/tileset.h"

typedef enum {
    PLAN_WALL = '#',
    PLAN_BLOCK = 'c',
    PLAN_BEACON = 'F', // In squares of four.
    PLAN_GROUND = '.',
    PLAN_PATH = ',',
    PLAN_LAIR = '_',
    PLAN_PATCH = ':',
    PLAN_CHANNEL = '=',
    PLAN_THRESHOLD = '/',
    PLAN_BEAM_ACROSS = '-', // Overhead, as is the next.
    PLAN_BEAM_DOWN = '|',
    PLAN_SPAWN = 'S',
    PLAN_NEST = 'N',
    PLAN_HEALTH = '+',
    PLAN_SCATTER = 's',
    PLAN_ROCKET = 'r',
    // The wave mode's.
    PLAN_WAVE_NEST = 'W',
    PLAN_SUPPLY_HEALTH = 'h',
    PLAN_SUPPLY_SCATTER = 'g',
    PLAN_SUPPLY_ROCKET = 'k',
    PLAN_GATE = 'D', // In rectangles, as are the next two.
    PLAN_EXIT_DOOR = 'X',
    PLAN_EXIT = 'E',
} PlanCell;

enum { PLAN_SIDE_MAX = 128 };

// A portal has a wall right behind it, so that a pawn that walks in is stopped on it.
typedef struct {
    ShippedMap to;
    int x, y;
    int facing_x, facing_y; // One step away from that wall.
} PlanPortal;

// An anchor, and a ball on a chain from it.
typedef struct {
    int anchor_x, anchor_y, ball_x, ball_y;
} PlanTether;

enum { PLAN_TETHERS_MAX = 4 };

typedef struct {
    const char *name;
    const Theme *theme;
    ShippedMap tileset; // The arena whose tiles it is made of.
    bool waves;
    PlanPortal portals[ARENA_COUNT - 1]; // From an arena to each of the others.
    PlanTether tethers[PLAN_TETHERS_MAX];
    int tether_count;
    int width, height;
    int nest_creatures;
    char cells[PLAN_SIDE_MAX][PLAN_SIDE_MAX];
} Plan;

void plan_make(Plan *plan, ShippedMap map);
// Sets a cell and its images in both axes.
void plan_set_mirrored(Plan *plan, int x, int y, char cell);

static inline PlanCell plan_at(const Plan *plan, int x, int y) {
    const int inside = x >= 0 && x < plan->width && y >= 0 && y < plan->height;
    return inside ? (PlanCell)plan->cells[y][x] : PLAN_WALL;
}
