#include "client/view/display.h"

#include <math.h>

#include "client/view/hud/catch_up_hud.h"
#include "client/view/hud/screens.h"
#include "client/view/stats/stat_overlay.h"
#include "client/view/ui/image.h"

// The interface's own clock wraps round, so that a float holds it exactly enough.
#define CLOCK_PERIOD_US (10 * MINUTE_US)

enum { DIVIDER = 4, HUD_WIDTH_MIN = 775, HUD_HEIGHT_MIN = 500 }; // In points.

struct Display {
    ViewAssets assets;
    SDL_Surface **icons;                // By index in GAME_VIEWS. NULL for a game that has none.
    Viewport *viewports[VIEWPORTS_MAX]; // The second exists only while the screen is split.
    int64_t clock_us;
};

static bool load_game_art(Display *display, size_t index, Error *error) {
    const GameView *view = GAME_VIEWS[index];
    const char *game = view->game->name;
    if (view->sprites_size_px) {
        display->assets.sprites[index] = image_load_texture(
            display->assets.renderer, path_of_game_content(game, "art/sprites.png"),
            view->sprites_size_px(), error);
        if (!display->assets.sprites[index]) return false;
    }
    if (view->icon_count == 0) return true;
    display->icons[index] = image_load(path_of_game_content(game, "art/icons.png"), ICON_PX,
                                       view->icon_count * ICON_PX, error);
    return display->icons[index] != NULL;
}

static bool load(Display *display, Error *error) {
    ViewAssets *assets = &display->assets;
    for (size_t i = 0; GAME_VIEWS[i]; i++)
        if (!load_game_art(display, i, error)) return false;
    assets->portal =
        image_load_texture(assets->renderer, path_of_content("art/portal.png"),
                           (SDL_Point){PORTAL_FRAMES * PORTAL_SIDE_PX, 2 * PORTAL_SIDE_PX}, error);
    if (assets->portal) assets->glyphs = glyphs_create(assets->renderer, error);
    if (assets->glyphs) display->viewports[0] = viewport_create(assets, error);
    return display->viewports[0] != NULL;
}

Display *display_create(SDL_Renderer *renderer, Error *error) {
    Display *display = NEW(Display, 1);
    display->assets = (ViewAssets){.renderer = renderer,
                                   .scenery = scenery_create(renderer),
                                   .sprites = NEW(SDL_Texture *, game_view_count())};
    display->icons = NEW(SDL_Surface *, game_view_count());
    if (load(display, error)) return display;
    display_destroy(display);
    return NULL;
}

void display_destroy(Display *display) {
    if (!display) return;
    const ViewAssets *assets = &display->assets;
    for (size_t i = 0; i < VIEWPORTS_MAX; i++)
        viewport_destroy(display->viewports[i]);
    scenery_destroy(assets->scenery);
    glyphs_destroy(assets->glyphs);
    if (assets->portal) SDL_DestroyTexture(assets->portal);
    for (size_t i = 0; GAME_VIEWS[i]; i++) {
        if (assets->sprites[i]) SDL_DestroyTexture(assets->sprites[i]);
        SDL_FreeSurface(display->icons[i]);
    }
    memory_free(assets->sprites);
    memory_free(display->icons);
    memory_free(display);
}

Scenery *display_scenery(Display *display) { return display->assets.scenery; }

// Two viewports lie side by side, or in a tall window, one over the other.
static SDL_Rect area_px(const Ui *ui, uint8_t viewport) {
    const int width = (int)lroundf(ui->width * ui->px_per_point),
              height = (int)lroundf(ui->height * ui->px_per_point),
              gap = (int)lroundf(DIVIDER * ui->px_per_point);
    SDL_Rect area = {0, 0, width, height};
    if (width >= height)
        area.w = MAX((width - gap) / 2, 1);
    else
        area.h = MAX((height - gap) / 2, 1);
    area.x = viewport * (width - area.w);
    area.y = viewport * (height - area.h);
    return area;
}

// The HUD keeps its size, unless it would not fit.
static Ui ui_within(const Ui *whole, SDL_Rect area) {
    Ui ui = *whole;
    ui.px_per_point = MIN(whole->px_per_point,
                          MIN((float)area.w / HUD_WIDTH_MIN, (float)area.h / HUD_HEIGHT_MIN));
    ui.width = (float)area.w / ui.px_per_point;
    ui.height = (float)area.h / ui.px_per_point;
    return ui;
}

static void draw_divider(const Ui *ui) {
    const SDL_Rect first = area_px(ui, 0), second = area_px(ui, 1);
    const SDL_Rect divider = second.x > 0 ? (SDL_Rect){first.w, 0, second.x - first.w, first.h}
                                          : (SDL_Rect){0, first.h, first.w, second.y - first.h};
    SDL_SetRenderDrawColor(ui->renderer, 0, 0, 0, 255);
    SDL_RenderFillRect(ui->renderer, &divider);
}

// The first viewport is at the window's origin, so its LastFrame holds for the mouse as it is.
static LastFrame draw_split(Viewport *const viewports[VIEWPORTS_MAX], const Ui *ui,
                            const Scene *scene, const Controls *controls, float clock_seconds) {
    LastFrame last_frames[VIEWPORTS_MAX];
    for (uint8_t i = 0; i < (uint8_t)VIEWPORTS_MAX; i++) {
        Scene own = *scene;
        own.viewport = i;
        if (i > 0) own.seat = scene->second_seat;
        const SDL_Rect area = area_px(ui, i);
        const Ui part = ui_within(ui, area);
        SDL_RenderSetViewport(ui->renderer, &area);
        last_frames[i] = viewport_draw(viewports[i], &part, &own, controls, clock_seconds);
    }
    SDL_RenderSetViewport(ui->renderer, NULL);
    draw_divider(ui);
    const SDL_Rect second = area_px(ui, 1);
    last_frames[0].followed_px[1] = (Point){last_frames[1].followed_px[0].x + (float)second.x,
                                            last_frames[1].followed_px[0].y + (float)second.y};
    last_frames[0].split = true;
    last_frames[0].listeners[1] = last_frames[1].listeners[0];
    last_frames[0].memories[1] = last_frames[1].memories[0];
    return last_frames[0];
}

// If there is no memory for a second viewport, the first keeps the whole window.
static bool follow_split(Display *display, const Scene *scene) {
    Viewport **second = &display->viewports[1];
    if (!scene->split) {
        viewport_destroy(*second);
        *second = NULL;
    } else if (!*second) {
        *second = viewport_create(&display->assets, &(Error){0});
    }
    return *second != NULL;
}

static float advance_clock(Display *display, const Scene *scene) {
    display->clock_us = (display->clock_us + scene->elapsed_us) % CLOCK_PERIOD_US;
    return (float)seconds_from_us(display->clock_us);
}

SDL_Rect display_draw_world(Display *display, const Scene *scene, const Framing *framing) {
    const Ui whole = ui_for_area(display->assets.renderer, display->assets.glyphs,
                                 framing->size_px.x, framing->size_px.y);
    const Ui ui = ui_scaled(&whole, framing->px_per_point);
    glyphs_use_game_icons(ui.glyphs, display->icons[game_view_index(scene->world->game)]);
    const SDL_Rect area = viewport_draw_world(display->viewports[0], &ui, scene, framing);
    screens_draw(&ui, scene, advance_clock(display, scene));
    return area;
}

LastFrame display_draw(Display *display, const Scene *scene, const Controls *controls) {
    int width_px, height_px;
    SDL_GetRendererOutputSize(display->assets.renderer, &width_px, &height_px);
    Ui ui = ui_for_area(display->assets.renderer, display->assets.glyphs, width_px, height_px);
    ui.solid = scene->detail == DETAIL_AGGRESSIVE_LOD;
    const float clock_seconds = advance_clock(display, scene);

    LastFrame last_frame = {0};
    if (scene->world) {
        glyphs_use_game_icons(ui.glyphs, display->icons[game_view_index(scene->world->game)]);
        last_frame =
            follow_split(display, scene)
                ? draw_split(display->viewports, &ui, scene, controls, clock_seconds)
                : viewport_draw(display->viewports[0], &ui, scene, controls, clock_seconds);
        ui.player_count = last_frame.split ? VIEWPORTS_MAX : 1;
        for (uint8_t i = 0; i < ui.player_count; i++)
            ui.players_px[i] =
                (SDL_FPoint){last_frame.followed_px[i].x, last_frame.followed_px[i].y};
        catch_up_hud_draw_phase(&ui, scene, clock_seconds);
    }
    Overlay *overlay = controls->overlay;
    if (!overlay || !overlay_replaces(overlay, scene->screen))
        screens_draw(&ui, scene, clock_seconds);
    chat_box_draw(&controls->chat, &ui, scene, controls->scores_held);
    if (!controls_are_covered(controls)) catch_up_hud_draw_notice(&ui, scene->notice);
    stat_overlay_draw(&ui, scene);
    const bool reading = controls->chat.open || controls->scores_held;
    if (overlay) overlay_draw(overlay, &ui, display->assets.sprites, scene, clock_seconds, reading);
    last_frame.steering &= !controls_are_covered(controls);
    return last_frame;
}
