#include "games/arena/view/sprites.h"

static const char *const SPRITE_NAMES[] = {[SPRITE_HULL] = "hull",
                                           [SPRITE_FEET] = "feet",
                                           [SPRITE_GUN] = "gun",
                                           [SPRITE_MUZZLE_FLASH] = "muzzle flash",
                                           [SPRITE_PROJECTILE] = "projectile",
                                           [SPRITE_CREATURE] = "creature",
                                           [SPRITE_PICKUP] = "pickup",
                                           [SPRITE_SHIELD] = "shield",
                                           [SPRITE_OWN_RING] = "own ring",
                                           [SPRITE_BACKING] = "backing",
                                           [SPRITE_SPARK] = "spark",
                                           [SPRITE_AFTERIMAGE] = "afterimage",
                                           [SPRITE_SMOKE] = "smoke",
                                           [SPRITE_RIPPLE] = "ripple",
                                           [SPRITE_BLAST] = "blast",
                                           [SPRITE_BALL] = "ball",
                                           [SPRITE_CHAIN_LINK] = "chain link",
                                           [SPRITE_ANCHOR] = "anchor",
                                           [SPRITE_DOOR] = "door"};

static_assert(COUNT_OF(SPRITE_NAMES) == SPRITE_KIND_COUNT &&
                  COUNT_OF(SPRITE_NAMES) <= PORTAL_ANIMATION,
              "every sheet needs a name and a place in the animation usage");

SDL_Rect sprite_source(Sprite sprite) {
    const AtlasPlace place = atlas_place(sprite);
    const int side_px = SHEETS[sprite.kind].side_px;
    return (SDL_Rect){place.x_px, place.y_px, side_px, side_px};
}

void draw_sprite(const Canvas *canvas, Point at, Sprite sprite) {
    if (!canvas_shows(canvas, at, SHEETS[sprite.kind].side_px / 2)) return;
    if (canvas->anim_usage)
        anim_usage_note(canvas->anim_usage, sprite.kind, SPRITE_NAMES[sprite.kind]);
    canvas_copy(canvas, canvas->sprites, sprite_source(sprite), at);
}

int sprite_direction(SpriteKind kind, uint16_t angle) {
    return (angle * SHEETS[kind].directions + AIM_STEPS / 2) / AIM_STEPS;
}

int sprite_frame(SpriteKind kind, uint32_t tick, uint32_t ticks_per_frame) {
    return (int)(tick / ticks_per_frame % (uint32_t)SHEETS[kind].frames);
}
