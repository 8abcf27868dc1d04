// The player's own state, the match clock and the line of keys.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"
#include "games/arena/rules/state.h"

enum { HUD_FOOT_HEIGHT = 106 }; // The most that it takes of the bottom of the window.

float hud_draw(const Ui *ui, const Scene *scene); // Returns the top of the gauges.

static inline bool pawn_can_fire(const Pawn *pawn, Weapon weapon) {
    return weapon == WEAPON_PULSE || pawn->ammo[weapon] > 0;
}
