// The maps that a game ships, for the tests that play every game.
#pragma once

#include "shared/level/level.h"
#include "shared/sim/game.h"
#include "shared/system/files.h"

size_t count_games(void); // In GAMES.
// The file of an entry of the game's rotation. Past the last entry, it gives the last.
Path game_map_file(const Game *game, size_t index);
Level *game_map_cook(const Game *game, const char *file); // Fails the test if it does not cook.
Level *game_map_cook_without_art(const Game *game, const char *file); // So it packs small.
