#include "games/arena/content/tool/tileset.h"

void fill(Pen pen, Ink ink) { paint(pen, box(0, 0, 999, 999, 0), ink); }

void paint_blobs(Pen pen, int seed, int count, float radius, Ink ink) {
    const float reach = (float)pen.width_px / 2 - 1.3f * radius - ink.blur_px / 2;
    for (int i = 0; i < 3 * count; i += 3)
        paint(pen,
              disc(reach * noise(seed, i), reach * noise(seed, i + 1),
                   radius * (1 + 0.3f * noise(seed, i + 2))),
              ink);
}

void paint_crack(Pen pen, int seed, float reach, Ink ink) {
    const Pen along = pen_turned(pen, noise(seed, 9));
    for (int i = 0; i < 4; i++) {
        const float x = reach * ((float)i / 2 - 1), y = reach / 4 * noise(seed, i);
        paint(along, line(x, y, x + reach / 2, reach / 4 * noise(seed, i + 1), 0.9f), ink);
        if (i == 2) paint(along, line(x, y, reach / 3, reach * 0.6f, 0.7f), ink);
    }
}

void paint_fringe(Pen pen, int sides, float radius, Ink ink) {
    for (int side = 0; side < 4; side++)
        for (int i = -3; sides >> side & 1 && i <= 3; i++)
            paint(pen_turned(pen, (float)side / 4),
                  disc(5.3f * (float)i, -17, radius * (1 + 0.4f * noise(side, (i + 3) % 6))), ink);
}

void paint_beam_shadow(Pen pen, bool down) {
    paint(pen, down ? box(9, 0, 8, 60, 0) : box(0, 10, 60, 8, 0),
          INK(0x02040a, .clear = 0.65f, .blur_px = 5));
}

enum { WALL_TILES = 47, WALL_FACE_PX = 9 };

const int NEIGHBOUR_X[NEIGHBOURS] = {0, 1, 1, 1, 0, -1, -1, -1};
const int NEIGHBOUR_Y[NEIGHBOURS] = {-1, -1, 0, 1, 1, 1, 0, -1};

static void paint_shadow(Pen pen, int sides) {
    // One shape for each wall that casts, long enough to run on into the next tile.
    const Ink shade = INK(0x02040a, .clear = 0.4f, .blur_px = 14);
    const bool corner = sides & SHADOW_NORTH_WEST;
    if (sides & SHADOW_NORTH) paint(pen, box(corner ? 0 : 40, -38, 100, 60, 6), shade);
    if (sides & SHADOW_WEST) paint(pen, box(-40, corner ? 0 : 40, 60, 100, 6), shade);
    if (sides == SHADOW_NORTH_WEST) paint(pen, box(-40, -38, 60, 60, 6), shade);
}

static void paint_nest(Pen pen, int variant) {
    paint_glow(pen, 0, 0, 48, 0x7a2f96, 0.7f);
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

static void paint_spawn_pad(Pen pen, const Theme *theme) {
    paint(pen, disc(0, 0, 14.5f), INK(theme->pad_rgb, .bevel_px = 2, .relief = -0.6f));
    paint(pen, outline(disc(0, 0, 10.5f), 1.5f), INK(theme->pad_light_rgb, .clear = 0.55f));
    for (int i = 0; i < 2; i++)
        paint(pen_turned(pen, 0.125f + (float)i / 4), box(0, 0, 25, 4, 0), INK(theme->pad_rgb));
}

static void paint_pickup_pad(Pen pen, const Theme *theme) {
    const uint32_t rim = rgb_mix(theme->pad_rgb, theme->wall.bands[1], 0.7f);
    paint(pen, box(0, 0, 30, 30, 8), INK(rim, .bevel_px = 2, .relief = 0.5f));
    paint(pen, box(0, 0, 22, 22, 6),
          INK(rgb_mix(theme->pad_rgb, 0, 0.2f), .bevel_px = 2, .relief = -0.6f));
}

static void paint_emblem(Pen pen, const Theme *theme) {
    const uint32_t light = theme->pad_light_rgb;
    const Ink inlay = INK(rgb_mix(theme->pad_rgb, light, 0.25f));
    paint(pen, disc(0, 0, 62),
          INK(theme->pad_rgb, .bevel_px = 3, .relief = -0.6f, .grain = 0.025f));
    paint(pen, outline(disc(0, 0, 54), 3), INK(light, .clear = 0.75f, .blur_px = 9));
    paint(pen, outline(disc(0, 0, 54), 1.5f), INK(light, .clear = 0.35f));
    for (int i = 0; i < 60; i++)
        paint(pen_turned(pen, (float)i / 60), line(i % 5 ? 46 : 41, 0, 48, 0, 1.2f), inlay);
    for (int i = 0; i < 2; i++) {
        const float x = 24 * (float)i - 20;
        paint(pen, line(x, -18, x + 18, 0, 8), inlay);
        paint(pen, line(x, 18, x + 18, 0, 8), inlay);
    }
}

static void paint_lamp(Pen pen, uint32_t rgb) {
    paint(pen, box(0, 11.5f, 22, 6, 3), INK(rgb, .clear = 0.45f, .blur_px = 8));
    paint(pen, box(0, 11.5f, 18, 3, 1.5f), INK(rgb_mix(rgb, 0xffffff, 0.6f)));
}

static void paint_stamp(Pen pen, const Theme *theme, StampKind kind, int variant) {
    switch (kind) {
    case STAMP_SHADOW:
        paint_shadow(pen, variant);
        break;
    case STAMP_NEST:
        paint_nest(pen, variant);
        break;
    case STAMP_SPAWN_PAD:
        paint_spawn_pad(pen, theme);
        break;
    case STAMP_PICKUP_PAD:
        paint_pickup_pad(pen, theme);
        break;
    case STAMP_EMBLEM:
        paint_emblem(pen, theme);
        break;
    case STAMP_BEACON_LIGHT:
        paint_glow(pen, 0, 0, 64, theme->beacon_rgb, 0.55f);
        break;
    case STAMP_LAMP:
        paint_lamp(pen, theme->lamp_rgbs[variant]);
        break;
    case STAMP_LAMP_LIGHT: // The lamp hangs on the wall above the middle of the top row.
        paint_glow(pen, 0, -48, 48, theme->lamp_rgbs[variant], 0.26f);
        break;
    default:
        if (theme->painters[kind]) theme->painters[kind](pen, variant);
        break;
    }
}

// Where each stamp lies in the tileset. Its variants follow it to the right.
static const struct {
    int column, row, side, variants;
    bool solid;
} STAMPS[STAMP_COUNT] = {
    [STAMP_GROUND] = {0, 3, 2, 8, false},     [STAMP_PATH] = {0, 5, 1, 8, false},
    [STAMP_LAIR] = {0, 11, 1, 8, false},      [STAMP_PATCH] = {0, 12, 1, 8, false},
    [STAMP_CHANNEL] = {8, 5, 1, 4, false},    [STAMP_THRESHOLD] = {12, 5, 1, 2, false},
    [STAMP_SPAWN_PAD] = {14, 5, 1, 1, false}, [STAMP_PICKUP_PAD] = {15, 5, 1, 1, false},
    [STAMP_SHADOW] = {0, 6, 1, 8, false},     [STAMP_STAIN] = {8, 6, 1, 4, false},
    [STAMP_LAMP] = {12, 6, 1, 2, false},      [STAMP_BEAM] = {14, 6, 1, 2, false},
    [STAMP_EMBLEM] = {0, 7, 4, 1, false},     [STAMP_BEACON_LIGHT] = {4, 7, 4, 1, false},
    [STAMP_LAMP_LIGHT] = {8, 7, 3, 2, false}, [STAMP_BEACON] = {14, 7, 2, 1, true},
    [STAMP_BLOCK] = {14, 9, 1, 2, true},      [STAMP_NEST] = {8, 10, 3, 1, false},
    [STAMP_ROOF] = {11, 10, 1, 3, false},     [STAMP_FRINGE] = {0, 13, 1, 16, false},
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

static void paint_wall(Pen pen, const WallLook *look, unsigned neighbours) {
    look->paint_top(pen);
    paint_wall_band(pen, neighbours, 10, WALL_FACE_PX, INK(look->bands[0]));
    paint_wall_band(pen, neighbours, 7, WALL_FACE_PX,
                    INK(look->bands[1], .bevel_px = 1.5f, .relief = 0.35f, .grain = 0.03f));
    paint_wall_band(pen, neighbours, 2, WALL_FACE_PX, INK(look->bands[2]));
    if (!has_neighbour(neighbours, 4)) {
        const float face_y = (float)(TILE_PX - WALL_FACE_PX) / 2;
        paint(pen, box(0, face_y, 40, WALL_FACE_PX, 0), INK(look->joint));
        for (int i = -1; i <= 1; i += 2)
            paint(pen, box(8 * (float)i, face_y - 0.5f, 14, WALL_FACE_PX - 3, 1),
                  INK(look->face, .bevel_px = 1, .relief = 0.2f));
    }
}

static Pen pen_at(Canvas *canvas, uint16_t id, int side) {
    return (Pen){.canvas = canvas,
                 .x_px = (id - 1) % TILESET_COLUMNS * TILE_PX,
                 .y_px = (id - 1) / TILESET_COLUMNS * TILE_PX,
                 .width_px = side * TILE_PX,
                 .height_px = side * TILE_PX};
}

void tileset_paint(Canvas *canvas, const Theme *theme) {
    for (unsigned neighbours = 0; neighbours <= UINT8_MAX; neighbours++)
        if (without_hidden_corners(neighbours) == neighbours)
            paint_wall(pen_at(canvas, wall_tile((uint8_t)neighbours), 1), &theme->wall, neighbours);
    for (StampKind kind = 0; kind < STAMP_COUNT; kind++) {
        for (int variant = 0; variant < STAMPS[kind].variants; variant++) {
            const uint16_t id = stamp_tile(kind, (uint32_t)variant, 0, 0);
            paint_stamp(pen_at(canvas, id, STAMPS[kind].side), theme, kind, variant);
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

void tileset_print(FILE *file, const char *name) {
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<tileset version=\"1.8\" name=\"%s\" tilewidth=\"%d\" tileheight=\"%d\""
            " tilecount=\"%d\" columns=\"%d\">\n"
            " <image source=\"%s.png\" width=\"%d\" height=\"%d\"/>\n",
            name, TILE_PX, TILE_PX, TILESET_COLUMNS * TILESET_ROWS, TILESET_COLUMNS, name,
            TILESET_WIDTH_PX, TILESET_HEIGHT_PX);
    for (int index = 0; index < TILESET_COLUMNS * TILESET_ROWS; index++)
        if (is_solid(index))
            fprintf(file,
                    " <tile id=\"%d\"><properties>"
                    "<property name=\"solid\" type=\"bool\" value=\"true\"/>"
                    "</properties></tile>\n",
                    index);
    fputs("</tileset>\n", file);
}
