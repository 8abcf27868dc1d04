#include "client/view/window.h"

#include <stdio.h>

enum { WIDTH_MIN_PX = 620, HEIGHT_MIN_PX = 400, USUAL_REFRESH_HZ = 60 };

static bool is_driver(const char *name) { return strcmp(SDL_GetCurrentVideoDriver(), name) == 0; }

static bool start_video(Error *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1"); // Naming a render driver would turn it off.
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return FAIL(error, "cannot open a window: %s; --headless plays without one",
                    SDL_GetError());

    // With no display, SDL falls back without a word to a driver that shows nothing.
    const bool unseen = is_driver("offscreen") || is_driver("dummy") || is_driver("evdev");
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    if (unseen && !(asked && *asked))
        return FAIL(error,
                    "cannot open a window: there is no display; --headless plays without one");

    // Or the software renderer would present through OpenGL, which may be software too.
    if (unseen || is_driver("x11")) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_StopTextInput(); // An input method would take the movement keys.
    return true;
}

static int position_of(int32_t px) { return px == -1 ? (int)SDL_WINDOWPOS_UNDEFINED : px; }

bool window_open(Window *window, const Settings *settings, Error *error) {
    *window = (Window){.vsync = settings->client.max_fps == 0};
    if (!start_video(error)) return false;

    char title[sizeof "Tickwarp - " + NAME_SIZE];
    snprintf(title, sizeof title, "Tickwarp - %s", settings->client.name);
    const int width_px = settings->window.width_px, height_px = settings->window.height_px;
    // Hidden for now, since making a renderer may make the window again.
    window->handle = SDL_CreateWindow(title, position_of(settings->window.x_px),
                                      position_of(settings->window.y_px), width_px, height_px,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIDDEN);
    if (!window->handle) return FAIL(error, "cannot open a window: %s", SDL_GetError());
    window->renderer = SDL_CreateRenderer(window->handle, -1,
                                          SDL_RENDERER_TARGETTEXTURE |
                                              (window->vsync ? SDL_RENDERER_PRESENTVSYNC : 0));
    if (!window->renderer) return FAIL(error, "cannot draw in a window: %s", SDL_GetError());
    SDL_SetWindowMinimumSize(window->handle, MIN(width_px, WIDTH_MIN_PX),
                             MIN(height_px, HEIGHT_MIN_PX));
    SDL_ShowWindow(window->handle);
    return true;
}

void window_close(Window *window) {
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

void window_present(Window *window, const Settings *settings) {
    const bool vsync = settings->client.max_fps == 0;
    if (vsync != window->vsync) SDL_RenderSetVSync(window->renderer, vsync);
    window->vsync = vsync;
    SDL_RenderPresent(window->renderer);
}

uint32_t window_frame_cap(const Window *window) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode);
    return 2 * (uint32_t)(mode.refresh_rate > 0 ? mode.refresh_rate : USUAL_REFRESH_HZ);
}
