// A small world for testing one rule, in any game. The test places the players and sets their
// inputs.
#pragma once

#include "shared/sim/world.h"

enum { SANDBOX_SEATS = 4 };

typedef struct {
    Level *level;
    World *world;
    TickInput tick_input; // An input holds until it is changed. Taps and commands last one tick.
    Events events;        // Since the test last cleared them.
} Sandbox;

// The first seats are taken in the next tick. The level is the caller's to free.
Sandbox *sandbox_open(const Game *game, Level *level, uint16_t player_count);
void sandbox_close(Sandbox *box);

TickCommand *sandbox_command(Sandbox *box, TickCommandKind kind, uint16_t seat);
void sandbox_run(Sandbox *box, uint32_t ticks);
// Stands a player still in the middle of a cell.
void sandbox_place(Sandbox *box, uint16_t seat, int32_t x_cell, int32_t y_cell);
uint32_t sandbox_count(const Sandbox *box, uint8_t event_kind);
