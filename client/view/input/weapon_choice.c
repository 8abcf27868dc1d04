#include "client/view/input/weapon_choice.h"

#include "client/view/hud/hud.h"
#include "games/arena/rules/state.h"

void weapon_choice_cycle(WeaponChoice *choice, const Pawn *pawn, bool forward) {
    Weapon weapon = choice->chosen ? choice->weapon : pawn->weapon;
    do
        weapon = (weapon + (forward ? 1 : WEAPON_COUNT - 1)) % WEAPON_COUNT;
    while (!pawn_can_fire(pawn, weapon));
    *choice = (WeaponChoice){weapon, true};
}

// Someone who never touches the weapon keys is handed what they pick up, and so meets them all.
uint8_t weapon_choice_slot(const WeaponChoice *choice, const Pawn *pawn) {
    return choice->chosen ? (uint8_t)choice->weapon : pawn->found_weapon;
}
