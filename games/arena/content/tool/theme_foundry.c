// Steel plate and molten metal.
#include "games/arena/content/tool/tileset.h"

enum {
    GAP = 0x0c1018,
    STEEL = 0x232b3a,
    WALL_TOP = 0x151b27,
    WALL_FACE = 0x343e52,
    EMBER = 0xff6a1a,
    FLAME = 0xffd36b,
    NEON = 0x45d8ff,
    WARNING = 0xc9982c,
};

static void paint_plate(Pen pen, uint32_t rgb, int variant) {
    const float side = (float)pen.width_px - 1;
    fill(pen, INK(rgb_mix(rgb, GAP, 0.7f)));
    paint(pen, box(-0.5f, -0.5f, side, side, 2),
          INK(rgb_mix(rgb, GAP, 0.07f * (float)(variant % 3)), .bevel_px = 1.5f, .relief = 0.2f,
              .grain = 0.025f));
}

static void paint_rivets(Pen pen, float offset, uint32_t rgb) {
    for (int i = 0; i < 4; i++)
        paint(pen_turned(pen, (float)i / 4), disc(offset, offset, 1.4f),
              INK(rgb, .bevel_px = 2, .relief = 0.6f));
}

static void paint_slab(Pen pen, int variant) {
    paint_plate(pen, STEEL, variant);
    paint_rivets(pen, 26, 0x323c50);
    for (int i = 0; i < 12; i += 4) {
        const float x = 18 * noise(variant, i), y = 18 * noise(variant, i + 1);
        paint(pen, line(x, y, x + 9 * noise(variant, i + 2), y + 6 * noise(variant, i + 3), 0.8f),
              INK(0x55627a, .clear = 0.85f));
    }
    if (variant == 3)
        paint(pen, box(0, 0, 36, 36, 5), INK(0x1f2634, .bevel_px = 1.5f, .relief = -0.35f));
    for (int i = -2; variant == 6 && i <= 2; i++)
        paint(pen, box(0, 5 * (float)i, 26, 2.4f, 1.2f), INK(0x131824));
}

static void paint_tread(Pen pen, int variant) {
    paint_plate(pen, 0x2e2d35, variant);
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            const float x = 7 * (float)column - 11, y = 7 * (float)row - 11;
            const float lean = (row + column) % 2 ? 1.3f : -1.3f;
            paint(pen, line(x - 1.3f, y - lean, x + 1.3f, y + lean, 1.5f),
                  INK(0x3a3841, .bevel_px = 1, .relief = 0.3f));
        }
    }
}

static void paint_ceramic(Pen pen, int variant) {
    paint_plate(pen, 0x1d353d, variant);
    paint(pen, outline(box(-0.5f, -0.5f, 20, 20, 4), 1), INK(0x27464f, .clear = 0.3f));
}

static void paint_bars(Pen pen, uint32_t rgb) {
    for (int i = -2; i <= 2; i++) {
        const Ink metal = INK(rgb, .bevel_px = 1, .relief = 0.3f);
        paint(pen, box(8 * (float)i, 0, 4, 40, 0), metal);
        if (i % 2 == 0) paint(pen, box(0, 8 * (float)i, 40, 4, 0), metal);
    }
}

static void paint_grate(Pen pen, int variant) {
    fill(pen, INK(rgb_mix(0x0a0e16, NEON, 0.04f * (float)(variant % 2 + 1))));
    paint_bars(pen, 0x202836);
}

static void paint_molten(Pen pen, int variant) {
    fill(pen, INK(0x6b1e0a));
    for (int i = 0; i < 10; i += 2)
        paint_glow(pen, 10 * noise(variant, i), 10 * noise(variant, i + 1), 13,
                   i < 8 ? EMBER : FLAME, 0.45f);
    paint_bars(pen, 0x2a2229);
}

static void paint_stripes(Pen pen, int spacing_px, float width_px, Ink ink) {
    for (int x = -TILE_PX; x <= TILE_PX; x += spacing_px)
        paint(pen, line((float)x - 20, 20, (float)x + 20, -20, width_px), ink);
}

static void paint_hazard(Pen pen, int variant) {
    paint_plate(pen, 0x1b1e27, variant);
    paint_stripes(pen, 16, 5.5f, INK(WARNING, .clear = 0.62f, .grain = 0.15f));
}

static void paint_stain(Pen pen, int variant) {
    for (int i = 0; i < 15; i += 3)
        paint(pen,
              disc(7 * noise(variant, i), 7 * noise(variant, i + 1), 4 + 2 * noise(variant, i + 2)),
              INK(0x07090e, .clear = 0.78f, .blur_px = 4));
}

static void paint_machinery(Pen pen, int variant) {
    const Ink casing = INK(0x1e2533, .bevel_px = 1.5f, .relief = 0.5f);
    paint(pen, box(0, 0, 22, 22, variant == 0 ? 11 : 3), casing);
    for (int i = 0; i < 3; i++) {
        const float y = 5 * (float)i - 5;
        if (variant == 0) {
            paint(pen_turned(pen, (float)i / 6), box(0, 0, 17, 3, 1), INK(GAP));
        } else {
            paint(pen, box(-2, y, 12, 2, 1), INK(GAP));
            paint(pen, disc(7, y, 1.2f), INK(i == variant ? EMBER : NEON, .clear = 0.3f));
        }
    }
}

static void paint_crate(Pen pen, int variant) {
    const uint32_t rgb = variant ? 0x4d7078 : 0x94672f, dark = rgb_mix(rgb, GAP, 0.35f);
    paint(pen, box(0, 0, 32, 32, 3), INK(GAP));
    paint(pen, box(0, 4, 30, 22, 2), INK(rgb_mix(rgb, GAP, 0.55f)));
    paint(pen, box(0, -2.5f, 30, 25, 2), INK(rgb, .bevel_px = 2, .relief = 0.45f, .grain = 0.04f));
    paint(pen, box(0, -2.5f, 22, 17, 1), INK(dark, .bevel_px = 1.5f, .relief = -0.5f));
    paint(pen, line(-9, -9, 9, 4, 3), INK(rgb, .bevel_px = 1, .relief = 0.4f));
    paint(pen, line(-9, 4, 9, -9, 3), INK(rgb, .bevel_px = 1, .relief = 0.4f));
}

static void paint_furnace(Pen pen, int variant) {
    paint(pen, box(0, 0, 64, 64, 7), INK(GAP));
    paint(pen, box(0, 5, 62, 52, 6), INK(WALL_FACE));
    for (int i = -2; i <= 2; i++)
        paint(pen, box(9 * (float)i, 27, 5, 3, 1), INK(EMBER));
    paint(pen, box(0, -4, 62, 54, 6), INK(0x56627b, .bevel_px = 3, .relief = 0.5f, .grain = 0.03f));
    paint(pen, outline(disc(0, -4, 21), 6), INK(0x353c4d, .bevel_px = 3, .relief = 0.8f));
    paint_glow(pen, 0, -4, 34, EMBER, 0.8f);
    paint(pen, disc(0, -4, 18), INK(0xe8500f, .bevel_px = 4, .relief = -0.6f));
    for (int i = 0; i < 12; i += 2)
        paint_glow(pen, 8 * noise(variant, i), 8 * noise(variant, i + 1) - 4, 10, FLAME, 0.8f);
}

static void paint_pipe(Pen pen, int variant) {
    const Pen along = pen_turned(pen, (float)variant / 4);
    paint_beam_shadow(pen, variant);
    paint(along, box(0, 0, 60, 7, 0), INK(0x7a5138, .bevel_px = 3.5f, .relief = 0.7f));
    paint(along, box(0, 0, 4, 10, 1), INK(0x566178, .bevel_px = 2, .relief = 0.6f));
}

static void paint_roofing(Pen pen) {
    fill(pen, INK(WALL_TOP));
    paint_stripes(pen, 8, 2.5f, INK(0x1b2230));
}

const Theme THEME_FOUNDRY = {
    .background_rgb = 0x171d2a,
    .wall = {{0x2a3345, 0x4a566e, 0x7d89a0}, WALL_FACE, 0x1a202d, paint_roofing},
    .beacon_rgb = EMBER,
    .lamp_rgbs = {NEON, FLAME},
    .pad_rgb = 0x171d29,
    .pad_light_rgb = NEON,
    .painters = {[STAMP_GROUND] = paint_slab,
                 [STAMP_PATH] = paint_tread,
                 [STAMP_LAIR] = paint_ceramic,
                 [STAMP_PATCH] = paint_grate,
                 [STAMP_CHANNEL] = paint_molten,
                 [STAMP_THRESHOLD] = paint_hazard,
                 [STAMP_STAIN] = paint_stain,
                 [STAMP_ROOF] = paint_machinery,
                 [STAMP_BLOCK] = paint_crate,
                 [STAMP_BEACON] = paint_furnace,
                 [STAMP_BEAM] = paint_pipe},
};
