// A level's scenery alone on the software renderer, with no window and no game.
#pragma once

#include "client/view/scenery/scenery.h"

typedef struct {
    SDL_Surface *surface;
    Scenery *scenery;
    Stage stage;
    Settings settings;
} Easel;

Easel *easel_create(int width_px, int height_px);
void easel_destroy(Easel *easel);

// Both depths, with that point of the world at the top left.
void easel_draw(Easel *easel, const Level *level, uint32_t tick, int left_px, int top_px);
uint32_t easel_rgb_at(const Easel *easel, int x_px, int y_px);
