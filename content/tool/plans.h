// The maps' floor plans, a character to a cell.
#pragma once

typedef enum {
    PLAN_WALL = '#',
    PLAN_CRATE = 'c',
    PLAN_FURNACE = 'F', // In squares of four.
    PLAN_SLAB = '.',
    PLAN_TREAD = ',',
    PLAN_CERAMIC = '_',
    PLAN_GRATE = ':',
    PLAN_MOLTEN = '=',
    PLAN_HAZARD = '/',
    PLAN_PIPE_ACROSS = '-', // Overhead, as is the next.
    PLAN_PIPE_DOWN = '|',
    PLAN_SPAWN = 'S',
    PLAN_NEST = 'N',
    PLAN_HEALTH = '+',
    PLAN_SCATTER = 's',
    PLAN_ROCKET = 'r',
} PlanCell;

enum { PLAN_SIDE_MAX = 128 };

typedef struct {
    int width, height;
    int nest_creatures;
    char cells[PLAN_SIDE_MAX][PLAN_SIDE_MAX];
} Plan;

void plan_foundry(Plan *plan);
void plan_expanse(Plan *plan);

static inline PlanCell plan_at(const Plan *plan, int x, int y) {
    const int inside = x >= 0 && x < plan->width && y >= 0 && y < plan->height;
    return inside ? (PlanCell)plan->cells[y][x] : PLAN_WALL;
}
