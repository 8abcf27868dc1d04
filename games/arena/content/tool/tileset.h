// The tiles that the maps are made of. Every theme has the same stamps in the same places.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "content/tool/canvas.h"

enum {
    TILE_PX = 32,
    TILESET_COLUMNS = 16,
    TILESET_ROWS = 14,
    TILESET_WIDTH_PX = TILESET_COLUMNS * TILE_PX,
    TILESET_HEIGHT_PX = TILESET_ROWS * TILE_PX,
};

// A picture of one tile or a square of them, in one variant or several.
typedef enum {
    STAMP_GROUND,
    STAMP_PATH,
    STAMP_LAIR,
    STAMP_PATCH,
    STAMP_CHANNEL,
    STAMP_THRESHOLD,
    STAMP_FRINGE, // The ground, spilling over another floor. See paint_fringe().
    STAMP_SHADOW, // Its variant is a set of ShadowSides.
    STAMP_SPAWN_PAD,
    STAMP_PICKUP_PAD,
    STAMP_STAIN,
    STAMP_NEST,
    STAMP_EMBLEM,
    STAMP_BEACON_LIGHT,
    STAMP_LAMP_LIGHT,
    STAMP_LAMP,
    STAMP_ROOF,
    STAMP_BLOCK,
    STAMP_BEACON,
    STAMP_BEAM,
    STAMP_COUNT
} StampKind;

typedef enum { SHADOW_NORTH = 1, SHADOW_WEST = 2, SHADOW_NORTH_WEST = 4 } ShadowSide;

// A wall's neighbours are a bit each, clockwise from north.
enum { NEIGHBOURS = 8 };
extern const int NEIGHBOUR_X[NEIGHBOURS], NEIGHBOUR_Y[NEIGHBOURS];

int stamp_side(StampKind kind); // In tiles.
// These give ids as a map holds them, from 1. Variants and positions wrap round.
uint16_t stamp_tile(StampKind kind, uint32_t variant, int x, int y);
uint16_t wall_tile(uint8_t neighbours);

typedef struct Theme Theme;

// A theme is what sets one map's tiles apart from another's.
typedef void Painter(Pen pen, int variant);

typedef struct {
    uint32_t bands[3];    // Towards the open floor.
    uint32_t face, joint; // Of the south side.
    void (*paint_top)(Pen pen);
} WallLook;

struct Theme {
    uint32_t background_rgb;
    WallLook wall;
    uint32_t beacon_rgb, lamp_rgbs[2];
    uint32_t pad_rgb, pad_light_rgb; // Of the pads and the emblem.
    // tileset.c paints the stamps that differ only in colour. A theme may do without a fringe.
    Painter *painters[STAMP_COUNT];
};

extern const Theme THEME_FOUNDRY, THEME_ICE, THEME_RUINS;

void fill(Pen pen, Ink ink);
// Blobs of about this radius, strewn so that the tile's edges cut none.
void paint_blobs(Pen pen, int seed, int count, float radius, Ink ink);
// A jagged line with a branch, within `reach` of the centre.
void paint_crack(Pen pen, int seed, float reach, Ink ink);
// Lumps along each side in `sides`, which is a bit each, clockwise from north.
void paint_fringe(Pen pen, int sides, float radius, Ink ink);
// What a beam overhead casts. It runs down the map if `down`, or else across.
void paint_beam_shadow(Pen pen, bool down);

void tileset_paint(Canvas *canvas, const Theme *theme);
void tileset_print(FILE *file, const char *name); // As a .tsx file.
