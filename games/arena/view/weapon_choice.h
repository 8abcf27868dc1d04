// A local player's choice of weapon.
#pragma once

#include "games/arena/rules/state.h"

typedef struct {
    Pawn pawn;     // As it was last drawn.
    Weapon weapon; // The one that the player has asked for, if `chosen`.
    bool chosen;
} WeaponChoice;

static inline bool pawn_can_fire(const Pawn *pawn, Weapon weapon) {
    return weapon == WEAPON_PULSE || pawn->ammo[weapon] > 0;
}
