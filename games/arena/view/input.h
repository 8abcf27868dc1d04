// A local player's input, as the arena's own struct, and their choice of weapon.
#pragma once

#include "client/platform.h"
#include "games/arena/rules/state.h"

typedef struct {
    Pawn pawn;     // As it was last drawn.
    Weapon weapon; // The one that the player has asked for, if `chosen`.
    bool chosen;
} WeaponChoice;

static inline bool pawn_can_fire(const Pawn *pawn, Weapon weapon) {
    return weapon == WEAPON_PULSE || pawn->ammo[weapon] > 0;
}

static inline ArenaInput *arena_held(const PlayerInput *input) {
    return (ArenaInput *)&input->held;
}
static inline ArenaInput *arena_presses(const PlayerInput *input) {
    return (ArenaInput *)&input->presses;
}

static inline ArenaInput held_of(PlayerInput input) { return *arena_held(&input); }
static inline ArenaInput presses_of(PlayerInput input) { return *arena_presses(&input); }
