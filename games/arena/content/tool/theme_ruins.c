// Sandstone ruins on a plain that the grass has taken back.
#include "games/arena/content/tool/tileset.h"

enum {
    GRASS = 0x35552f,
    LEAF = 0x6d9a45,
    SHADE = 0x14220f,
    SANDSTONE = 0xc2a26c,
    PAVING = 0x6b6350,
    WATER = 0x226a72,
    SPRAY = 0xa5f0e4,
    TORCH = 0xffb347,
};

static void paint_grass(Pen pen, int variant) {
    fill(pen, INK(GRASS, .grain = 0.05f));
    paint_blobs(pen, variant, 3, 10, INK(LEAF, .clear = 0.9f, .blur_px = 16));
    paint_blobs(pen, variant + 10, 3, 9, INK(SHADE, .clear = 0.88f, .blur_px = 16));
    for (int i = 0; i < 18; i += 2) {
        const float x = 27 * noise(variant + 20, i), y = 26 * noise(variant + 20, i + 1);
        for (int blade = -1; blade <= 1; blade++)
            paint(pen, line(x + (float)blade, y + 2, x + 2.5f * (float)blade, y - 2, 0.9f),
                  INK(LEAF, .clear = 0.6f));
    }
}

static void paint_overgrowth(Pen pen, int sides) {
    paint_fringe(pen, sides, 5.5f, INK(SHADE, .clear = 0.7f, .blur_px = 3));
    paint_fringe(pen, sides, 4, INK(GRASS, .grain = 0.05f));
}

static Ink stone(uint32_t rgb, int seed, int index) {
    return INK(rgb_mix(rgb, SHADE, 0.12f + 0.12f * noise(seed, index)), .bevel_px = 1.5f,
               .relief = 0.3f, .grain = 0.05f);
}

static void paint_paving(Pen pen, int variant) {
    const float split = 6 * noise(variant, 0);
    fill(pen, INK(0x333a26));
    paint(pen, box(split / 2 - 8, -8, 14.5f + split, 14.5f, 3), stone(PAVING, variant, 1));
    paint(pen, box(split / 2 + 8, -8, 14.5f - split, 14.5f, 3), stone(PAVING, variant, 2));
    paint(pen, box(0, 8, 30.5f, 14.5f, 3), stone(PAVING, variant, 3));
    paint_blobs(pen, variant, 1, 4, INK(GRASS, .clear = 0.6f, .blur_px = 6));
}

static void paint_earth(Pen pen, int variant) {
    fill(pen, INK(0x43342a, .grain = 0.06f));
    paint_blobs(pen, variant, 2, 5, INK(SHADE, .clear = 0.85f, .blur_px = 9));
    paint_blobs(pen, variant + 5, 3, 1.1f, INK(PAVING, .bevel_px = 1, .relief = 0.5f));
}

static void paint_mosaic(Pen pen, int variant) {
    fill(pen, INK(0x33301f));
    paint(pen, box(0, 0, 31, 31, 2), stone(0x7c5540, variant % 2, 0));
    paint(pen_turned(pen, 0.125f), box(0, 0, 18, 18, 1), stone(0x8f7d58, variant % 2, 1));
    paint(pen_turned(pen, 0.125f), box(0, 0, 8, 8, 1), INK(WATER));
}

static void paint_stream(Pen pen, int variant) {
    fill(pen, INK(WATER, .grain = 0.02f));
    for (int i = 0; i < 6; i += 2) {
        const float x = 9 * noise(variant, i), y = 12 * noise(variant, i + 1);
        paint(pen, line(x - 4, y, x + 4, y, 1.2f), INK(SPRAY, .clear = 0.7f));
    }
}

static void paint_stairs(Pen pen, int variant) {
    fill(pen, INK(SHADE));
    for (int i = -1; i <= 1; i++)
        paint(pen, box(0, 10.6f * (float)i, 31, 9.5f, 1), stone(0x8f7d58, variant, i + 1));
}

static void paint_flowers(Pen pen, int variant) {
    paint_blobs(pen, variant, 4, 3, INK(LEAF, .clear = 0.55f));
    paint_blobs(pen, variant, 4, 1.2f, INK(variant % 2 ? 0xd8cf9a : 0xc98a7a, .clear = 0.15f));
}

static void paint_fountain(Pen pen, int variant) {
    paint(pen, box(0, 0, 64, 64, 14), INK(SHADE));
    paint(pen, box(0, 5, 62, 52, 13), INK(0x7d6540));
    paint(pen, box(0, -3, 62, 56, 13),
          INK(SANDSTONE, .bevel_px = 3, .relief = 0.4f, .grain = 0.05f));
    paint(pen, disc(0, -3, 22), INK(0x2b8f96, .bevel_px = 4, .relief = -0.7f));
    for (int i = 1; i <= 2; i++)
        paint(pen, outline(disc(0, -3, 4 + 6.5f * (float)i + noise(variant, i)), 1),
              INK(SPRAY, .clear = 0.3f * (float)i));
    paint(pen, disc(0, -3, 6), INK(SANDSTONE, .bevel_px = 3, .relief = 0.6f));
    paint_glow(pen, 0, -3, 7, 0xffffff, 0.9f);
}

static void paint_foliage(Pen pen, int seed, int count, float radius) {
    paint_blobs(pen, seed, count, radius,
                INK(0x4c7d33, .bevel_px = 4, .relief = 0.6f, .grain = 0.1f));
}

// The stump of a column, or a block under ivy.
static void paint_rubble(Pen pen, int variant) {
    const float corner = variant ? 12 : 3;
    paint(pen, box(0, 0, 32, 32, corner), INK(SHADE));
    paint(pen, box(0, 3, 30, 24, corner), INK(0x7d6540));
    paint(pen, box(0, -2.5f, 30, 25, corner),
          INK(SANDSTONE, .bevel_px = 2, .relief = 0.4f, .grain = 0.06f));
    paint_crack(pen, variant, 9, INK(SHADE, .clear = 0.5f));
    if (!variant) paint_foliage(pen, 4, 4, 3.5f);
}

static void paint_vine_beam(Pen pen, int down) {
    const Pen along = pen_turned(pen, (float)down / 4);
    paint_beam_shadow(pen, down);
    paint(along, box(0, 0, 60, 7, 0), INK(0x7a5a36, .bevel_px = 3.5f, .relief = 0.6f));
    for (int i = -2; i <= 2; i++)
        paint(along, disc(6 * (float)i, 4 * noise(2, i + 2), 3),
              INK(LEAF, .bevel_px = 3, .relief = 0.5f));
}

static void paint_bush(Pen pen, int variant) { paint_foliage(pen, variant, 9, 5.5f); }

static void paint_masonry(Pen pen) {
    fill(pen, INK(0x5f4c30));
    for (int i = 0; i < 3; i++)
        paint(pen, box(i ? 32 * (float)i - 48 : 0, i ? 8 : -8, 31, 15, 2),
              INK(0x8a7148, .bevel_px = 1.5f, .relief = 0.25f, .grain = 0.05f));
}

const Theme THEME_RUINS = {
    .background_rgb = 0x1a2616,
    .wall = {{0x6d5837, SANDSTONE, 0xe6cf9c}, 0x7d6540, 0x3d3120, paint_masonry},
    .beacon_rgb = 0x3fb8b0,
    .lamp_rgbs = {TORCH, TORCH},
    .pad_rgb = 0x45412f,
    .pad_light_rgb = 0xf0d48a,
    .painters = {[STAMP_GROUND] = paint_grass,
                 [STAMP_FRINGE] = paint_overgrowth,
                 [STAMP_PATH] = paint_paving,
                 [STAMP_LAIR] = paint_earth,
                 [STAMP_PATCH] = paint_mosaic,
                 [STAMP_CHANNEL] = paint_stream,
                 [STAMP_THRESHOLD] = paint_stairs,
                 [STAMP_STAIN] = paint_flowers,
                 [STAMP_ROOF] = paint_bush,
                 [STAMP_BLOCK] = paint_rubble,
                 [STAMP_BEACON] = paint_fountain,
                 [STAMP_BEAM] = paint_vine_beam},
};
