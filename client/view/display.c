#include "client/view/display.h"

#include "client/view/hud/screens.h"
#include "client/view/hud/warp.h"
#include "client/view/split_view.h"
#include "client/view/stats/stat_overlay.h"
#include "client/view/ui/image.h"
#include "client/view/viewport.h"

// The interface's own clock wraps round, so that a float holds it exactly enough.
#define CLOCK_PERIOD_US (10 * MINUTE_US)

struct Display {
    SDL_Renderer *renderer;
    SDL_Texture *sprites;
    Glyphs *glyphs;
    Scenery *scenery;
    Viewport *viewports[VIEWPORTS_MAX]; // The second exists only while the screen is split.
    int64_t clock_us;
};

static SDL_Texture *load_sprites(SDL_Renderer *renderer, Error *error) {
    SDL_Surface *surface =
        image_load("art/sprites.png", ATLAS_WIDTH_PX, atlas_sheet_top_px(SPRITE_KIND_COUNT), error);
    if (!surface) return NULL;
    SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, surface);
    if (!texture) error_format(error, "cannot make a texture: %s", SDL_GetError());
    SDL_FreeSurface(surface);
    return texture;
}

Display *display_create(SDL_Renderer *renderer, Error *error) {
    Display *display = NEW(Display, 1);
    display->renderer = renderer;
    display->scenery = scenery_create(renderer);
    display->sprites = load_sprites(renderer, error);
    if (display->sprites) display->glyphs = glyphs_create(renderer, error);
    if (display->glyphs)
        display->viewports[0] =
            viewport_create(renderer, display->sprites, display->scenery, error);
    if (display->viewports[0]) return display;
    display_destroy(display);
    return NULL;
}

void display_destroy(Display *display) {
    if (!display) return;
    for (size_t i = 0; i < VIEWPORTS_MAX; i++)
        viewport_destroy(display->viewports[i]);
    scenery_destroy(display->scenery);
    glyphs_destroy(display->glyphs);
    if (display->sprites) SDL_DestroyTexture(display->sprites);
    memory_free(display);
}

Scenery *display_scenery(Display *display) { return display->scenery; }

// If there is no memory for a second viewport, the first keeps the whole window.
static bool follow_split(Display *display, const Scene *scene) {
    Viewport **second = &display->viewports[1];
    if (!scene->split) {
        viewport_destroy(*second);
        *second = NULL;
    } else if (!*second) {
        *second =
            viewport_create(display->renderer, display->sprites, display->scenery, &(Error){0});
    }
    return *second != NULL;
}

Sight display_draw(Display *display, const Scene *scene, const Controls *controls) {
    int width_px, height_px;
    SDL_GetRendererOutputSize(display->renderer, &width_px, &height_px);
    Ui ui = ui_for_area(display->renderer, display->glyphs, width_px, height_px);
    ui.solid = scene->detail == DETAIL_AGGRESSIVE_LOD;
    display->clock_us = (display->clock_us + scene->elapsed_us) % CLOCK_PERIOD_US;
    const float clock_seconds = (float)seconds_from_us(display->clock_us);

    Sight sight = {0};
    if (scene->world) {
        sight = follow_split(display, scene)
                    ? split_view_draw(display->viewports, &ui, scene, controls, clock_seconds)
                    : viewport_draw(display->viewports[0], &ui, scene, controls, clock_seconds);
        warp_draw_phase(&ui, scene, clock_seconds);
        sight.next_map = shipped_map_after(scene->world->level->name);
    }
    Overlay *overlay = controls->overlay;
    if (!overlay || !overlay_replaces(overlay, scene->screen))
        screens_draw(&ui, scene, clock_seconds);
    chat_box_draw(&controls->chat, &ui, scene, controls_want_scores(controls));
    if (!controls_are_covered(controls)) warp_draw_notice(&ui, scene->notice);
    stat_overlay_draw(&ui, scene);
    const bool reading = controls->chat.open || controls_want_scores(controls);
    if (overlay) overlay_draw(overlay, &ui, display->sprites, scene, clock_seconds, reading);
    sight.steering &= !controls_are_covered(controls);
    return sight;
}
