// The system's fonts: the game's own two, and whichever others its letters turn out to need.
#pragma once

#include <SDL_ttf.h>
#include <stdbool.h>

#include "shared/base/error.h"

typedef struct Fonts Fonts;

Fonts *fonts_create(Error *error);
void fonts_destroy(Fonts *fonts);

// The best that has the letter, or else the game's own. It lasts until the next call.
TTF_Font *fonts_find(Fonts *fonts, bool bold, uint32_t code);
