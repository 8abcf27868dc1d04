// Levels built in memory, with the arena's objects on them.
#pragma once

#include <stdint.h>

#include "games/arena/rules/state.h"
#include "tests/support/bot_match.h"

// Rows of equal length, each ended by a newline: '#' is a wall, 'S' a spawn, 'H' health, 'G' a
// scatter gun, 'R' a rocket launcher, a digit a nest of that many creatures,
// 'h' dormant health, 'n' a dormant nest of 8, and each run of 'D' along a row a shut door.
Level *arena_from_text(const char *text);

typedef struct {
    uint16_t side_cells;
    uint16_t spawns, pickups, nests, nest_creatures;
    uint64_t seed;
} ArenaDesc;

// A walled square of fairly open ground, with short walls strewn over it.
Level *arena_generate(const ArenaDesc *desc);
// Each returns the new object's index. A ball's holder is the index of an anchor or of another
// ball.
uint16_t arena_add_anchor(Level *level, Cell cell);
uint16_t arena_add_ball(Level *level, Cell cell, uint16_t holder);
void arena_chain_balls(Level *level); // Two in a row from each spawn that has room to its east.
// Puts shut doors where they fit, and makes every third nest or pickup dormant.
void arena_add_set_pieces(Level *level);
void arena_destroy(Level *level);

// The level of the reference world, which at a scale of 1 and played by load bots holds this much.
// Creatures count only while alive, so its nests have room for more.
enum {
    REFERENCE_SIDE_CELLS = 128,
    REFERENCE_PLAYERS = 64,
    REFERENCE_CREATURES = 256,
    REFERENCE_PROJECTILES = 1000,
};
Level *arena_reference(uint16_t scale);

static inline ArenaInput *as_arena_input(Input *input) { return (void *)input; }

static inline Input arena_to_input(ArenaInput given) {
    Input input = {0};
    *as_arena_input(&input) = given;
    return input_clamped(arena_game.input, input);
}
