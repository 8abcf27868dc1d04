// The map in a corner: all of a small one, and the part round the player of a large one, so that
// its cost does not follow the map's size.
#pragma once

#include "client/view/ui/ui.h"
#include "client/view/world/stage.h"

// All zeros has drawn nothing yet.
typedef struct {
    SDL_Texture *walls; // A pixel to a cell, of
    Hash level_hash;    // this level, and
    SDL_Rect cells;     // this part of it.
} Minimap;

// Against the right margin, ending at `bottom`.
void minimap_draw(Minimap *minimap, const Ui *ui, const Stage *stage, const Scene *scene,
                  float bottom);
void minimap_destroy(Minimap *minimap);
