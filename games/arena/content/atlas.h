// The layout of art/sprites.png and art/icons.png, for the tool that paints them and the view that
// draws from them. Every colour and rotation is painted in advance, because a software renderer
// takes four times as long over a tinted or turned copy as over a plain one.
#pragma once

#include <stdint.h>

#include "content/art.h"
#include "games/arena/rules/weapon_kinds.h"

// Sprites come in each of the players' colours, and then in these.
enum { TINT_WHITE = SEAT_COLOURS, TINT_FIRE, TINT_SLIME, TINT_COUNT };
enum { SLIME_RGB = 0xd653ff };

static inline uint32_t rgb_of_tint(int tint) {
    static const uint32_t others[] = {0xffffff, 0xffa640, SLIME_RGB};
    return tint < SEAT_COLOURS ? SEAT_RGBS[tint] : others[tint - SEAT_COLOURS];
}

typedef enum { MOOD_CALM, MOOD_HUNTING, MOOD_HURT, MOOD_COUNT } Mood;

typedef enum {
    SPRITE_HULL, // By tint, up to white.
    SPRITE_FEET,
    SPRITE_GUN, // By weapon, as are the next two.
    SPRITE_MUZZLE_FLASH,
    SPRITE_PROJECTILE,
    SPRITE_CREATURE, // By mood.
    SPRITE_PICKUP,   // Health, and then by weapon from the second on.
    SPRITE_SHIELD,
    SPRITE_OWN_RING,
    SPRITE_BACKING, // By player's colour.
    SPRITE_SPARK,   // By tint, as is the next.
    SPRITE_AFTERIMAGE,
    SPRITE_SMOKE,
    SPRITE_RIPPLE,
    SPRITE_BLAST,
    SPRITE_BALL,       // At rest, and fast enough to strike.
    SPRITE_CHAIN_LINK, // Flat, and on edge.
    SPRITE_ANCHOR,
    SPRITE_DOOR, // One cell of it, from sunk in the floor to shut.
    SPRITE_KIND_COUNT
} SpriteKind;

// A sheet is whole rows of square pictures, each drawn about its centre.
typedef struct {
    int side_px, variants, frames, directions;
} Sheet;

static const Sheet SHEETS[SPRITE_KIND_COUNT] = {
    [SPRITE_HULL] = {36, TINT_WHITE + 1, 1, 32},
    [SPRITE_FEET] = {32, 1, 6, 16},
    [SPRITE_GUN] = {28, WEAPON_COUNT, 1, 64},
    [SPRITE_MUZZLE_FLASH] = {32, WEAPON_COUNT, 1, 16},
    [SPRITE_PROJECTILE] = {28, WEAPON_COUNT, 1, 32},
    [SPRITE_CREATURE] = {32, MOOD_COUNT, 4, 16},
    [SPRITE_PICKUP] = {44, WEAPON_COUNT, 12, 1},
    [SPRITE_SHIELD] = {44, 1, 8, 1},
    [SPRITE_OWN_RING] = {48, 1, 12, 1},
    [SPRITE_BACKING] = {40, SEAT_COLOURS, 1, 1},
    [SPRITE_SPARK] = {12, TINT_COUNT, 6, 1},
    [SPRITE_AFTERIMAGE] = {28, SEAT_COLOURS, 6, 1},
    [SPRITE_SMOKE] = {24, 1, 8, 1},
    [SPRITE_RIPPLE] = {72, 1, 10, 1},
    [SPRITE_BLAST] = {144, 1, 14, 1},
    [SPRITE_BALL] = {48, 2, 1, 8},
    [SPRITE_CHAIN_LINK] = {16, 2, 1, 32},
    [SPRITE_ANCHOR] = {32, 1, 1, 1},
    [SPRITE_DOOR] = {32, 1, 9, 4},
};

typedef struct {
    SpriteKind kind;
    int variant, frame, direction; // Directions start at +x and run clockwise.
} Sprite;

typedef struct {
    int x_px, y_px;
} AtlasPlace;

enum { ATLAS_WIDTH_PX = 1024 };

// SPRITE_KIND_COUNT gives the height of the whole atlas.
static inline int atlas_sheet_top_px(SpriteKind kind) {
    int top_px = 0;
    for (const Sheet *sheet = SHEETS; sheet < SHEETS + kind; sheet++) {
        const int columns = ATLAS_WIDTH_PX / sheet->side_px;
        const int count = sheet->variants * sheet->frames * sheet->directions;
        top_px += (count + columns - 1) / columns * sheet->side_px;
    }
    return top_px;
}

// Each index wraps round.
static inline AtlasPlace atlas_place(Sprite sprite) {
    const Sheet *sheet = &SHEETS[sprite.kind];
    const int pose =
        sprite.variant % sheet->variants * sheet->frames + sprite.frame % sheet->frames;
    const int index = pose * sheet->directions + sprite.direction % sheet->directions;
    const int columns = ATLAS_WIDTH_PX / sheet->side_px;
    return (AtlasPlace){index % columns * sheet->side_px,
                        atlas_sheet_top_px(sprite.kind) + index / columns * sheet->side_px};
}

// The rows of art/icons.png.
enum {
    ICON_WEAPON = FIRST_GAME_ICON, // The first of one for each weapon.
    ICON_CREATURE = ICON_WEAPON + WEAPON_COUNT,
    ICON_HEALTH,
    ICON_DASH,
    ICON_HIT,
    ICONS_END,
    ARENA_ICON_COUNT = ICONS_END - FIRST_GAME_ICON
};
