#include "content/tool/tileset.h"

enum {
    GAP = 0x0c1018,
    STEEL = 0x232b3a,
    WALL_EDGE = 0x66748f,
    WALL_TOP = 0x151b27,
    WALL_FACE = 0x343e52,
    EMBER = 0xff6a1a,
    FLAME = 0xffd36b,
    NEON = 0x45d8ff,
    WARNING = 0xc9982c,
    SLIME = 0x7a2f96,
};

enum { WALL_TILES = 47, WALL_FACE_PX = 9 };

const int NEIGHBOUR_X[NEIGHBOURS] = {0, 1, 1, 1, 0, -1, -1, -1};
const int NEIGHBOUR_Y[NEIGHBOURS] = {-1, -1, 0, 1, 1, 1, 0, -1};

static void fill(Pen pen, uint32_t rgb) { paint(pen, box(0, 0, 999, 999, 0), INK(rgb)); }

static void paint_plate(Pen pen, uint32_t rgb, int variant) {
    const float side = (float)pen.width_px - 1;
    fill(pen, rgb_mix(rgb, GAP, 0.7f));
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
    fill(pen, rgb_mix(0x0a0e16, NEON, 0.04f * (float)(variant + 1)));
    paint_bars(pen, 0x202836);
}

static void paint_molten(Pen pen, int variant) {
    fill(pen, 0x6b1e0a);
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

static void paint_shadow(Pen pen, int sides) {
    // One shape for each wall that casts, long enough to run on into the next tile.
    const Ink shade = INK(0x02040a, .clear = 0.4f, .blur_px = 14);
    const bool corner = sides & SHADOW_NORTH_WEST;
    if (sides & SHADOW_NORTH) paint(pen, box(corner ? 0 : 40, -38, 100, 60, 6), shade);
    if (sides & SHADOW_WEST) paint(pen, box(-40, corner ? 0 : 40, 60, 100, 6), shade);
    if (sides == SHADOW_NORTH_WEST) paint(pen, box(-40, -38, 60, 60, 6), shade);
}

static void paint_spawn_pad(Pen pen, int variant) {
    (void)variant;
    paint(pen, disc(0, 0, 14.5f), INK(0x171d29, .bevel_px = 2, .relief = -0.6f));
    paint(pen, outline(disc(0, 0, 10.5f), 1.5f), INK(NEON, .clear = 0.55f));
    for (int i = 0; i < 2; i++)
        paint(pen_turned(pen, 0.125f + (float)i / 4), box(0, 0, 25, 4, 0), INK(0x171d29));
}

static void paint_pickup_pad(Pen pen, int variant) {
    (void)variant;
    paint(pen, box(0, 0, 30, 30, 8), INK(0x3b465c, .bevel_px = 2, .relief = 0.5f));
    paint(pen, box(0, 0, 22, 22, 6), INK(0x121722, .bevel_px = 2, .relief = -0.6f));
}

static void paint_stain(Pen pen, int variant) {
    for (int i = 0; i < 15; i += 3)
        paint(pen,
              disc(7 * noise(variant, i), 7 * noise(variant, i + 1), 4 + 2 * noise(variant, i + 2)),
              INK(0x07090e, .clear = 0.78f, .blur_px = 4));
}

static void paint_nest(Pen pen, int variant) {
    paint_glow(pen, 0, 0, 48, SLIME, 0.7f);
    for (int i = 0; i < 11; i++) {
        const Pen arm = pen_turned(pen, (float)i / 11 + 0.02f * noise(variant, i));
        const float bend = 6 * noise(1, i), reach = 36 + 7 * noise(2, i);
        const Ink flesh = INK(0x45205a, .bevel_px = 2, .relief = 0.5f);
        paint(arm, line(25, bend, reach, -bend / 2, 2.2f), flesh);
        paint(arm, line(10, 0, 25, bend, 4.5f), flesh);
        paint(arm, disc(17, 4, 4 + noise(3, i)), INK(0x632a7c, .bevel_px = 4, .relief = 0.7f));
    }
    paint(pen, disc(0, 0, 13), INK(0x190a22, .bevel_px = 4, .relief = -0.8f));
    paint_glow(pen, 0, 0, 11, 0xd653ff, 0.55f);
}

static void paint_emblem(Pen pen, int variant) {
    (void)variant;
    paint(pen, disc(0, 0, 62), INK(0x182030, .bevel_px = 3, .relief = -0.6f, .grain = 0.025f));
    paint(pen, outline(disc(0, 0, 54), 3), INK(NEON, .clear = 0.75f, .blur_px = 9));
    paint(pen, outline(disc(0, 0, 54), 1.5f), INK(NEON, .clear = 0.35f));
    for (int i = 0; i < 60; i++)
        paint(pen_turned(pen, (float)i / 60), line(i % 5 ? 46 : 41, 0, 48, 0, 1.2f), INK(0x2f5870));
    for (int i = 0; i < 2; i++) {
        const float x = 24 * (float)i - 20;
        paint(pen, line(x, -18, x + 18, 0, 8), INK(0x27475e));
        paint(pen, line(x, 18, x + 18, 0, 8), INK(0x27475e));
    }
}

static void paint_heat(Pen pen, int variant) {
    (void)variant;
    paint_glow(pen, 0, 0, 64, EMBER, 0.55f);
}

// The lamp hangs on the wall above the middle of the top row.
static void paint_lamp_light(Pen pen, int variant) {
    paint_glow(pen, 0, -48, 48, variant ? FLAME : NEON, 0.26f);
}

static void paint_lamp(Pen pen, int variant) {
    const uint32_t rgb = variant ? FLAME : NEON;
    paint(pen, box(0, 11.5f, 22, 6, 3), INK(rgb, .clear = 0.45f, .blur_px = 8));
    paint(pen, box(0, 11.5f, 18, 3, 1.5f), INK(rgb_mix(rgb, 0xffffff, 0.6f)));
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
    paint(pen, variant ? box(9, 0, 8, 60, 0) : box(0, 10, 60, 8, 0),
          INK(0x02040a, .clear = 0.65f, .blur_px = 5));
    paint(along, box(0, 0, 60, 7, 0), INK(0x7a5138, .bevel_px = 3.5f, .relief = 0.7f));
    paint(along, box(0, 0, 4, 10, 1), INK(0x566178, .bevel_px = 2, .relief = 0.6f));
}

// Where each stamp lies in the tileset. Its variants follow it to the right.
static const struct {
    int column, row, side, variants;
    void (*paint)(Pen pen, int variant);
    bool solid;
} STAMPS[STAMP_COUNT] = {
    [STAMP_SLAB] = {0, 3, 2, 8, paint_slab, false},
    [STAMP_TREAD] = {0, 5, 1, 3, paint_tread, false},
    [STAMP_CERAMIC] = {3, 5, 1, 3, paint_ceramic, false},
    [STAMP_GRATE] = {6, 5, 1, 2, paint_grate, false},
    [STAMP_MOLTEN] = {8, 5, 1, 4, paint_molten, false},
    [STAMP_HAZARD] = {12, 5, 1, 2, paint_hazard, false},
    [STAMP_SPAWN_PAD] = {14, 5, 1, 1, paint_spawn_pad, false},
    [STAMP_PICKUP_PAD] = {15, 5, 1, 1, paint_pickup_pad, false},
    [STAMP_SHADOW] = {0, 6, 1, 8, paint_shadow, false},
    [STAMP_STAIN] = {8, 6, 1, 4, paint_stain, false},
    [STAMP_LAMP] = {12, 6, 1, 2, paint_lamp, false},
    [STAMP_PIPE] = {14, 6, 1, 2, paint_pipe, false},
    [STAMP_EMBLEM] = {0, 7, 4, 1, paint_emblem, false},
    [STAMP_HEAT] = {4, 7, 4, 1, paint_heat, false},
    [STAMP_LAMP_LIGHT] = {8, 7, 3, 2, paint_lamp_light, false},
    [STAMP_FURNACE] = {14, 7, 2, 1, paint_furnace, true},
    [STAMP_CRATE] = {14, 9, 1, 2, paint_crate, true},
    [STAMP_NEST] = {8, 10, 3, 1, paint_nest, false},
    [STAMP_MACHINERY] = {11, 10, 1, 3, paint_machinery, false},
};

int stamp_side(StampKind kind) { return STAMPS[kind].side; }

uint16_t stamp_tile(StampKind kind, uint32_t variant, int x, int y) {
    const int side = STAMPS[kind].side;
    const int column =
        STAMPS[kind].column + (int)(variant % (uint32_t)STAMPS[kind].variants) * side;
    return (uint16_t)(1 + (STAMPS[kind].row + y % side) * TILESET_COLUMNS + column + x % side);
}

static bool has_neighbour(unsigned neighbours, int index) {
    return neighbours >> index % NEIGHBOURS & 1;
}

// A corner shows only between two sides, which leaves 47 cases of the 256.
static unsigned without_hidden_corners(unsigned neighbours) {
    for (int corner = 1; corner < NEIGHBOURS; corner += 2)
        if (!has_neighbour(neighbours, corner - 1) || !has_neighbour(neighbours, corner + 1))
            neighbours &= ~(1u << corner);
    return neighbours;
}

uint16_t wall_tile(uint8_t neighbours) {
    uint16_t id = 1;
    for (unsigned earlier = 0; earlier < without_hidden_corners(neighbours); earlier++)
        if (without_hidden_corners(earlier) == earlier) id++;
    return id;
}

// Paints a band round each open neighbour. `lift_px` makes room for the wall's south face.
static void paint_wall_band(Pen pen, unsigned neighbours, float width_px, float lift_px, Ink ink) {
    for (int step = 0; step < NEIGHBOURS; step++) {
        const int i = step < 4 ? 2 * step + 1 : 2 * (step - 4); // Corners lie under sides.
        if (has_neighbour(neighbours, i)) continue;
        const int x = NEIGHBOUR_X[i], y = NEIGHBOUR_Y[i];
        if (i % 2 && !(has_neighbour(neighbours, i - 1) && has_neighbour(neighbours, i + 1)))
            continue;
        const float side = 2 * TILE_PX + 2 * width_px, reach = 1.5f * TILE_PX;
        paint(pen,
              box((float)x * reach, (float)y * reach - (y > 0 ? lift_px : 0), side, side, width_px),
              ink);
    }
}

static void paint_wall(Pen pen, unsigned neighbours) {
    fill(pen, WALL_TOP);
    paint_stripes(pen, 8, 2.5f, INK(0x1b2230));
    paint_wall_band(pen, neighbours, 10, WALL_FACE_PX, INK(0x2a3345));
    paint_wall_band(pen, neighbours, 7, WALL_FACE_PX,
                    INK(0x4a566e, .bevel_px = 1.5f, .relief = 0.35f, .grain = 0.03f));
    paint_wall_band(pen, neighbours, 2, WALL_FACE_PX, INK(rgb_mix(WALL_EDGE, 0xffffff, 0.15f)));
    if (!has_neighbour(neighbours, 4)) {
        const float face_y = (float)(TILE_PX - WALL_FACE_PX) / 2;
        paint(pen, box(0, face_y, 40, WALL_FACE_PX, 0), INK(0x1a202d));
        for (int i = -1; i <= 1; i += 2)
            paint(pen, box(8 * (float)i, face_y - 0.5f, 14, WALL_FACE_PX - 3, 1),
                  INK(WALL_FACE, .bevel_px = 1, .relief = 0.2f));
    }
}

static Pen pen_at(Canvas *canvas, uint16_t id, int side) {
    return (Pen){.canvas = canvas,
                 .x_px = (id - 1) % TILESET_COLUMNS * TILE_PX,
                 .y_px = (id - 1) / TILESET_COLUMNS * TILE_PX,
                 .width_px = side * TILE_PX,
                 .height_px = side * TILE_PX};
}

void tileset_paint(Canvas *canvas) {
    for (unsigned neighbours = 0; neighbours <= UINT8_MAX; neighbours++)
        if (without_hidden_corners(neighbours) == neighbours)
            paint_wall(pen_at(canvas, wall_tile((uint8_t)neighbours), 1), neighbours);
    for (StampKind kind = 0; kind < STAMP_COUNT; kind++) {
        for (int variant = 0; variant < STAMPS[kind].variants; variant++) {
            const uint16_t id = stamp_tile(kind, (uint32_t)variant, 0, 0);
            STAMPS[kind].paint(pen_at(canvas, id, STAMPS[kind].side), variant);
        }
    }
}

static bool is_solid(int index) {
    for (StampKind kind = 0; kind < STAMP_COUNT; kind++) {
        const int x = index % TILESET_COLUMNS - STAMPS[kind].column;
        const int y = index / TILESET_COLUMNS - STAMPS[kind].row, side = STAMPS[kind].side;
        if (x >= 0 && x < side * STAMPS[kind].variants && y >= 0 && y < side)
            return STAMPS[kind].solid;
    }
    return index < WALL_TILES;
}

void tileset_print(FILE *file) {
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<tileset version=\"1.8\" name=\"foundry\" tilewidth=\"%d\" tileheight=\"%d\""
            " tilecount=\"%d\" columns=\"%d\">\n"
            " <image source=\"tiles.png\" width=\"%d\" height=\"%d\"/>\n",
            TILE_PX, TILE_PX, TILESET_COLUMNS * TILESET_ROWS, TILESET_COLUMNS, TILESET_WIDTH_PX,
            TILESET_HEIGHT_PX);
    for (int index = 0; index < TILESET_COLUMNS * TILESET_ROWS; index++)
        if (is_solid(index))
            fprintf(file,
                    " <tile id=\"%d\"><properties>"
                    "<property name=\"solid\" type=\"bool\" value=\"true\"/>"
                    "</properties></tile>\n",
                    index);
    fputs("</tileset>\n", file);
}
