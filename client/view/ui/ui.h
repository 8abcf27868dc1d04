// Drawing of panels, icons and text. Layout is in points, which are pixels in a 1280 x 720 window
// and scale with it, so every screen is laid out once and stays sharp at any size.
#pragma once

#include <SDL.h>

#include "client/view/ui/glyphs.h"
#include "client/view/ui/theme.h"

typedef struct {
    SDL_Renderer *renderer;
    Glyphs *glyphs;
    float px_per_point;
    float width, height;
    float opacity; // To fade something, draw it with a copy that has less.
    bool solid;    // Draws panels opaque, which avoids blending.
    // Where the players that the viewports follow were drawn: see ui_clear_of_players().
    uint8_t player_count;
    SDL_FPoint players_px[2];
} Ui;

typedef struct {
    float x, y, width, height;
} Box;

static inline Box box_grown(Box box, float margin) {
    return (Box){box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

static inline bool box_contains(Box box, float x, float y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    float size;
    Colour colour;
    Face face;
    Align align;
    float width_max; // Longer text ends in an ellipsis, or wraps. 0 for no limit.
} TextStyle;

#define REGULAR(...) ((TextStyle){.face = FACE_REGULAR, .size = __VA_ARGS__})
#define BOLD(...) ((TextStyle){.face = FACE_BOLD, .size = __VA_ARGS__})

enum { UI_MARGIN = 12 }; // From the edge of the window.

Ui ui_for_area(SDL_Renderer *renderer, Glyphs *glyphs, int width_px, int height_px);
Ui ui_scaled(const Ui *ui, float px_per_point); // The same pixels, in points of another size.
SDL_Rect ui_rect(const Ui *ui, Box box);        // In pixels.
Box ui_whole(const Ui *ui);
Box ui_centred(const Ui *ui, float y, float width, float height);
// The box, moved towards the middle of the area if it would cover a player.
Box ui_clear_of_players(const Ui *ui, Box box);

// Turns blending on only for a translucent colour.
void ui_set_draw_colour(SDL_Renderer *renderer, Colour colour);
void ui_fill(const Ui *ui, Box box, Colour colour);
void ui_panel(const Ui *ui, Box box, Colour colour); // With round corners.
void ui_card(const Ui *ui, Box box, Colour accent);  // A panel with an accent line on top.
void ui_bar(const Ui *ui, Box box, float share, Colour colour);
void ui_edge_glow(const Ui *ui, Colour colour); // Round the whole area, fading inwards.
void ui_picture(const Ui *ui, Box box, SDL_Texture *texture, SDL_Rect source);
void ui_icon(const Ui *ui, float centre_x, float centre_y, float size, Icon icon, Colour colour);

// `y` is the middle of the line. Both return the width.
float ui_text(const Ui *ui, float x, float y, TextStyle style, const char *text);
float ui_print(const Ui *ui, float x, float y, TextStyle style, const char *format, ...)
    PRINTF_LIKE(5);
float ui_text_width(const Ui *ui, TextStyle style, const char *text);

// Text wrapped at style.width_max. `top` is the top of the first line.
void ui_paragraph(const Ui *ui, float x, float top, TextStyle style, const char *text);
float ui_paragraph_height(const Ui *ui, TextStyle style, const char *text);
