// The map in a corner: all of a small one, and the part round the player of a large one, so that
// its cost does not follow the map's size.
#pragma once

#include "client/view/ui/ui.h"
#include "client/view/world/canvas.h"

// All zeros has drawn nothing yet.
typedef struct {
    SDL_Texture *walls; // One pixel for each cell.
    Hash level_hash;    // The level that `walls` shows.
    SDL_Rect cells;     // The part of it that `walls` shows.
} Minimap;

// The cells that the minimap shows in this frame, and where they are on the screen.
typedef struct {
    const Ui *ui;
    SDL_Rect cells;
    Box box;
} MinimapArea;

// For a game's own marks. `at` is in world pixels, and `size` is a diameter in points.
void minimap_mark(const MinimapArea *shown, Point at, float size, Colour colour);
void minimap_mark_area(const MinimapArea *shown, Area area, Colour colour);
void minimap_mark_players(const MinimapArea *shown, const Scene *scene);

// Draws the walls and portals against the right margin, ending at `bottom`.
MinimapArea minimap_draw(Minimap *minimap, const Ui *ui, const Canvas *canvas, const Scene *scene,
                         float bottom);
void minimap_destroy(Minimap *minimap);
