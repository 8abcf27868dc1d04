// A small world for testing one rule: pawns go where the test puts them and do what it holds.
#pragma once

#include <stdint.h>

#include "games/arena/rules/state.h"
#include "shared/geometry/fixed.h"
#include "shared/sim/world.h"

enum { SANDBOX_SEATS = 4 };

typedef struct {
    Level *level;
    World *world;
    TickInput
        tick_input; // Inputs hold until they are changed, but for a dash; commands last a tick.
    Events events;  // Since a test last cleared them.
} Sandbox;

// `map` is as for arena_from_text(). The first seats are taken, by pawns whose shields are down.
Sandbox *sandbox_create(const char *map, uint16_t player_count);
void sandbox_destroy(Sandbox *box);

TickCommand *sandbox_command(Sandbox *box, TickCommandKind kind, uint16_t seat);
void sandbox_run(Sandbox *box, uint32_t ticks);
// Stands a pawn in the middle of a cell.
Pawn *sandbox_put(Sandbox *box, uint16_t seat, int32_t x_cell, int32_t y_cell);
// Taps the trigger for one tick.
void sandbox_shoot(Sandbox *box, uint16_t seat, Weapon weapon, uint16_t aim);
uint32_t sandbox_count(const Sandbox *box, ArenaEventKind kind);
