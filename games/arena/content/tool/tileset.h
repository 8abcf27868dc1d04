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

void tileset_paint(Canvas *canvas, const Theme *theme);
void tileset_print(FILE *file, const char *name); // As a .tsx file.
