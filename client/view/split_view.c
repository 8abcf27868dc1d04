#include "client/view/split_view.h"

#include <math.h>

enum { DIVIDER = 4, HUD_WIDTH_MIN = 775, HUD_HEIGHT_MIN = 500 }; // In points.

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

LastFrame split_view_draw(Viewport *const viewports[VIEWPORTS_MAX], const Ui *ui,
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
