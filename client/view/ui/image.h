// PNG files.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "shared/base/error.h"
#include "shared/system/files.h"

// An image that ships with the game, as RGBA32. It must be of the size that the code expects.
SDL_Surface *image_load(Path path, int width_px, int height_px, Error *error);
SDL_Texture *image_load_texture(SDL_Renderer *renderer, Path path, SDL_Point size_px, Error *error);
// `bytes` are RGB or RGBA, row by row.
bool image_save(const uint8_t *bytes, int width_px, int height_px, int channel_count,
                const char *path, Error *error);
// Saves what `renderer` has drawn since it last presented.
bool image_save_frame(SDL_Renderer *renderer, const char *path, Error *error);
