// How a stall and a catch-up look: like a tape being wound forward.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

// Disturbs the picture, which is `source` of the canvas's texture and already fills the area.
void warp_draw_tape(const Ui *ui, SDL_Texture *canvas, SDL_Rect source, float clock_seconds);
// Says what is going on, unless all is live.
void warp_draw_phase(const Ui *ui, const Scene *scene, float clock_seconds);
void warp_draw_notice(const Ui *ui, const char *notice);
