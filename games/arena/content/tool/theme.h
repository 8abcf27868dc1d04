// What sets one map's tiles apart from another's, and the brushes that themes share.
#pragma once

#include "games/arena/content/tool/tileset.h"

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
