// The canvas is the part of the world that a viewport shows. It is drawn off screen at one world
// pixel to a pixel, and then enlarged to the window in one piece. All places are in world pixels.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

enum { CANVAS_WIDTH_MAX_PX = 1600, CANVAS_HEIGHT_MAX_PX = 900 };

enum { PORTAL_ANIMATION = ANIMATIONS_MAX - 1 }; // In AnimUsage. The lower numbers are the game's.

typedef struct {
    float x, y;
} Point;

typedef struct {
    void *memory;     // The game's own, for this viewport: see GameView.memory_size.
    bool new_level;   // Whether this is the viewport's first frame on this level.
    uint16_t own_aim; // Of this viewport's player. It follows the mouse between ticks.
    SDL_Rect area;
    SDL_Renderer *renderer;
    Glyphs *glyphs;
    SDL_Texture *sprites;  // The game's, or NULL.
    AnimUsage *anim_usage; // Or NULL.
} Canvas;

// Where to draw a body of scene->world in this frame: between two ticks, with any correction of the
// prediction eased out. `body` must point into that world, and not to a copy.
Point point_of_body(const Scene *scene, const Body *body);
Point point_of_player(const Scene *scene, uint16_t seat); // Use this one for a player's body.
Point point_of_subpx(int32_t x_subpx, int32_t y_subpx);
Point point_of_cell(uint16_t x_cell, uint16_t y_cell); // Its centre.
Box box_of_area(Area area);
Point point_along(Point from, uint16_t angle, float distance_px);
uint16_t angle_of(float x, float y); // In aim steps.

// Anti-aliased shapes, in any colour and opacity. theme.h has the players' and teams' colours.
void canvas_disc(const Canvas *canvas, Point centre, float radius, Colour colour);
void canvas_ring(const Canvas *canvas, Point centre, float radius, float width, Colour colour);
void canvas_line(const Canvas *canvas, Point from, Point to, float width, Colour colour);
void canvas_rect(const Canvas *canvas, Box box, Colour colour);
void canvas_round_rect(const Canvas *canvas, Box box, float radius, Colour colour);
void canvas_outline(const Canvas *canvas, Box box, float radius, float width, Colour colour);
void canvas_text(const Canvas *canvas, Point centre, float size, Colour colour, const char *text);
// Copies part of a texture, such as canvas->sprites, at its own size.
void canvas_copy(const Canvas *canvas, SDL_Texture *texture, SDL_Rect source, Point centre);

// Whether something that reaches `reach_px` from a point of the world might be seen.
bool canvas_shows(const Canvas *canvas, Point at, int reach_px);
// Where a point of the world lands, when the canvas is shown at this size.
Point canvas_project(const Canvas *canvas, Point at, float width, float height);
