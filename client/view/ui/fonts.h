// The system's fonts: a regular and a bold one, and fallbacks for the letters that those lack.
#pragma once

#include <SDL_ttf.h>
#include <stdbool.h>

#include "shared/base/error.h"

typedef struct Fonts Fonts;

Fonts *fonts_create(Error *error);
void fonts_destroy(Fonts *fonts);

// The best font that has the letter, or else the default font. It is valid until the next call.
TTF_Font *fonts_find(Fonts *fonts, bool bold, uint32_t code);
