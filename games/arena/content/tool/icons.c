#include "games/arena/content/tool/icons.h"

#include "games/arena/content/atlas.h"

static void add(Pen pen, Shape shape) { paint(pen, shape, INK(0xffffff)); }

static void paint_pulse(Pen pen) {
    add(pen, box(-14, -8, 66, 22, 7));
    add(pen, box(34, -9, 50, 8, 2));
    for (int i = 0; i < 3; i++)
        add(pen, box(27 + 10 * (float)i, -9, 5, 18, 2));
    add(pen, line(-28, 0, -35, 21, 14));
}

static void paint_scatter(Pen pen) {
    add(pen, box(24, -14, 76, 7, 2));
    add(pen, box(24, -4, 76, 7, 2));
    add(pen, box(18, 8, 34, 10, 4));
    add(pen, box(-18, -6, 28, 24, 4));
    add(pen, line(-30, -2, -53, 11, 18));
}

static void paint_rocket(Pen pen) {
    add(pen, box(-12, -6, 76, 22, 2));
    add(pen, box(-56, -6, 10, 32, 3));
    add(pen, box(46, -6, 34, 28, 14));
    add(pen, box(-2, -21, 16, 10, 2));
    add(pen, line(-16, 6, -20, 22, 11));
    add(pen, line(12, 6, 12, 17, 9));
}

static void (*const WEAPON_PAINTERS[])(Pen pen) = {
    [WEAPON_PULSE] = paint_pulse,
    [WEAPON_SCATTER] = paint_scatter,
    [WEAPON_ROCKET] = paint_rocket,
};
ASSERT_ROW_PER_WEAPON(WEAPON_PAINTERS);

static void paint_creature(Pen pen) {
    add(pen, box(-10, 0, 46, 32, 16));
    add(pen, disc(23, 0, 12));
    for (int i = -1; i <= 1; i++) {
        add(pen, line(10 * (float)i - 6, 0, 26 * (float)i - 6, -29, 6));
        add(pen, line(10 * (float)i - 6, 0, 26 * (float)i - 6, 29, 6));
    }
}

static void paint_health(Pen pen) {
    add(pen, box(0, 0, 112, 40, 8));
    add(pen, box(0, 0, 40, 112, 8));
}

static void paint_dash(Pen pen) {
    add(pen, disc(30, 0, 30));
    for (int i = -1; i <= 1; i++)
        add(pen, line(i ? -38 : -56, 28 * (float)i, i ? -10 : -18, 28 * (float)i, 13));
}

static void paint_hit(Pen pen) {
    for (int i = 0; i < 4; i++)
        add(pen_turned(pen, 0.125f + (float)i / 4), line(36, 0, 70, 0, 11));
}

void icons_paint(Canvas *canvas) {
    static void (*const painters[ICONS_END])(Pen pen) = {[ICON_CREATURE] = paint_creature,
                                                         [ICON_HEALTH] = paint_health,
                                                         [ICON_DASH] = paint_dash,
                                                         [ICON_HIT] = paint_hit};
    for (int row = 0; row < ARENA_ICON_COUNT; row++) {
        const Pen pen = {canvas, 0, row * ICON_PX, ICON_PX, ICON_PX, 0};
        (row < WEAPON_COUNT ? WEAPON_PAINTERS[row] : painters[FIRST_GAME_ICON + row])(pen);
    }
}
