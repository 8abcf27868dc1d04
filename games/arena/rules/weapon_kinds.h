// The weapons. The rules, keys, saves, art and sounds all take their list from here.
// docs/your-own-game.md adds one.
#pragma once

#include <stdint.h>

// The first needs no ammunition, and so has no pickup.
typedef enum { WEAPON_PULSE, WEAPON_SCATTER, WEAPON_ROCKET, WEAPON_COUNT } Weapon;

typedef struct {
    const char *name; // In saves and in its sound's file.
    uint32_t rgb;
} WeaponLabel;

static const WeaponLabel WEAPON_LABELS[] = {
    [WEAPON_PULSE] = {"pulse", 0x4de1ff},
    [WEAPON_SCATTER] = {"scatter", 0xffd84d},
    [WEAPON_ROCKET] = {"rocket", 0xff7038},
};

// Stops the build at a table that the newest weapon is missing from.
#define ASSERT_ROW_PER_WEAPON(table)                                                               \
    _Static_assert(sizeof(table) / sizeof((table)[0]) == WEAPON_COUNT,                             \
                   "each weapon needs a row in " #table)

ASSERT_ROW_PER_WEAPON(WEAPON_LABELS);
