// Paints the images that repeat around the rink and the pond. `make content` runs it.
#include <stdio.h>
#include <stdlib.h>

#include "content/tool/canvas.h"

enum {
    SIDE_PX = 192,
    SEAT_WIDTH_PX = 16,
    SEAT_DEPTH_PX = 24,
    SEAT_ROWS = 4,
    STANDS_RGB = 0x141a2a
};

static uint32_t dimmed(uint32_t rgb) { return rgb_mix(rgb, STANDS_RGB, 0.45f); }

static void paint_seat(Pen pen, int seat) {
    static const uint32_t SHIRTS[] = {0xd84450, 0x3c6cd8, 0xc8b048, 0x8890a0};
    paint(pen, box(0, 0, SEAT_WIDTH_PX, SEAT_DEPTH_PX, 0), INK(STANDS_RGB));
    paint(pen, box(0, 10, SEAT_WIDTH_PX, 4, 0), INK(0x0d111b));
    paint(pen, box(0, 0, 10, 8, 4), INK(0x202840));
    if (noise(1, seat) > 0.6f) return; // The seat is empty.
    const float x = noise(2, seat);
    paint(pen, box(x, 1, 13, 10, 5), INK(dimmed(SHIRTS[(int)(2 * noise(3, seat) + 2) % 4])));
    paint(pen, disc(x, -2, 3.5f),
          INK(dimmed(rgb_mix(0xf0c090, 0x603820, (noise(4, seat) + 1) / 2))));
}

static bool write_crowd(const char *folder) {
    const int columns = SIDE_PX / SEAT_WIDTH_PX;
    Canvas canvas = canvas_create(SIDE_PX, SEAT_ROWS * SEAT_DEPTH_PX);
    for (int seat = 0; seat < SEAT_ROWS * columns; seat++)
        paint_seat((Pen){&canvas, seat % columns * SEAT_WIDTH_PX, seat / columns * SEAT_DEPTH_PX,
                         SEAT_WIDTH_PX, SEAT_DEPTH_PX, 0},
                   seat);
    return canvas_save_art(&canvas, folder, "crowd.png");
}

// A fir from above: three rings of boughs, with snow on the tip.
static void paint_fir(Pen pen, float x, float y, float radius) {
    enum { RINGS = 3, BOUGHS = 10 };
    paint(pen, disc(x + 4, y + 5, radius), INK(0x2c3c5c, .clear = 0.4f, .blur_px = 6));
    for (int ring = 0; ring < RINGS; ring++) {
        const float reach = radius * (1 - 0.28f * (float)ring);
        const Ink ink = INK(rgb_mix(0x10302e, 0x2c6858, (float)ring / (RINGS - 1)));
        paint(pen, disc(x, y, 0.75f * reach), ink);
        for (int bough = 0; bough < BOUGHS; bough++) {
            const float turns = ((float)bough + (float)ring / 2) / BOUGHS;
            paint(pen,
                  disc(x + 0.72f * reach * sine_of_turns(turns + 0.25f),
                       y + 0.72f * reach * sine_of_turns(turns), 0.28f * reach),
                  ink);
        }
    }
    paint(pen, disc(x, y, radius / 7), INK(0xc0d0dc));
}

// Nothing reaches the image's edge, so that it repeats without a seam.
static bool write_forest(const char *folder) {
    static const struct {
        float x, y, radius;
    } FIRS[] = {{-66, -62, 21}, {23, -74, 16}, {62, 0, 23},
                {-18, 16, 18},  {-74, 64, 15}, {28, 68, 19}};
    Canvas canvas = canvas_create(SIDE_PX, SIDE_PX);
    const Pen pen = {&canvas, 0, 0, SIDE_PX, SIDE_PX, 0};
    paint(pen, box(0, 0, SIDE_PX, SIDE_PX, 0), INK(0x465c7e));
    for (int drift = 0; drift < 8; drift++)
        paint(pen, box(56 * noise(5, drift), 76 * noise(6, drift), 52, 12, 6),
              INK(0x587094, .clear = 0.5f, .blur_px = 24));
    for (size_t i = 0; i < sizeof FIRS / sizeof FIRS[0]; i++)
        paint_fir(pen, FIRS[i].x, FIRS[i].y, FIRS[i].radius);
    return canvas_save_art(&canvas, folder, "forest.png");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s CONTENT-FOLDER\n", argv[0]);
        return 2;
    }
    return write_crowd(argv[1]) && write_forest(argv[1]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
