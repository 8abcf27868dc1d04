// Flow fields: for every cell, the next step of the shortest path to the nearest goal. A
// breadth-first search spreads from the goals through blocks of 32 x 16 cells, one bit each, so
// its cost depends on the area searched and not on the size of the map. Neighbouring cells differ
// by at most one step, so the distance modulo 3 is enough to tell which neighbour is nearer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/geometry/walls.h"
#include "shared/level/level.h"

typedef struct Pathfinder Pathfinder; // A level's open cells, and the buffers of a search.
typedef struct PathField PathField;   // The result of a search: a direction for each cell.

Pathfinder *pathfinder_create(const Level *level);
void pathfinder_destroy(Pathfinder *finder);
// Makes an area's cells walls for later searches, or puts them back as the level has them.
void pathfinder_set_blocked(Pathfinder *finder, const Level *level, Area area, bool blocked);
// Adds a goal for the next search. The cell must be inside the map.
void pathfinder_add_goal(Pathfinder *finder, Cell goal);
// Replaces `field` with the paths of at most `radius_cells` steps, and clears the goals.
void pathfinder_spread(Pathfinder *finder, PathField *field, uint32_t radius_cells);

size_t path_field_size_bytes(const Level *level);
PathField *path_field_create(const Level *level);
void path_field_destroy(PathField *field);
void path_field_copy(PathField *to, const PathField *from);
// Moves `cell`, which is inside the map, one step towards a goal, diagonally where that cuts no
// corner. A goal does not move. Returns false for a cell that the search did not reach.
bool path_field_step(const PathField *field, Cell *cell);
