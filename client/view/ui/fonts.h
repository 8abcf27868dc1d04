// The system's fonts: a regular and a bold one, and fallbacks for the letters that those lack.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "client/view/ui/segments.h"
#include "shared/base/error.h"

typedef struct Fonts Fonts;

Fonts *fonts_create(Error *error);
void fonts_destroy(Fonts *fonts);

typedef struct {
    SDL_Surface *surface; // White, in ARGB8888, for the caller to free. NULL if nothing shows.
    SDL_Point offset_px;  // Of its top left corner, from the pen on the baseline.
    int advance_px;
} RenderedPiece;

// In the best font that has the piece's first letter, or else the default font.
RenderedPiece fonts_render(Fonts *fonts, bool bold, Piece piece, int size_px);
