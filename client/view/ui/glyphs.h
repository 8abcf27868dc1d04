// A glyph atlas: letters and icons are rendered in the requested size and colour into one texture,
// so that drawing one is a plain copy. When the atlas fills, it is cleared.
#pragma once

#include <SDL.h>
#include <stdint.h>

#include "client/view/ui/segments.h"
#include "client/view/ui/theme.h"
#include "shared/base/error.h"

typedef enum { FACE_REGULAR, FACE_BOLD, FACE_ICONS } Face;

typedef struct {
    SDL_Rect source;     // In the texture.
    SDL_Point offset_px; // Of its top left corner, from the pen on the baseline.
    int advance_px;
} Glyph;

typedef struct Glyphs Glyphs;

Glyphs *glyphs_create(SDL_Renderer *renderer, Error *error);
void glyphs_destroy(Glyphs *glyphs);
// The sheet for icons from FIRST_GAME_ICON on, or NULL. It must last while it is in use.
void glyphs_use_game_icons(Glyphs *glyphs, const SDL_Surface *icons);

// Draw the result before asking for another, which may empty the cache.
Glyph glyphs_find_icon(Glyphs *glyphs, Icon icon, int size_px, Colour colour);
Glyph glyphs_find_piece(Glyphs *glyphs, Face face, Piece piece, int size_px, Colour colour);
SDL_Texture *glyphs_texture(const Glyphs *glyphs);
