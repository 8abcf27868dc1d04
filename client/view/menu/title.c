#include "client/view/menu/title.h"

#include <math.h>

enum { GRID = 40, STREAKS = 28, STREAK_PIECES = 6 };

float title_scatter(int index, float irrational) { return fmodf((float)index * irrational, 1); }

void title_draw_backdrop(const Ui *ui, float clock_seconds) {
    const Colour line = 0xff1a2232;
    ui_fill(ui, ui_whole(ui), 0xff151b29);
    for (int x = (int)ui->width / 2 % GRID; x < (int)ui->width; x += GRID)
        ui_fill(ui, (Box){(float)x, 0, 1.3f, ui->height}, line);
    for (int y = (int)ui->height / 2 % GRID; y < (int)ui->height; y += GRID)
        ui_fill(ui, (Box){0, (float)y, ui->width, 1.3f}, line);

    for (int i = 1; i <= STREAKS; i++) {
        const float nearness = 0.25f + 0.75f * title_scatter(i, 0.4142f), piece = 40 * nearness;
        const float lap = fmodf(title_scatter(i, 0.7549f) + 0.16f * nearness * clock_seconds, 1);
        const float x = lap * (ui->width + STREAK_PIECES * piece) - STREAK_PIECES * piece;
        for (int n = 0; n < STREAK_PIECES; n++)
            ui_fill(ui,
                    (Box){x + (float)n * piece, title_scatter(i, 0.618f) * ui->height, piece, 2},
                    colour_faded(i % 3 ? COLOUR_ACCENT : COLOUR_WARP,
                                 0.06f * nearness * (float)(n + 1)));
    }
}

void title_draw_logo(const Ui *ui, float bottom) {
    const TextStyle tick = BOLD(64, COLOUR_TEXT), warp = BOLD(64, COLOUR_WARP);
    const float mark = 60, gap = 12, y = bottom - 0.6f * TITLE_LOGO_HEIGHT;
    float x = (ui->width - ui_text_width(ui, tick, "TICKWARP") - gap - mark) / 2;
    x += ui_text(ui, x, y, tick, "TICK");
    x += ui_text(ui, x, y, warp, "WARP");
    ui_icon(ui, x + gap + mark / 2, y, mark, ICON_FAST_FORWARD, COLOUR_WARP);
}
