// The arena's keys and gamepad buttons.
#pragma once

#include "games/arena/rules/weapon_kinds.h"
#include "shared/settings/keys.h"

enum {
    ACTION_FIRE,
    ACTION_DASH,
    ACTION_WEAPON, // The first of one for each weapon.
    ACTION_PREVIOUS_WEAPON = ACTION_WEAPON + WEAPON_COUNT,
    ACTION_NEXT_WEAPON,
    ACTION_COUNT
};

extern const Action ARENA_ACTIONS[ACTION_COUNT + 1];
