#include "client/view/weapon_choice.h"

#include "client/view/hud.h"

void weapon_choice_cycle(WeaponChoice *choice, const Pawn *pawn, bool forward) {
    Weapon weapon = choice->chosen ? choice->weapon : pawn->weapon;
    do
        weapon = (weapon + (forward ? 1 : WEAPON_COUNT - 1)) % WEAPON_COUNT;
    while (!pawn_can_fire(pawn, weapon));
    *choice = (WeaponChoice){weapon, true};
}

// The rules take slot 0 for "no choice yet" until they have seen another. So a first choice of the
// pulse gun begins by asking for the weapon that is already in hand.
uint8_t weapon_choice_slot(const WeaponChoice *choice, const Pawn *pawn) {
    const bool unheard = choice->chosen && choice->weapon == WEAPON_PULSE && !pawn->chooses_weapons;
    return unheard ? pawn->found_weapon : (uint8_t)choice->weapon;
}
