#include "games/arena/view/actors.h"

#include "games/arena/rules/state.h"

enum { GUN_REACH_PX = 14, WALK_SUBPX = SUBPX_PER_PX / 2, GHOST_ALPHA = 80 };

static void draw_pickups(const Canvas *canvas, const World *world) {
    for (uint16_t i = 0; i < arena_of(world)->pickup_count; i++) {
        if (arena_of(world)->pickups[i].respawn_ticks > 0) continue;
        const LevelObject *marker = &world->level->objects[arena_of(world)->pickups[i].marker];
        const Point at = point_of_cell(marker->area.x_cell, marker->area.y_cell);
        const int frame = sprite_frame(SPRITE_PICKUP, world->tick + 7u * i, 6);
        draw_sprite(canvas, at, (Sprite){SPRITE_PICKUP, (int)pickup_weapon(marker), frame, 0});
    }
}

static void draw_creatures(const Canvas *canvas, const Scene *scene) {
    for (uint16_t i = 0; i < arena_of(scene->world)->creature_count; i++) {
        const Creature *creature = &arena_of(scene->world)->creatures[i];
        if (creature->health == 0) continue;
        const Mood mood = creature->hurt_ticks > 0 ? MOOD_HURT
                          : creature->hunting      ? MOOD_HUNTING
                                                   : MOOD_CALM;
        const int frame =
            sprite_frame(SPRITE_CREATURE, scene->world->tick + 5u * i, creature->hunting ? 3 : 6);
        draw_sprite(canvas, point_of_creature(scene, i),
                    (Sprite){SPRITE_CREATURE, (int)mood, frame,
                             sprite_direction(SPRITE_CREATURE, creature->heading)});
    }
}

static uint16_t heading_of(const Body *body) { return angle_of(body->vx_subpx, body->vy_subpx); }

static void draw_pawn(const Canvas *canvas, const Scene *scene, uint16_t seat, uint16_t aim) {
    const Pawn *pawn = pawn_as_drawn(scene, seat);
    const Point at = point_of_player(scene, seat);
    if (pawn->health == 0 || !canvas_shows(canvas, at, 2 * CELL_PX)) return;
    const uint32_t tick = scene->world->tick;

    if (scene->world->players[seat].away)
        SDL_SetTextureAlphaMod(canvas->sprites, GHOST_ALPHA);
    else if (scene->detail != DETAIL_AGGRESSIVE_LOD)
        draw_sprite(canvas, at, (Sprite){SPRITE_BACKING, tint_of_seat(scene->world, seat), 0, 0});
    if (seat == scene->seat)
        draw_sprite(canvas, at,
                    (Sprite){SPRITE_OWN_RING, 0, sprite_frame(SPRITE_OWN_RING, tick, 4), 0});
    if (scene->detail != DETAIL_AGGRESSIVE_LOD &&
        abs(pawn->body.vx_subpx) + abs(pawn->body.vy_subpx) > WALK_SUBPX)
        draw_sprite(canvas, at,
                    (Sprite){SPRITE_FEET, 0, sprite_frame(SPRITE_FEET, tick, 3),
                             sprite_direction(SPRITE_FEET, heading_of(&pawn->body))});
    draw_sprite(canvas, point_along(at, aim, GUN_REACH_PX),
                (Sprite){SPRITE_GUN, pawn->weapon, 0, sprite_direction(SPRITE_GUN, aim)});
    const int tint = pawn->hurt_ticks % 4 >= 2 ? TINT_WHITE : tint_of_seat(scene->world, seat);
    draw_sprite(canvas, at, (Sprite){SPRITE_HULL, tint, 0, sprite_direction(SPRITE_HULL, aim)});
    if (pawn_is_shielded(pawn) && !scene->world->players[seat].away)
        draw_sprite(canvas, at,
                    (Sprite){SPRITE_SHIELD, 0, sprite_frame(SPRITE_SHIELD, tick, 2), 0});
    SDL_SetTextureAlphaMod(canvas->sprites, 255);
}

// A solid dot needs no blending, and no direction.
static void draw_dot(const Canvas *canvas, Point at) {
    canvas_rect(canvas, (Box){at.x - 2, at.y - 2, 5, 5}, 0xffff9628);
}

typedef struct {
    const Canvas *canvas;
    Detail detail;
} ShotStyle;

static void draw_shot(void *context, const Projectile *shot, Vec place) {
    const ShotStyle *style = context;
    const Point at = point_of_subpx(place.x, place.y);
    if (!canvas_shows(style->canvas, at, CELL_PX)) return;
    if (style->detail == DETAIL_AGGRESSIVE_LOD && shot->weapon != WEAPON_ROCKET) {
        draw_dot(style->canvas, at);
        return;
    }
    const int direction = sprite_direction(SPRITE_PROJECTILE, heading_of(&shot->body));
    draw_sprite(style->canvas, at, (Sprite){SPRITE_PROJECTILE, shot->weapon, 0, direction});
}

void actors_draw(const Canvas *canvas, const Scene *scene) {
    const World *world = scene->world;
    draw_pickups(canvas, world);
    draw_creatures(canvas, scene);
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (seat != scene->seat) draw_pawn(canvas, scene, seat, arena_input(world, seat)->aim);
    if (scene->seat < world->seat_count) draw_pawn(canvas, scene, scene->seat, canvas->own_aim);
    shots_visit_on_canvas(canvas, scene, draw_shot, &(ShotStyle){canvas, scene->detail});
}
