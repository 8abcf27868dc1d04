#include "client/view/window.h"

#include <SDL_opengl.h>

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

    // Without this hint the software renderer would present through OpenGL, which may be emulated.
    if (unseen || is_driver("x11")) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_StopTextInput(); // An input method would take the movement keys.
    return true;
}

static int position_of(int32_t px) { return px == -1 ? (int)SDL_WINDOWPOS_UNDEFINED : px; }

static Path title_of(const Settings *settings) {
    return path_format("Tickwarp - %s", settings->client.name);
}

// The window starts hidden, since window_open() may replace it with another.
static bool create(Window *window, const Settings *settings, uint32_t renderer_flags) {
    window->handle = SDL_CreateWindow(
        title_of(settings).text, position_of(settings->window.x_px),
        position_of(settings->window.y_px), settings->window.width_px, settings->window.height_px,
        SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (window->vsync) renderer_flags |= SDL_RENDERER_PRESENTVSYNC;
    window->renderer =
        window->handle ? SDL_CreateRenderer(window->handle, -1, renderer_flags) : NULL;
    return window->renderer != NULL;
}

static void destroy(Window *window) {
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    if (window->handle) SDL_DestroyWindow(window->handle);
}

// With no GPU, as in a virtual machine, Mesa emulates one and calls that accelerated. It takes over
// ten times the CPU that SDL's own software renderer does.
static bool gpu_is_emulated(void) {
    if (!SDL_GL_GetCurrentContext()) return false;
    const union {
        void *address;
        const GLubyte *(APIENTRY *call)(GLenum name);
    } get_string = {SDL_GL_GetProcAddress("glGetString")};
    const char *name = get_string.call ? (const char *)get_string.call(GL_RENDERER) : NULL;
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

bool window_open(Window *window, const Settings *settings, Error *error) {
    *window = (Window){.vsync = settings->client.max_fps == 0};
    if (!start_video(error)) return false;
    bool made = create(window, settings, SDL_RENDERER_TARGETTEXTURE);
    if (made && !SDL_GetHint(SDL_HINT_RENDER_DRIVER) && gpu_is_emulated()) {
        destroy(window);
        made = create(window, settings, SDL_RENDERER_SOFTWARE);
    }
    if (!made) return FAIL(error, "cannot open a window: %s", SDL_GetError());
    SDL_SetWindowMinimumSize(window->handle, MIN(settings->window.width_px, WIDTH_MIN_PX),
                             MIN(settings->window.height_px, HEIGHT_MIN_PX));
    SDL_ShowWindow(window->handle);
    return true;
}

void window_close(Window *window) {
    destroy(window);
    SDL_Quit();
}

static uint32_t refresh_hz(const Window *window) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode);
    return mode.refresh_rate > 0 ? (uint32_t)mode.refresh_rate : USUAL_REFRESH_HZ;
}

// The software renderer accepts vsync when it is made, but never waits for it.
static bool can_wait_for_vsync(const Window *window) {
    SDL_RendererInfo renderer = {0};
    SDL_GetRendererInfo(window->renderer, &renderer);
    return !(renderer.flags & SDL_RENDERER_SOFTWARE);
}

static void present_timed(const Window *window, Stats *stats) {
    const bool waits = window->vsync && can_wait_for_vsync(window);
    const int64_t refresh_us = waits ? SECOND_US / refresh_hz(window) : 0;
    SDL_RenderFlush(window->renderer); // Keeps the batched drawing out of the GPU's time.
    const int64_t began_us = stats_now_us(stats);
    SDL_RenderPresent(window->renderer);
    stats_note_present(stats, began_us, refresh_us);
}

void window_present(Window *window, const Settings *settings, Stats *stats) {
    const bool vsync = settings->client.max_fps == 0;
    // The software renderer is never switched to vsync, since it would then sleep in each present,
    // on top of the frame limiter.
    if (vsync != window->vsync && can_wait_for_vsync(window))
        SDL_RenderSetVSync(window->renderer, vsync);
    window->vsync = vsync;
    if (stats)
        present_timed(window, stats);
    else
        SDL_RenderPresent(window->renderer);

    // Full screen keeps the desktop's mode, which switches quickly and does not minimise on
    // Alt-Tab.
    const bool full = settings->window.full_screen;
    if (full != window->full_screen)
        SDL_SetWindowFullscreen(window->handle, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->full_screen = full;
    if (strcmp(SDL_GetWindowTitle(window->handle), title_of(settings).text) != 0)
        SDL_SetWindowTitle(window->handle, title_of(settings).text);
}

void window_lock_pointer(Window *window, bool locked) {
    if (locked != window->locked) SDL_SetWindowMouseGrab(window->handle, locked);
    window->locked = locked;
}

static void scale_point(uint32_t window_id, int32_t *x, int32_t *y) {
    SDL_Window *handle = SDL_GetWindowFromID(window_id);
    SDL_Renderer *renderer = handle ? SDL_GetRenderer(handle) : NULL;
    int width, height, width_px, height_px;
    if (!renderer || SDL_GetRendererOutputSize(renderer, &width_px, &height_px) != 0) return;
    SDL_GetWindowSize(handle, &width, &height);
    *x = *x * width_px / MAX(width, 1);
    *y = *y * height_px / MAX(height, 1);
}

void window_scale_pointer(SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION)
        scale_point(event->motion.windowID, &event->motion.x, &event->motion.y);
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP)
        scale_point(event->button.windowID, &event->button.x, &event->button.y);
}

uint32_t window_frame_cap(const Window *window) {
    return (can_wait_for_vsync(window) ? 2 : 1) * refresh_hz(window);
}
