// What the HUD shows during a stall and a catch-up, and the notice that follows.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

// Thin lines that suggest speed, and leave the picture readable.
void catch_up_hud_draw_streaks(const Ui *ui, Box box, float clock_seconds);
// Draws the banner of a stall, a wait or a catch-up. In live play it draws nothing.
void catch_up_hud_draw_phase(const Ui *ui, const Scene *scene, float clock_seconds);
void catch_up_hud_draw_notice(const Ui *ui, const char *notice);
