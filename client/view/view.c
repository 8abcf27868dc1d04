#include "client/view/view.h"

#include "client/view/display.h"
#include "client/view/input/pads.h"
#include "client/view/sdl_memory.h"
#include "client/view/sound/audio.h"
#include "client/view/stats/stat_window.h"
#include "client/view/ui/image.h"
#include "client/view/window.h"

enum { HEADLESS_FRAMES_PER_SECOND = 60 };

typedef struct {
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    Display *display;
} Offscreen;

typedef struct {
    Platform platform; // First, so that a pointer to it is a pointer to the view.
    const Settings *settings;
    Controls controls;
    Offscreen offscreen; // Where a headless view draws, if animation usage is traced.
    // The rest is for a view with a window.
    Window window;
    Overlay overlay;
    StatWindow stat_window;
    Display *display;
    Audio *audio;
    LastFrame last_frame;
} View;

static void poll_window(Platform *platform, bool stale, PlatformInput *input) {
    View *view = (View *)platform;
    const int64_t now_us = (int64_t)SDL_GetTicks64() * MILLISECOND_US;
    controls_poll(&view->controls, view->settings, &view->last_frame, stale, now_us, input);
}

static void draw_window(Platform *platform, const Scene *scene) {
    View *view = (View *)platform;
    view->last_frame = display_draw(view->display, scene, &view->controls);
    SDL_ShowCursor(view->last_frame.steering && view->controls.pointed ? SDL_DISABLE : SDL_ENABLE);
    window_lock_pointer(&view->window, view->settings->window.mouse_lock &&
                                           view->last_frame.steering && !view->controls.unfocused);
    window_present(&view->window, view->settings, scene->stats);
    if (scene->stats) {
        scene->stats->streaming = scenery_use(display_scenery(view->display));
        stat_window_follow(&view->stat_window, scene);
    }
    platform->frames_per_second = window_frame_cap(&view->window); // It may be on another monitor.
}

static void sound_window(Platform *platform, const Scene *scene) {
    const View *view = (const View *)platform;
    audio_play(view->audio, scene, view->last_frame.listeners);
}

static bool stream_window(Platform *platform, const Level *level, const Level *next, Clock *clock,
                          int64_t until_us) {
    const View *view = (const View *)platform;
    return scenery_stream(display_scenery(view->display), level, next, clock, until_us);
}

static LastFrame draw_in_full(Display *display, const Scene *scene, const Controls *controls) {
    scenery_set_blocking(display_scenery(display), true);
    const LastFrame last_frame = display_draw(display, scene, controls);
    scenery_set_blocking(display_scenery(display), false);
    return last_frame;
}

static bool screenshot_window(Platform *platform, const Scene *scene, const char *path,
                              Error *error) {
    View *view = (View *)platform;
    // The elapsed time will come again with the next frame drawn, and must not pass twice.
    Scene still = *scene;
    still.elapsed_us = 0;
    view->last_frame = draw_in_full(view->display, &still, &view->controls);
    return image_save_frame(view->window.renderer, path, error);
}

static void poll_headless(Platform *platform, bool stale, PlatformInput *input) {
    (void)platform;
    (void)stale;
    *input = (PlatformInput){.focused = true};
}

static bool open_offscreen(Offscreen *offscreen, const Settings *settings, Error *error) {
    offscreen->surface = SDL_CreateRGBSurfaceWithFormat(
        0, settings->window.width_px, settings->window.height_px, 32, SDL_PIXELFORMAT_RGB888);
    if (offscreen->surface) offscreen->renderer = SDL_CreateSoftwareRenderer(offscreen->surface);
    if (!offscreen->renderer) return FAIL(error, "cannot draw off screen: %s", SDL_GetError());
    offscreen->display = display_create(offscreen->renderer, error);
    return offscreen->display != NULL;
}

static void close_offscreen(const Offscreen *offscreen) {
    display_destroy(offscreen->display);
    if (offscreen->renderer) SDL_DestroyRenderer(offscreen->renderer);
    SDL_FreeSurface(offscreen->surface);
}

static void draw_headless(Platform *platform, const Scene *scene) {
    const View *view = (const View *)platform;
    if (!view->offscreen.display) return;
    display_draw(view->offscreen.display, scene, &view->controls);
    SDL_RenderFlush(view->offscreen.renderer);
}

// The renderer is made just for this picture, so a headless client that takes none pays nothing.
static bool screenshot_headless(Platform *platform, const Scene *scene, const char *path,
                                Error *error) {
    const View *view = (const View *)platform;
    Offscreen offscreen = {0};
    const bool opened = open_offscreen(&offscreen, view->settings, error);
    if (opened) draw_in_full(offscreen.display, scene, &view->controls);
    const bool saved = opened && image_save_frame(offscreen.renderer, path, error);
    close_offscreen(&offscreen);
    return saved;
}

Platform *view_create(const Settings *settings, Error *error) {
    if (!game_views_check(error)) return NULL;
    sdl_memory_install_hooks();
    View *view = NEW(View, 1);
    view->settings = settings;
    if (settings->client.headless) {
        view->platform = (Platform){.poll = poll_headless,
                                    .draw = draw_headless,
                                    .screenshot = screenshot_headless,
                                    .frames_per_second = HEADLESS_FRAMES_PER_SECOND};
        if (!settings->client.trace_anim_usage || open_offscreen(&view->offscreen, settings, error))
            return &view->platform;
        view_destroy(&view->platform);
        return NULL;
    }
    view->overlay = overlay_create(settings);
    view->controls.overlay = &view->overlay;
    if (window_open(&view->window, settings, error))
        view->display = display_create(view->window.renderer, error);
    if (!view->display) {
        view_destroy(&view->platform);
        return NULL;
    }
    pads_start();
    view->audio = audio_create();
    view->platform = (Platform){.poll = poll_window,
                                .draw = draw_window,
                                .screenshot = screenshot_window,
                                .stream = stream_window,
                                .sound = sound_window,
                                .redraws_stalls = true,
                                .frames_per_second = window_frame_cap(&view->window)};
    return &view->platform;
}

void view_destroy(Platform *platform) {
    View *view = (View *)platform;
    if (!view) return;
    audio_destroy(view->audio);
    close_offscreen(&view->offscreen);
    stat_window_close(&view->stat_window);
    display_destroy(view->display);
    if (!view->settings->client.headless) window_close(&view->window);
    memory_free(view);
}

Window *view_window(Platform *platform) { return &((View *)platform)->window; }
