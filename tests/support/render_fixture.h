// A level's scenery alone on the software renderer, with no window and no game.
#pragma once

#include "client/view/scenery/scenery.h"

typedef struct {
    SDL_Surface *surface;
    Scenery *scenery;
    Canvas canvas;
    Settings settings;
} RenderFixture;

RenderFixture *render_fixture_create(int width_px, int height_px);
void render_fixture_destroy(RenderFixture *render);

// Both depths, with that point of the world at the top left.
void render_fixture_draw(RenderFixture *render, const Level *level, uint32_t tick, int left_px,
                         int top_px);
uint32_t render_fixture_rgb_at(const RenderFixture *render, int x_px, int y_px);
