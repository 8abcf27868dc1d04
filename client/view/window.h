// The operating system's window, and the renderer that draws in it.
#pragma once

#include <SDL.h>

#include "shared/settings/settings.h"
#include "shared/stats/stats.h"

typedef struct {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    bool vsync, full_screen, locked;
} Window;

// Starts SDL's video too. Close the window even if this fails.
bool window_open(Window *window, const Settings *settings, Error *error);
void window_close(Window *window);

// Also follows the settings, and tells `stats`, which may be NULL, how long it was blocked.
void window_present(Window *window, const Settings *settings, Stats *stats);
void window_lock_pointer(Window *window, bool locked);
// On a high-DPI screen, the mouse's events come in larger units than the pixels that are drawn.
void window_scale_pointer(SDL_Event *event);
// The frame limiter's default cap. With vsync it is twice the refresh rate, so it matters only if
// presenting never blocks.
uint32_t window_frame_cap(const Window *window);
