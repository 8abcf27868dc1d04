// A sandbox of the arena, for testing one rule.
#pragma once

#include "games/arena/tests/levels.h"
#include "tests/support/sandbox.h"

// `map` is as for arena_from_text(). The first seats are taken, by pawns whose shields are down.
Sandbox *sandbox_create(const char *map, uint16_t player_count);
void sandbox_destroy(Sandbox *box);

// Stands a pawn in the middle of a cell.
Pawn *sandbox_put(Sandbox *box, uint16_t seat, int32_t x_cell, int32_t y_cell);
// Taps the trigger for one tick.
void sandbox_shoot(Sandbox *box, uint16_t seat, Weapon weapon, uint16_t aim);
