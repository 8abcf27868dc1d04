// One player's view of the match: a camera on the world, with its effects and HUD.
#pragma once

#include "client/view/input/controls.h"
#include "client/view/scenery/scenery.h"
#include "client/view/ui/ui.h"

typedef struct Viewport Viewport;

// What all viewports draw with. The display owns it.
typedef struct {
    SDL_Renderer *renderer;
    Glyphs *glyphs;
    Scenery *scenery;
    SDL_Texture *portal;
    SDL_Texture **sprites; // By index in GAME_VIEWS. NULL for a game that has none.
} ViewAssets;

Viewport *viewport_create(const ViewAssets *assets, Error *error);
void viewport_destroy(Viewport *viewport);

// The scene must have a world.
LastFrame viewport_draw(Viewport *viewport, const Ui *ui, const Scene *scene,
                        const Controls *controls, float clock_seconds);

// A picture of the world alone, with names but no HUD.
typedef struct {
    SDL_Point size_px;
    float px_per_point, world_px_per_point;
    const Point *centre; // Of a fixed camera; NULL to follow the scene's focus.
} Framing;

// Returns the part of the world that it drew.
SDL_Rect viewport_draw_world(Viewport *viewport, const Ui *ui, const Scene *scene,
                             const Framing *framing);
