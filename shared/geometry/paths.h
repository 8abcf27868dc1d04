// The way round walls to the nearest of some goals, from every cell at once.
//
// A breadth-first wave spreads from the goals through blocks of 8 x 8 cells, each a 64-bit word,
// so its cost follows the ground that it covers and not the size of the map. Neighbouring cells
// differ by at most one step, so the distance modulo 3 is enough to tell which way is downhill.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/geometry/walls.h"
#include "shared/level/level.h"

typedef struct Pathfinder Pathfinder; // A level's open cells, and room for a wave.
typedef struct PathField PathField;   // What a wave left behind.

Pathfinder *pathfinder_create(const Level *level);
void pathfinder_destroy(Pathfinder *finder);
// Makes an area's cells walls for later searches, or puts them back as the level has them.
void pathfinder_set_blocked(Pathfinder *finder, const Level *level, Area area, bool blocked);
// Names a goal, inside the map, for the next wave.
void pathfinder_add_goal(Pathfinder *finder, Cell goal);
// Replaces `field` with the ways of at most `radius_cells` steps, and forgets the goals.
void pathfinder_spread(Pathfinder *finder, PathField *field, uint32_t radius_cells);

size_t path_field_size_bytes(const Level *level);
PathField *path_field_create(const Level *level);
void path_field_destroy(PathField *field);
void path_field_copy(PathField *to, const PathField *from);
// Moves `cell`, inside the map, one step nearer, diagonally where that cuts no corner; a goal
// stays as it is. False where the wave did not reach.
bool path_field_step(const PathField *field, Cell *cell);
