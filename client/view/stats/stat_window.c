#include "client/view/stats/stat_window.h"

#include "client/view/stats/stat_panels.h"

enum {
    WIDTH = 3 * (STAT_PANEL_WIDTH + STAT_PANEL_GAP) + STAT_PANEL_GAP,
    HEIGHT = 2 * (STAT_PANEL_HEIGHT + STAT_PANEL_GAP) + STAT_PANEL_GAP,
};

#define REDRAW_US (100 * MILLISECOND_US)
#define TAG "tickwarp.stats"

// Drawn in software, so that it neither waits for a second vsync nor takes the game's GPU context.
static bool open_window(StatWindow *window, Error *error) {
    window->handle = SDL_CreateWindow("Tickwarp statistics", SDL_WINDOWPOS_UNDEFINED,
                                      SDL_WINDOWPOS_UNDEFINED, WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
    if (window->handle)
        window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_SOFTWARE);
    if (!window->renderer) return FAIL(error, "%s", SDL_GetError());
    SDL_SetWindowData(window->handle, TAG, window);
    SDL_SetWindowMinimumSize(window->handle, WIDTH, HEIGHT);
    window->undrawn_us = REDRAW_US;
    window->glyphs = glyphs_create(window->renderer, error);
    return window->glyphs != NULL;
}

void stat_window_close(StatWindow *window) {
    if (!window->handle) return;
    glyphs_destroy(window->glyphs);
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    SDL_DestroyWindow(window->handle);
    *window = (StatWindow){0};
}

static void draw(const StatWindow *window, const Stats *stats) {
    int width_px, height_px;
    SDL_GetRendererOutputSize(window->renderer, &width_px, &height_px);
    Ui ui = ui_for_area(window->renderer, window->glyphs, width_px, height_px);
    ui = ui_scaled(&ui, MIN((float)width_px / WIDTH, (float)height_px / HEIGHT));
    ui_fill(&ui, ui_whole(&ui), COLOUR_TRACK);
    stat_panels_draw(&ui, stats, STAT_PANELS,
                     (Box){STAT_PANEL_GAP, STAT_PANEL_GAP, WIDTH, HEIGHT - STAT_PANEL_GAP});
    SDL_RenderPresent(window->renderer);
}

static void show(StatWindow *window, Stats *stats, int64_t elapsed_us) {
    Error error;
    if (!window->handle && !open_window(window, &error)) {
        log_warning(stats->log, "Cannot open the statistics window: %s", error.text);
        stats->groups &= ~(unsigned)STAT_WINDOW;
        stat_window_close(window);
    } else if ((window->undrawn_us += elapsed_us) >= REDRAW_US) {
        window->undrawn_us = 0;
        draw(window, stats);
    }
}

void stat_window_follow(StatWindow *window, const Scene *scene) {
    if (scene->stat_groups & STAT_WINDOW)
        RENDER_STEP(scene->stats, "stat window", show(window, scene->stats, scene->elapsed_us));
    else
        stat_window_close(window);
}

static uint32_t window_id_of(const SDL_Event *event) {
    switch (event->type) {
    case SDL_WINDOWEVENT:
        return event->window.windowID;
    case SDL_KEYDOWN:
        return event->key.windowID;
    case SDL_TEXTINPUT:
        return event->text.windowID;
    case SDL_MOUSEMOTION:
        return event->motion.windowID;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return event->button.windowID;
    case SDL_MOUSEWHEEL:
        return event->wheel.windowID;
    default:
        return 0;
    }
}

bool stat_window_take(const SDL_Event *event, PlatformInput *input) {
    const uint32_t id = window_id_of(event);
    if (id == 0) return false;
    SDL_Window *handle = SDL_GetWindowFromID(id);
    if (!handle) return true; // A late event of a window that has been closed.
    const bool ours = SDL_GetWindowData(handle, TAG) != NULL;
    // SDL sends SDL_QUIT only when the last window closes.
    if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_CLOSE)
        *(ours ? &input->stat_window_closed : &input->closed) = true;
    return ours;
}
