// Draws from the arena's sprite sheet.
#pragma once

#include "client/view/game_view.h"
#include "games/arena/content/atlas.h"
#include "games/arena/rules/state.h"

void draw_sprite(const Canvas *canvas, Point at, Sprite sprite);
SDL_Rect sprite_source(Sprite sprite); // Its place in the sheet.
// The nearest of a sheet's directions to an angle, which is in aim steps.
int sprite_direction(SpriteKind kind, uint16_t angle);
// The frame of a looping animation. It goes by tick, so it races in a fast-forward.
int sprite_frame(SpriteKind kind, uint32_t tick, uint32_t ticks_per_frame);

static inline Point point_of_creature(const Scene *scene, uint16_t index) {
    return point_of_body(scene, &arena_of(scene->world)->creatures[index].body);
}
