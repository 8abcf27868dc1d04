// One player's view of the match: a camera on the world, with its effects and HUD.
#pragma once

#include "client/view/input/controls.h"
#include "client/view/scenery/scenery.h"
#include "client/view/ui/ui.h"

typedef struct Viewport Viewport;

Viewport *viewport_create(SDL_Renderer *renderer, SDL_Texture *sprites, Scenery *scenery,
                          Error *error);
void viewport_destroy(Viewport *viewport);

// The scene must have a world.
Sight viewport_draw(Viewport *viewport, const Ui *ui, const Scene *scene, const Controls *controls,
                    float clock_seconds);
