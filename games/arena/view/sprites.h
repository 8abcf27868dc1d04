// Draws from the arena's sprite sheet.
#pragma once

#include "client/view/game_view.h"
#include "games/arena/content/atlas.h"
#include "games/arena/view/shots.h"

void draw_sprite(const Canvas *canvas, Point at, Sprite sprite);
SDL_Rect sprite_source(Sprite sprite); // Its place in the sheet.
// The nearest of a sheet's directions to an angle, which is in aim steps.
int sprite_direction(SpriteKind kind, uint16_t angle);
// The frame of a looping animation. It goes by tick, so it races in a fast-forward.
int sprite_frame(SpriteKind kind, uint32_t tick, uint32_t ticks_per_frame);

static inline void shots_visit_on_canvas(const Canvas *canvas, const Scene *scene,
                                         ShotVisitor *visit, void *context) {
    const SDL_Rect area = canvas->area;
    const Vec half = {PX(area.w) / 2, PX(area.h) / 2};
    shots_visit(scene, vec_add((Vec){PX(area.x), PX(area.y)}, half),
                vec_length(half) + 2 * CELL_SUBPX, visit, context);
}

static inline const Pawn *pawn_as_drawn(const Scene *scene, uint16_t seat) {
    return &arena_of(scene_player_world(scene, seat))->pawns[seat];
}

static inline Point point_of_creature(const Scene *scene, uint16_t index) {
    return point_of_body(scene, &arena_of(scene->world)->creatures[index].body);
}
