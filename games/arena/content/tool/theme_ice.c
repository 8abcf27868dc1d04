// Snow at dusk round a frozen lake. The floors stay well short of white, which is left to the
// walls, so that shots and names show on them.
#include "games/arena/content/tool/tileset.h"

enum {
    SNOW = 0x6c8db0,
    FROST = 0xe2f1fc,
    LAKE = 0x27628f,
    DEEP = 0x10294a,
    GLOW = 0x6ff0ff,
    TIMBER = 0x5d5560,
};

static void paint_snow(Pen pen, int variant) {
    fill(pen, INK(SNOW, .grain = 0.02f));
    paint_blobs(pen, variant, 3, 10, INK(FROST, .clear = 0.92f, .blur_px = 16));
    paint_blobs(pen, variant + 10, 2, 9, INK(LAKE, .clear = 0.88f, .blur_px = 14));
    paint_blobs(pen, variant + 20, 7, 0.6f, INK(FROST, .clear = 0.5f));
    for (int i = 0; variant % 4 == 0 && i < 3; i++) {
        const float x = 14 * noise(variant, i) - 8, y = 9 * (float)i - 12;
        paint(pen, line(x, y + 3, x + 18, y - 2, 2), INK(FROST, .clear = 0.82f, .blur_px = 3));
    }
}

static void paint_drift(Pen pen, int sides) {
    paint_fringe(pen, sides, 8, INK(FROST, .clear = 0.8f, .blur_px = 5));
    paint_fringe(pen, sides, 6, INK(SNOW, .blur_px = 2, .grain = 0.02f));
}

static void paint_planks(Pen pen, int variant) {
    fill(pen, INK(DEEP));
    for (int i = 0; i < 4; i++)
        paint(pen, box(0, 8 * (float)i - 12, 40, 7, 0),
              INK(rgb_mix(TIMBER, SNOW, 0.15f + 0.12f * noise(variant, i)), .bevel_px = 1,
                  .relief = 0.3f, .grain = 0.06f));
    paint_blobs(pen, variant, 2, 4, INK(FROST, .clear = 0.85f, .blur_px = 6));
}

static void paint_ice(Pen pen, uint32_t rgb, int variant) {
    fill(pen, INK(rgb, .grain = 0.012f));
    paint_blobs(pen, variant + 7, 2, 0.8f, INK(FROST, .clear = 0.75f));
    if (variant == 1) paint_crack(pen, variant, 14, INK(FROST, .clear = 0.68f));
    if (variant == 2) paint(pen, line(-9, 7, 8, -8, 3), INK(FROST, .clear = 0.92f, .blur_px = 3));
}

static void paint_cave(Pen pen, int variant) { paint_ice(pen, 0x1e3560, variant); }
static void paint_lake(Pen pen, int variant) { paint_ice(pen, LAKE, variant); }

static void paint_crevasse(Pen pen, int variant) {
    fill(pen, INK(0x1b7fa8, .grain = 0.03f));
    paint_blobs(pen, variant, 3, 5, INK(GLOW, .clear = 0.6f, .blur_px = 12));
    paint_crack(pen, variant, 15, INK(FROST, .clear = 0.2f));
}

static void paint_steps(Pen pen, int variant) {
    fill(pen, INK(DEEP));
    paint(pen, box(0, 0, 30, 30, 4),
          INK(0x41709e, .bevel_px = 2.5f, .relief = 0.4f, .grain = 0.02f));
    paint_crack(pen, variant, 10, INK(FROST, .clear = 0.75f));
}

static void paint_pebbles(Pen pen, int variant) {
    paint_blobs(pen, variant, 3, 1.8f, INK(0x3c5578, .bevel_px = 2, .relief = 0.8f));
}

static void paint_shard(Pen pen, float length, float width) {
    paint(pen, line(0, 0, length, 0, width + 2), INK(DEEP, .clear = 0.3f));
    paint(pen, line(0, 0, length, 0, width), INK(0x58c4ee, .bevel_px = width / 2, .relief = 0.7f));
    paint(pen, line(2, 0, length + width / 3, 0, 1), INK(FROST));
}

static void paint_crystal(Pen pen, int variant) {
    paint(pen, box(0, 0, 64, 64, 16), INK(DEEP));
    paint(pen, box(0, -2, 61, 57, 15), INK(0x356a9c, .bevel_px = 4, .relief = 0.6f));
    for (int i = 0; i < 12; i++)
        paint_shard(pen_turned(pen, (float)(i % 6) / 6 + (i < 6 ? 0 : 1.0f / 12)),
                    (i < 6 ? 23.0f : 14.0f) + 2 * noise(variant, i), i < 6 ? 9 : 7);
    paint_glow(pen, 0, 0, 26, GLOW, 0.8f);
    paint_glow(pen, 0, 0, 13, 0xffffff, 1);
}

static void paint_ice_block(Pen pen, int variant) {
    paint(pen, box(0, 0, 32, 32, 5), INK(DEEP));
    paint(pen, box(0, 4, 30, 22, 4), INK(0x3b83b8));
    paint(pen, box(0, -2.5f, 30, 25, 4), INK(0x9fd8f2, .bevel_px = 3, .relief = 0.35f));
    paint_crack(pen, variant + 3, 9, INK(0xffffff, .clear = 0.2f));
}

static void paint_icicle_beam(Pen pen, int down) {
    const Pen along = pen_turned(pen, (float)down / 4);
    paint_beam_shadow(pen, down);
    for (int i = -2; i < 2; i++)
        paint(along, line(8 * (float)i + 4, 0, 8 * (float)i + 4, 7 + 2 * noise(1, i + 2), 2),
              INK(0xb5e4fa));
    paint(along, box(0, 0, 60, 7, 0), INK(0xc4e2f5, .bevel_px = 3.5f, .relief = 0.4f));
}

// A fir under snow, or a rock that shows through.
static void paint_summit(Pen pen, int variant) {
    paint(pen, disc(2, 3, 10), INK(SNOW, .clear = 0.5f, .blur_px = 6));
    if (variant == 0) {
        paint(pen, box(0, 0, 18, 15, 6), INK(0x6a7f9c, .bevel_px = 5, .relief = 0.6f));
        paint(pen, box(-2, -3, 12, 7, 3.5f), INK(FROST));
        return;
    }
    for (int i = 0; i < 16; i++)
        paint(pen_turned(pen, (float)(i % 8) / 8 + (i < 8 ? 0 : 0.06f) + 0.04f * (float)variant),
              line(0, 0, i < 8 ? 11 : 6, 0, i < 8 ? 5 : 3), INK(i < 8 ? 0x2c5c66 : 0x7fb0b8));
    paint(pen, disc(0, 0, 3), INK(FROST));
}

static void paint_snowcap(Pen pen) { fill(pen, INK(0xc6dcee, .grain = 0.015f)); }

const Theme THEME_ICE = {
    .background_rgb = 0xc6dcee,
    .wall = {{0xd5e7f5, FROST, 0xffffff}, 0x4f9fd0, 0x2a6397, paint_snowcap},
    .beacon_rgb = GLOW,
    .lamp_rgbs = {GLOW, 0xffd36b},
    .pad_rgb = 0x1d4470,
    .pad_light_rgb = FROST,
    .painters = {[STAMP_GROUND] = paint_snow,
                 [STAMP_FRINGE] = paint_drift,
                 [STAMP_PATH] = paint_planks,
                 [STAMP_LAIR] = paint_cave,
                 [STAMP_PATCH] = paint_lake,
                 [STAMP_CHANNEL] = paint_crevasse,
                 [STAMP_THRESHOLD] = paint_steps,
                 [STAMP_STAIN] = paint_pebbles,
                 [STAMP_ROOF] = paint_summit,
                 [STAMP_BLOCK] = paint_ice_block,
                 [STAMP_BEACON] = paint_crystal,
                 [STAMP_BEAM] = paint_icicle_beam},
};
