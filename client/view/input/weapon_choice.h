// The weapon that a player has asked for, whether by key, wheel or gamepad.
#pragma once

#include "games/arena/rules/state.h"
#include "shared/sim/world.h"

// All zeros has never chosen.
typedef struct {
    Weapon weapon;
    bool chosen;
} WeaponChoice;

void weapon_choice_cycle(WeaponChoice *choice, const Pawn *pawn, bool forward); // Skips empty ones.
uint8_t weapon_choice_slot(const WeaponChoice *choice, const Pawn *pawn);       // For Input.weapon.
