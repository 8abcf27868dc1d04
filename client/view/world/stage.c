#include "client/view/world/stage.h"

#include <assert.h>
#include <math.h>

#include "games/arena/rules/state.h"

#define RADIANS_PER_STEP (2 * (float)M_PI / AIM_STEPS)

static const char *const SPRITE_NAMES[] = {[SPRITE_HULL] = "hull",
                                           [SPRITE_FEET] = "feet",
                                           [SPRITE_GUN] = "gun",
                                           [SPRITE_MUZZLE_FLASH] = "muzzle flash",
                                           [SPRITE_PROJECTILE] = "projectile",
                                           [SPRITE_CREATURE] = "creature",
                                           [SPRITE_PICKUP] = "pickup",
                                           [SPRITE_SHIELD] = "shield",
                                           [SPRITE_OWN_RING] = "own ring",
                                           [SPRITE_SPARK] = "spark",
                                           [SPRITE_AFTERIMAGE] = "afterimage",
                                           [SPRITE_SMOKE] = "smoke",
                                           [SPRITE_RIPPLE] = "ripple",
                                           [SPRITE_BLAST] = "blast",
                                           [SPRITE_PORTAL] = "portal",
                                           [SPRITE_BALL] = "ball",
                                           [SPRITE_CHAIN_LINK] = "chain link",
                                           [SPRITE_ANCHOR] = "anchor",
                                           [SPRITE_DOOR] = "door"};

static_assert(COUNT_OF(SPRITE_NAMES) == SPRITE_KIND_COUNT &&
                  COUNT_OF(SPRITE_NAMES) <= ANIMATIONS_MAX,
              "every sheet needs a name and a place in the animation usage");

bool stage_shows(const Stage *stage, Point at, int reach_px) {
    const SDL_Rect *area = &stage->area;
    return at.x > (float)(area->x - reach_px) && at.x < (float)(area->x + area->w + reach_px) &&
           at.y > (float)(area->y - reach_px) && at.y < (float)(area->y + area->h + reach_px);
}

static SDL_Point pixel_on_stage(const Stage *stage, Point at) {
    return (SDL_Point){(int)lroundf(at.x) - stage->area.x, (int)lroundf(at.y) - stage->area.y};
}

void stage_sprite(const Stage *stage, Point at, Sprite sprite) {
    const int side = SHEETS[sprite.kind].side_px;
    if (!stage_shows(stage, at, side / 2)) return;
    if (stage->anim_usage)
        anim_usage_note(stage->anim_usage, sprite.kind, SPRITE_NAMES[sprite.kind]);
    const AtlasPlace place = atlas_place(sprite);
    const SDL_Point centre = pixel_on_stage(stage, at);
    SDL_RenderCopy(stage->renderer, stage->sprites, &(SDL_Rect){place.x_px, place.y_px, side, side},
                   &(SDL_Rect){centre.x - side / 2, centre.y - side / 2, side, side});
}

Point stage_project(const Stage *stage, Point at, float width, float height) {
    const SDL_Point pixel = pixel_on_stage(stage, at);
    return (Point){(float)pixel.x * width / (float)stage->area.w,
                   (float)pixel.y * height / (float)stage->area.h};
}

int sprite_direction(SpriteKind kind, uint16_t angle) {
    return (angle * SHEETS[kind].directions + AIM_STEPS / 2) / AIM_STEPS;
}

int sprite_frame(SpriteKind kind, uint32_t tick, uint32_t ticks_per_frame) {
    return (int)(tick / ticks_per_frame % (uint32_t)SHEETS[kind].frames);
}

uint16_t angle_of(float x, float y) {
    return (uint16_t)((lroundf(atan2f(y, x) / RADIANS_PER_STEP) + AIM_STEPS) % AIM_STEPS);
}

Point point_along(Point from, uint16_t angle, float distance_px) {
    const float radians = (float)angle * RADIANS_PER_STEP;
    return (Point){from.x + cosf(radians) * distance_px, from.y + sinf(radians) * distance_px};
}

Point point_of_subpx(int32_t x_subpx, int32_t y_subpx) {
    return (Point){(float)x_subpx / SUBPX_PER_PX, (float)y_subpx / SUBPX_PER_PX};
}

Point point_of_cell(uint16_t x_cell, uint16_t y_cell) {
    return (Point){((float)x_cell + 0.5f) * CELL_PX, ((float)y_cell + 0.5f) * CELL_PX};
}

Point point_of_body(const Scene *scene, const Body *body) {
    const Point at = point_of_subpx(body->x_subpx, body->y_subpx);
    const Point step = point_of_subpx(body->vx_subpx, body->vy_subpx);
    const Offset offset =
        scene->smoothing ? smoothing_offset(scene->smoothing, scene->world, body) : (Offset){0};
    return (Point){at.x - (1 - scene->blend) * step.x + offset.x_px,
                   at.y - (1 - scene->blend) * step.y + offset.y_px};
}

Point point_of_pawn(const Scene *scene, uint16_t seat) {
    return point_of_body(scene, &arena_of(scene->world)->pawns[seat].body);
}

Point point_of_creature(const Scene *scene, uint16_t index) {
    return point_of_body(scene, &arena_of(scene->world)->creatures[index].body);
}
