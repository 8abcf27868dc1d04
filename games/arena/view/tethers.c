#include "games/arena/view/tethers.h"

#include <math.h>

#include "games/arena/rules/state.h"
#include "games/arena/rules/tuning.h"

enum { LINK_PX = 7, ROLL_PX = 5 };

// The rules know only a chain's length. What is slack is drawn as a wave of about that length.
static void draw_chain(const Canvas *canvas, Point from, Point to, float length_px) {
    const Point span = {to.x - from.x, to.y - from.y};
    const float distance_px = hypotf(span.x, span.y);
    const float sway_px = sqrtf(MAX(length_px * length_px - distance_px * distance_px, 0)) / 4.5f;
    const uint16_t sideways = (uint16_t)((angle_of(span.x, span.y) + AIM_STEPS / 4) % AIM_STEPS);
    const int count = (int)(length_px / LINK_PX);
    Point last = from;
    for (int i = 1; i <= count; i++) {
        const float share = (float)i / (float)count;
        const Point next = point_along((Point){from.x + span.x * share, from.y + span.y * share},
                                       sideways, sway_px * sinf(2 * (float)M_PI * share));
        const int direction =
            sprite_direction(SPRITE_CHAIN_LINK, angle_of(next.x - last.x, next.y - last.y));
        draw_sprite(canvas, (Point){(last.x + next.x) / 2, (last.y + next.y) / 2},
                    (Sprite){SPRITE_CHAIN_LINK, i % 2, 0, direction});
        last = next;
    }
}

static void draw_tether(const Canvas *canvas, const Scene *scene, uint8_t ball) {
    const Weight *ends = arena_of(scene->world)->weights, *holder = &ends[ends[ball].holder];
    const LevelObject *objects = scene->world->level->objects;
    const Area home = objects[ends[ball].object].area, held_at = objects[holder->object].area;
    const float length_px = CELL_PX * hypotf((float)(home.x_cell - held_at.x_cell),
                                             (float)(home.y_cell - held_at.y_cell));
    const Point from = point_of_body(scene, &holder->body);
    if (!canvas_shows(canvas, from, (int)length_px + CELL_PX)) return;
    if (!weight_is_ball(holder)) draw_sprite(canvas, from, (Sprite){.kind = SPRITE_ANCHOR});
    draw_chain(canvas, from, point_of_body(scene, &ends[ball].body), length_px);
}

// A ball turns with the ground that it covers, and glows while it is fast enough to throw someone.
static void draw_ball(const Canvas *canvas, const Scene *scene, const Body *body) {
    const Point at = point_of_body(scene, body);
    const bool fast = hypotf(body->vx_subpx, body->vy_subpx) >= BALL_STRIKE_SPEED;
    draw_sprite(canvas, at, (Sprite){SPRITE_BALL, fast, 0, abs((int)(at.x + at.y)) / ROLL_PX});
}

void tethers_draw(const Canvas *canvas, const Scene *scene) {
    const Arena *arena = arena_of(scene->world);
    for (uint8_t i = 0; i < arena->weight_count; i++)
        if (weight_is_ball(&arena->weights[i])) draw_tether(canvas, scene, i);
    for (uint8_t i = 0; i < arena->weight_count; i++)
        if (weight_is_ball(&arena->weights[i])) draw_ball(canvas, scene, &arena->weights[i].body);
}
