// The part of the HUD that every game has: the clock, banners, the line of keys and the spectator's
// panel.
#pragma once

#include "client/view/game_view.h"

enum { HUD_FOOT_HEIGHT = 106 }; // The most that it takes of the bottom of the window.

HudLayout hud_draw(const Ui *ui, const Scene *scene);
