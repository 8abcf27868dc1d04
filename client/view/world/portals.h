// The portals that lead somewhere: their rings, their labels, and how to use one.
#pragma once

#include "client/view/ui/ui.h"
#include "client/view/world/canvas.h"

// All zeros is for a level just entered.
typedef struct {
    uint8_t underfoot; // The portal that will take the player away, counted from 1; or 0.
    bool armed;        // The portal that a player arrives on does nothing until they step off it.
} Portals;

void portals_advance(Portals *portals, const Scene *scene);
void portals_draw(const Portals *portals, const Canvas *canvas, const Scene *scene,
                  SDL_Texture *frames);
void portals_label(const Portals *portals, const Ui *ui, const Canvas *canvas, const Scene *scene);
