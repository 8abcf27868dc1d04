#include "games/arena/content/tool/theme.h"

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
