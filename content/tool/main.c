// Paints the engine's images, the same bytes every time. `make content` runs it.
#include <stdio.h>
#include <stdlib.h>

#include "content/art.h"
#include "content/tool/canvas.h"
#include "shared/level/level.h"

enum { BLACK = 0x05070c, WHITE = 0xffffff };

static void add(Pen pen, Shape shape) { paint(pen, shape, INK(WHITE)); }

static void add_chevron(Pen pen, float tip_x, float size, float width) {
    add(pen, line(tip_x - size, -size, tip_x, 0, width));
    add(pen, line(tip_x - size, size, tip_x, 0, width));
}

static void paint_crosshair(Pen pen) {
    add(pen, disc(0, 0, 7));
    for (int i = 0; i < 4; i++)
        add(pen_turned(pen, (float)i / 4), line(30, 0, 56, 0, 10));
}

static void paint_fast_forward(Pen pen) {
    add_chevron(pen, -4, 42, 23);
    add_chevron(pen, 48, 42, 23);
}

static void paint_pause(Pen pen) {
    add(pen, box(-25, 0, 30, 100, 8));
    add(pen, box(25, 0, 30, 100, 8));
}

static void paint_warning(Pen pen) {
    add(pen, outline(disc(0, 0, 54), 11));
    add(pen, line(0, -27, 0, 5, 14));
    add(pen, disc(0, 28, 8.5f));
}

static void paint_disc(Pen pen) { add(pen, disc(0, 0, (float)ICON_PX / 2)); }

static void paint_portal(Pen pen, int lit, float phase) {
    enum { ARMS = 3, SPARKS = 22, STUDS = 6 };
    const uint32_t bright = rgb_mix(PORTAL_RGB, WHITE, lit ? 0.8f : 0.3f);
    const Shape rim = disc(0, 0, PORTAL_RADIUS_PX);
    paint(pen, outline(rim, 10), INK(PORTAL_RGB, .clear = lit ? 0.1f : 0.5f, .blur_px = 16));
    paint(pen, rim, INK(0x04181c, .clear = 0.08f));
    paint_glow(pen, 0, 0, 26, PORTAL_RGB, lit ? 0.9f : 0.4f);
    for (int arm = 0; arm < ARMS; arm++) {
        for (int i = 0; i < SPARKS; i++) {
            const float depth = (float)i / SPARKS;
            paint(pen_turned(pen, (phase + (float)arm) / ARMS + 0.55f * depth),
                  disc(25 - 22 * depth, 0, 2.4f - 1.4f * depth),
                  INK(rgb_mix(0x14a08c, bright, depth), .clear = 0.35f, .blur_px = 3));
        }
    }
    paint(pen, outline(rim, 5), INK(BLACK, .clear = 0.4f));
    paint(pen, outline(rim, 2.5f), INK(bright));
    for (int i = 0; i < STUDS; i++)
        paint_part(pen_turned(pen, ((float)i - phase) / STUDS), box(PORTAL_RADIUS_PX, 0, 4, 8, 2),
                   bright);
}

static bool write_icons(const char *folder) {
    static void (*const painters[FIRST_GAME_ICON])(Pen pen) = {[ICON_CROSSHAIR] = paint_crosshair,
                                                               [ICON_FAST_FORWARD] =
                                                                   paint_fast_forward,
                                                               [ICON_PAUSE] = paint_pause,
                                                               [ICON_WARNING] = paint_warning,
                                                               [ICON_DISC] = paint_disc};
    Canvas canvas = canvas_create(ICON_PX, FIRST_GAME_ICON * ICON_PX);
    for (Icon icon = 0; icon < FIRST_GAME_ICON; icon++)
        painters[icon]((Pen){&canvas, 0, icon * ICON_PX, ICON_PX, ICON_PX, 0});
    return canvas_save_art(&canvas, folder, "icons.png");
}

static bool write_portal(const char *folder) {
    const int side = PORTAL_SIDE_PX;
    Canvas canvas = canvas_create(PORTAL_FRAMES * side, 2 * side);
    for (int lit = 0; lit < 2; lit++)
        for (int frame = 0; frame < PORTAL_FRAMES; frame++)
            paint_portal((Pen){&canvas, frame * side, lit * side, side, side, 0}, lit,
                         (float)frame / PORTAL_FRAMES);
    return canvas_save_art(&canvas, folder, "portal.png");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s CONTENT-FOLDER\n", argv[0]);
        return 2;
    }
    return write_icons(argv[1]) && write_portal(argv[1]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
