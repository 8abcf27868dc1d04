#include "tests/support/easel.h"

Easel *easel_create(int width_px, int height_px) {
    Easel *easel = NEW(Easel, 1);
    settings_init(&easel->settings);
    easel->surface =
        SDL_CreateRGBSurfaceWithFormat(0, width_px, height_px, 32, SDL_PIXELFORMAT_RGB888);
    easel->stage = (Stage){.renderer = SDL_CreateSoftwareRenderer(easel->surface),
                           .area = {0, 0, width_px, height_px}};
    easel->scenery = scenery_create(easel->stage.renderer);
    return easel;
}

void easel_destroy(Easel *easel) {
    scenery_destroy(easel->scenery);
    SDL_DestroyRenderer(easel->stage.renderer);
    SDL_FreeSurface(easel->surface);
    memory_free(easel);
}

void easel_draw(Easel *easel, const Level *level, uint32_t tick, int left_px, int top_px) {
    const World world = {.level = level, .tick = tick};
    const Scene scene = {.settings = &easel->settings, .world = &world};
    easel->stage.area.x = left_px;
    easel->stage.area.y = top_px;
    for (Depth depth = 0; depth < DEPTH_COUNT; depth++)
        scenery_draw(easel->scenery, &easel->stage, &scene, depth);
    SDL_RenderFlush(easel->stage.renderer);
}

uint32_t easel_rgb_at(const Easel *easel, int x_px, int y_px) {
    const uint32_t *pixels = easel->surface->pixels;
    return pixels[y_px * easel->surface->w + x_px] & 0xffffff;
}
