// Levels built in memory. They have only walls and spawns, so any game can use them.
#pragma once

#include "shared/level/level.h"

// Rows of equal length, each ended by a newline: '#' is a wall, and 'S' is a spawn.
Level *level_from_text(const char *text);
// An open square with a wall round it, and spawns at random.
Level *level_of_square(uint16_t side_cells, uint16_t spawn_count);
void level_free(Level *level); // For these two. A loaded level takes level_destroy().
