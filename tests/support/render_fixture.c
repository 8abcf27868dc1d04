#include "tests/support/render_fixture.h"

RenderFixture *render_fixture_create(int width_px, int height_px) {
    RenderFixture *render = NEW(RenderFixture, 1);
    settings_init(&render->settings);
    render->surface =
        SDL_CreateRGBSurfaceWithFormat(0, width_px, height_px, 32, SDL_PIXELFORMAT_RGB888);
    render->canvas = (Canvas){.renderer = SDL_CreateSoftwareRenderer(render->surface),
                              .area = {0, 0, width_px, height_px}};
    render->scenery = scenery_create(render->canvas.renderer);
    return render;
}

void render_fixture_destroy(RenderFixture *render) {
    scenery_destroy(render->scenery);
    SDL_DestroyRenderer(render->canvas.renderer);
    SDL_FreeSurface(render->surface);
    memory_free(render);
}

void render_fixture_draw(RenderFixture *render, const Level *level, uint32_t tick, int left_px,
                         int top_px) {
    const World world = {.level = level, .tick = tick};
    const Scene scene = {.settings = &render->settings, .world = &world};
    render->canvas.area.x = left_px;
    render->canvas.area.y = top_px;
    for (Depth depth = 0; depth < DEPTH_COUNT; depth++)
        scenery_draw(render->scenery, &render->canvas, &scene, depth);
    SDL_RenderFlush(render->canvas.renderer);
}

uint32_t render_fixture_rgb_at(const RenderFixture *render, int x_px, int y_px) {
    const uint32_t *pixels = render->surface->pixels;
    return pixels[y_px * render->surface->w + x_px] & 0xffffff;
}
