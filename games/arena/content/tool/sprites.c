#include "games/arena/content/tool/sprites.h"

#include "games/arena/content/atlas.h"
#include "shared/level/level.h"

// Each painter faces +x. `phase` runs from 0 towards 1 over the sheet's frames.

enum { BLACK = 0x05070c, WHITE = 0xffffff, GUNMETAL = 0x8793a8 };

static void paint_drop_shadow(Pen pen, float radius) {
    pen.turns = 0;
    paint(pen, disc(2, 3, radius), INK(BLACK, .clear = 0.5f, .blur_px = 5));
}

static void paint_hull(Pen pen, int tint, float phase) {
    (void)phase;
    const uint32_t rgb = rgb_of_tint(tint);
    paint_drop_shadow(pen, 12.5f);
    paint_part(pen, box(-9, 0, 8, 13, 2), 0x5a667d);
    paint_part(pen, disc(0, 0, 10.5f), rgb_mix(rgb, BLACK, 0.35f));
    paint_part(pen, box(0, -9, 14, 8, 3.5f), rgb);
    paint_part(pen, box(0, 9, 14, 8, 3.5f), rgb);
    paint_part(pen, disc(0, 0, 6.5f), rgb_mix(rgb, WHITE, 0.45f));
    paint(pen, box(3.2f, 0, 4, 8.5f, 2), INK(0x0b1526));
}

static void paint_feet(Pen pen, int variant, float phase) {
    (void)variant;
    const float stride = 8 * sine_of_turns(phase);
    paint_part(pen, box(stride, -6, 11, 6, 2.5f), GUNMETAL);
    paint_part(pen, box(-stride, 6, 11, 6, 2.5f), GUNMETAL);
}

static void paint_gun(Pen pen, int weapon, float phase) {
    (void)phase;
    const Ink light = INK(WEAPON_LABELS[weapon].rgb);
    if (weapon == WEAPON_ROCKET) {
        paint_part(pen, box(0, 0, 18, 7, 2), GUNMETAL);
        paint_part(pen, box(7, 0, 5, 9, 1.5f), light.rgb);
    } else if (weapon == WEAPON_SCATTER) {
        paint_part(pen, box(2, -2, 13, 3, 1), 0xc3ccdb);
        paint_part(pen, box(2, 2, 13, 3, 1), 0xc3ccdb);
        paint_part(pen, box(-4, 0, 8, 8, 2), GUNMETAL);
        paint(pen, box(-2, 0, 2, 6, 1), light);
    } else {
        paint_part(pen, box(3, 0, 14, 3, 1), 0xc3ccdb);
        paint_part(pen, box(-3, 0, 11, 6, 2), GUNMETAL);
        paint(pen, box(-2, 0, 7, 2, 1), light);
    }
}

static void paint_muzzle_flash(Pen pen, int weapon, float phase) {
    (void)phase;
    const uint32_t rgb = WEAPON_LABELS[weapon].rgb;
    const float spread = weapon == WEAPON_PULSE ? 4 : 8;
    paint_glow(pen, 0, 0, 16, rgb, 0.6f);
    for (int i = -1; i <= 1; i++)
        paint(pen, line(-4, 0, i ? 6 : 12, spread * (float)i, 2.5f),
              INK(rgb_mix(rgb, WHITE, 0.5f)));
    paint(pen, disc(-2, 0, 4), INK(WHITE, .blur_px = 3));
}

static void paint_projectile(Pen pen, int weapon, float phase) {
    (void)phase;
    const uint32_t rgb = WEAPON_LABELS[weapon].rgb;
    if (weapon == WEAPON_ROCKET) {
        paint_glow(pen, -4, 0, 10, rgb, 0.9f);
        paint(pen, line(-11, 0, -4, 0, 3), INK(0xffe9a8, .blur_px = 2));
        paint_part(pen, box(-2, 0, 3, 10, 1), rgb);
        paint_part(pen, box(6, 0, 9, 5, 2.5f), rgb);
        paint_part(pen, box(1.5f, 0, 9, 5, 1), 0xe4e9f2);
        return;
    }
    const float length = weapon == WEAPON_PULSE ? 8 : 4;
    paint(pen, line(-length, 0, length, 0, 6), INK(rgb, .clear = 0.4f, .blur_px = 5));
    paint(pen, line(-length / 3, 0, length, 0, 2.6f), INK(rgb_mix(rgb, WHITE, 0.8f)));
}

static void paint_creature(Pen pen, int mood, float phase) {
    static const uint32_t shells[MOOD_COUNT] = {0x9747d6, 0xd63fb4, WHITE};
    static const uint32_t eyes[MOOD_COUNT] = {0x9dff7a, 0xfff06b, WHITE};
    const uint32_t shell = shells[mood], limb = rgb_mix(shell, WHITE, 0.25f);
    paint_drop_shadow(pen, 8);
    for (int leg = 0; leg < 6; leg++) {
        const int pair = leg / 2;
        const float side = leg % 2 ? 1 : -1, hip = 3 * (float)(pair - 1);
        const float swing = 2.2f * sine_of_turns(phase + (float)(pair + leg % 2) / 2);
        paint(pen, line(hip, 3 * side, 1.8f * hip + swing + 1, 8 * side, 1.8f), INK(limb));
        paint(pen, line(1.8f * hip + swing + 1, 8 * side, 2.4f * hip + swing, 11 * side, 1.2f),
              INK(limb));
    }
    const float gape = mood == MOOD_CALM ? 1.5f : 3 + 1.5f * sine_of_turns(phase);
    paint(pen, line(7, -3, 12, -gape, 1.6f), INK(0xf0e2ff));
    paint(pen, line(7, 3, 12, gape, 1.6f), INK(0xf0e2ff));
    paint_part(pen, box(-4, 0, 13, 11, 5.5f), shell);
    paint(pen, box(-5, 0, 10, 1, 0), INK(BLACK, .clear = 0.5f));
    paint_part(pen, disc(4, 0, 4.5f), rgb_mix(shell, BLACK, 0.3f));
    paint(pen, disc(6, -2, 1.4f), INK(eyes[mood]));
    paint(pen, disc(6, 2, 1.4f), INK(eyes[mood]));
}

static void paint_pickup(Pen pen, int variant, float phase) {
    const uint32_t rgb = variant ? WEAPON_LABELS[variant].rgb : 0x56f08c;
    const float y = 2 * sine_of_turns(phase) - 2;
    paint_glow(pen, 0, 0, 22, rgb, 0.6f + 0.15f * sine_of_turns(phase));
    if (variant == WEAPON_ROCKET) {
        paint_part(pen, box(0, y + 7, 14, 5, 2), rgb);
        paint_part(pen, box(0, y - 5, 7, 12, 3.5f), rgb);
        paint_part(pen, box(0, y + 2, 7, 12, 1), 0xe4e9f2);
    } else if (variant) {
        for (int i = -1; i <= 1; i++) {
            paint_part(pen, box(6 * (float)i, y - 1, 5, 14, 2), rgb);
            paint_part(pen, box(6 * (float)i, y + 6, 5, 4, 0.5f), 0xe4e9f2);
        }
    } else {
        paint_part(pen, box(0, y, 18, 18, 4), 0xe4e9f2);
        paint(pen, box(0, y, 12, 4, 0.5f), INK(0x14a850));
        paint(pen, box(0, y, 4, 12, 0.5f), INK(0x14a850));
    }
}

static void paint_shield(Pen pen, int variant, float phase) {
    (void)variant;
    paint(pen, disc(0, 0, 18), INK(0x8fdcff, .clear = 0.85f));
    paint(pen, outline(disc(0, 0, 18), 2), INK(0xbdeeff, .clear = 0.3f, .blur_px = 3));
    for (int i = 0; i < 3; i++)
        paint_glow(pen_turned(pen, (phase + (float)i) / 3), 17.5f, 0, 4.5f, WHITE, 1);
}

static void paint_own_ring(Pen pen, int variant, float phase) {
    (void)variant;
    paint_glow(pen, 0, 0, 24, WHITE, 0.3f);
    paint(pen, outline(disc(0, 0, 20), 1), INK(WHITE, .clear = 0.65f));
    for (int i = 0; i < 4; i++)
        paint(pen_turned(pen, (phase + (float)i) / 4), line(20, -3, 20, 3, 2),
              INK(WHITE, .clear = 0.1f));
}

// A dark disc with a bright rim makes a player stand out on any floor.
static void paint_backing(Pen pen, int tint, float phase) {
    (void)phase;
    paint(pen, disc(0, 0, 19), INK(0x0b0f18, .clear = 0.3f));
    paint(pen, outline(disc(0, 0, 17), 2), INK(rgb_of_tint(tint)));
}

static void paint_spark(Pen pen, int tint, float phase) {
    paint_glow(pen, 0, 0, 6 - 3 * phase, rgb_of_tint(tint), 1 - phase);
    paint(pen, disc(0, 0, 2 - 1.4f * phase),
          INK(rgb_mix(WHITE, rgb_of_tint(tint), 0.4f + 0.6f * phase)));
}

static void paint_afterimage(Pen pen, int tint, float phase) {
    paint(pen, disc(0, 0, 11 - 6 * phase),
          INK(rgb_of_tint(tint), .clear = 0.6f + 0.4f * phase, .blur_px = 4));
}

static void paint_smoke(Pen pen, int variant, float phase) {
    (void)variant;
    const uint32_t rgb = phase < 0.2f ? 0xffb066 : 0x9aa1b0;
    paint_glow(pen, 0, 0, 6 + 6 * phase, rgb, 0.55f * (1 - phase));
}

static float eased_out(float phase) { return 1 - (1 - phase) * (1 - phase) * (1 - phase); }

static void paint_ripple(Pen pen, int variant, float phase) {
    (void)variant;
    paint(pen, outline(disc(0, 0, 10 + 23 * eased_out(phase)), 4 - 3 * phase),
          INK(0xd5f4ff, .clear = phase, .blur_px = 2));
}

static void paint_blast(Pen pen, int variant, float phase) {
    const float size = 0.35f + 0.65f * eased_out(phase), heat = (1 - phase) * (1 - phase);
    paint_glow(pen, 0, 0, 72, 0xff7a22, 0.8f * heat);
    for (int i = 0; i < 14; i++) {
        const Pen puff = pen_turned(pen, (float)i / 14 + 0.03f * noise(variant, i));
        const float reach = size * (28 + 12 * noise(1, i)), radius = size * (14 + 4 * noise(2, i));
        paint(puff, disc(reach, 0, radius),
              INK(rgb_mix(0x2c2a30, 0xff6a14, heat), .clear = 0.1f + 0.9f * phase, .blur_px = 9));
        paint_glow(puff, 0.7f * reach, 0, 1.3f * radius, 0xffc24d, heat);
    }
    paint_glow(pen, 0, 0, 44 * size, 0xfff8dc, heat);
    paint(pen, outline(disc(0, 0, 68 * size), 2.5f),
          INK(0xffe2b0, .clear = 1 - 0.8f * heat, .blur_px = 3));
}

// A dark well, which shows on any floor, with arms of sparks that wind down into it.
static void paint_ball(Pen pen, int fast, float phase) {
    (void)phase;
    enum { STUDS = 8 };
    const uint32_t stud = fast ? 0xffc24d : 0xc3ccdb;
    if (fast) paint_glow(pen, 0, 0, 24, 0xff7a22, 0.9f);
    paint_drop_shadow(pen, 15);
    for (int i = 0; i < STUDS; i++)
        paint_part(pen_turned(pen, (float)i / STUDS), box(14, 0, 7, 4.5f, 2), stud);
    paint(pen, disc(0, 0, 14), INK(BLACK));
    paint(pen, disc(0, 0, 13), INK(0x4d576b, .bevel_px = 11, .relief = 0.8f));
    for (int i = 0; i < STUDS / 2; i++)
        paint_part(pen_turned(pen, (float)(2 * i) / STUDS), disc(7, 0, 2), stud);
    pen.turns = 0;
    paint_glow(pen, -4, -5, 7, WHITE, 0.45f);
}

static void paint_chain_link(Pen pen, int on_edge, float phase) {
    (void)phase;
    if (on_edge) {
        paint_part(pen, box(0, 0, 10, 2.4f, 1.2f), 0xc3ccdb);
        return;
    }
    const Shape link = box(0, 0, 9, 5.5f, 2.7f);
    paint(pen, outline(link, 3.6f), INK(BLACK, .clear = 0.15f));
    paint(pen, outline(link, 1.8f), INK(GUNMETAL));
}

static void paint_anchor(Pen pen, int variant, float phase) {
    (void)variant, (void)phase;
    paint_part(pen, box(0, 0, 22, 22, 5), 0x4d576b);
    for (int i = 0; i < 4; i++)
        paint(pen_turned(pen, (float)i / 4), disc(7.5f, 7.5f, 1.5f), INK(0xc3ccdb));
    paint(pen, disc(0, 0, 7), INK(BLACK, .clear = 0.2f));
    paint(pen, outline(disc(0, 0, 5), 2.6f), INK(0xffc24d));
}

// A barrier that rises out of a track in the floor. Its cells join up along x.
static void paint_door(Pen pen, int variant, float phase) {
    (void)variant;
    enum { ENDLESS = 3 * CELL_PX, OPEN_RGB = 0x56f08c, SHUT_RGB = 0xff5a5a };
    const float frames = (float)SHEETS[SPRITE_DOOR].frames, risen = phase * frames / (frames - 1);
    paint(pen, box(0, 0, ENDLESS, 12, 0), INK(0x39435a, .bevel_px = 2, .relief = -0.5f));
    paint(pen, box(0, 0, ENDLESS, 6, 0), INK(BLACK, .clear = 0.1f));
    for (int x = -8; x <= 8; x += 16) {
        paint_glow(pen, (float)x, 0, 8, OPEN_RGB, 0.5f);
        paint(pen, box((float)x, 0, 7, 2, 1), INK(OPEN_RGB));
    }
    if (risen <= 0) return;
    const float depth = 6 + 24 * risen;
    paint_part(pen, box(0, 0, ENDLESS, depth, 0), 0x5a667d);
    paint(pen, box(0, 0, ENDLESS, 0.56f * depth, 0), INK(0x161b26, .bevel_px = 2, .relief = -0.4f));
    for (int x = -16; x <= 16; x += 8)
        paint(pen,
              line((float)x - 3 * risen, 0.19f * depth, (float)x + 3 * risen, -0.19f * depth, 3.4f),
              INK(0xffc24d));
    for (int side = -1; side <= 1; side += 2) {
        const float y = (float)side * 0.39f * depth;
        paint_glow(pen, 0, y, 9 * risen, SHUT_RGB, 0.6f);
        paint(pen, box(0, y, 10, 2.4f, 1.2f), INK(SHUT_RGB));
        for (int x = -12; x <= 12; x += 24)
            paint(pen, disc((float)x, y, 1.1f), INK(0xc3ccdb));
    }
}

static void (*const PAINTERS[SPRITE_KIND_COUNT])(Pen pen, int variant, float phase) = {
    [SPRITE_HULL] = paint_hull,
    [SPRITE_FEET] = paint_feet,
    [SPRITE_GUN] = paint_gun,
    [SPRITE_MUZZLE_FLASH] = paint_muzzle_flash,
    [SPRITE_PROJECTILE] = paint_projectile,
    [SPRITE_CREATURE] = paint_creature,
    [SPRITE_PICKUP] = paint_pickup,
    [SPRITE_SHIELD] = paint_shield,
    [SPRITE_OWN_RING] = paint_own_ring,
    [SPRITE_BACKING] = paint_backing,
    [SPRITE_SPARK] = paint_spark,
    [SPRITE_AFTERIMAGE] = paint_afterimage,
    [SPRITE_SMOKE] = paint_smoke,
    [SPRITE_RIPPLE] = paint_ripple,
    [SPRITE_BLAST] = paint_blast,
    [SPRITE_BALL] = paint_ball,
    [SPRITE_CHAIN_LINK] = paint_chain_link,
    [SPRITE_ANCHOR] = paint_anchor,
    [SPRITE_DOOR] = paint_door,
};

static void paint_sprite(Canvas *canvas, Sprite sprite) {
    const Sheet *sheet = &SHEETS[sprite.kind];
    const AtlasPlace place = atlas_place(sprite);
    const float turns = (float)sprite.direction / (float)sheet->directions;
    const Pen pen = {canvas, place.x_px, place.y_px, sheet->side_px, sheet->side_px, turns};
    PAINTERS[sprite.kind](pen, sprite.variant, (float)sprite.frame / (float)sheet->frames);
}

void sprites_paint(Canvas *canvas) {
    for (SpriteKind kind = 0; kind < SPRITE_KIND_COUNT; kind++)
        for (int variant = 0; variant < SHEETS[kind].variants; variant++)
            for (int frame = 0; frame < SHEETS[kind].frames; frame++)
                for (int direction = 0; direction < SHEETS[kind].directions; direction++)
                    paint_sprite(canvas, (Sprite){kind, variant, frame, direction});
}
