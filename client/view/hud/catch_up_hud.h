// How a stall and a catch-up look.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

// Thin lines that suggest speed, and leave the picture readable.
void catch_up_hud_draw_streaks(const Ui *ui, Box box, float clock_seconds);
// Says what is going on, unless all is live.
void catch_up_hud_draw_phase(const Ui *ui, const Scene *scene, float clock_seconds);
void catch_up_hud_draw_notice(const Ui *ui, const char *notice);
