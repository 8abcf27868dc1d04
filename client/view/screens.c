#include "client/view/screens.h"

#include <math.h>

enum { CARD_WIDTH = 480, PADDING = 24, TITLE_HEIGHT = 68, LOGO_HEIGHT = 90, GRID = 40 };

static const struct {
    const char *title;
    Icon icon;
    Colour colour;
    bool busy;
} LOOKS[] = {
    [SCREEN_PAUSED] = {"Paused", ICON_PAUSE, COLOUR_ACCENT, false},
    [SCREEN_LOADING] = {"Loading", ICON_FAST_FORWARD, COLOUR_ACCENT, true},
    [SCREEN_CONNECTING] = {"Connecting", ICON_FAST_FORWARD, COLOUR_ACCENT, true},
    [SCREEN_PRECACHING] = {"Precaching", ICON_FAST_FORWARD, COLOUR_ACCENT, true},
    [SCREEN_FAILED] = {"Connection failed", ICON_WARNING, COLOUR_BAD, false},
};

static void draw_backdrop(const Ui *ui) {
    const Colour line = 0xff1a2232;
    ui_fill(ui, ui_whole(ui), 0xff151b29);
    for (int x = (int)ui->width / 2 % GRID; x < (int)ui->width; x += GRID)
        ui_fill(ui, (Box){(float)x, 0, 1.3f, ui->height}, line);
    for (int y = (int)ui->height / 2 % GRID; y < (int)ui->height; y += GRID)
        ui_fill(ui, (Box){0, (float)y, ui->width, 1.3f}, line);
}

static void draw_logo(const Ui *ui, float y) {
    const TextStyle tick = BOLD(52, COLOUR_TEXT), warp = BOLD(52, COLOUR_WARP);
    const float mark = 50, gap = 10;
    float x = (ui->width - ui_text_width(ui, tick, "TICKWARP") - gap - mark) / 2;
    x += ui_text(ui, x, y, tick, "TICK");
    x += ui_text(ui, x, y, warp, "WARP");
    ui_icon(ui, x + gap + mark / 2, y, mark, ICON_FAST_FORWARD, COLOUR_WARP);
}

// It shows life, not progress: how long a server will take is unknown.
static void draw_busy_bar(const Ui *ui, Box track, float clock_seconds) {
    const float length = track.width / 4, share = 0.5f - 0.5f * cosf((float)M_PI * clock_seconds);
    ui_panel(ui, track, COLOUR_TRACK);
    ui_panel(ui, (Box){track.x + share * (track.width - length), track.y, length, track.height},
             COLOUR_ACCENT);
}

void screens_draw(const Ui *ui, const Scene *scene, float clock_seconds) {
    if (!scene->world)
        draw_backdrop(ui);
    else if (scene->screen != SCREEN_NONE)
        ui_fill(ui, ui_whole(ui), colour_faded(COLOUR_BACKDROP, 0.55f));
    if (scene->screen == SCREEN_NONE) return;

    const TextStyle title = BOLD(26, COLOUR_TEXT);
    const TextStyle detail =
        REGULAR(15, COLOUR_MUTED, .align = ALIGN_CENTRE, .width_max = CARD_WIDTH - 2 * PADDING);
    const bool busy = LOOKS[scene->screen].busy;
    const float detail_height = ui_paragraph_height(ui, detail, scene->screen_detail);
    const float height =
        TITLE_HEIGHT + detail_height + (busy ? 16.0f : 0) + (detail_height > 0 ? PADDING : 8.0f);
    const float logo_height = scene->world ? 0 : LOGO_HEIGHT;
    const Box card = ui_centred(ui, (ui->height - height + logo_height) / 2, CARD_WIDTH, height);
    if (!scene->world) draw_logo(ui, card.y - logo_height + 30);

    ui_card(ui, card, LOOKS[scene->screen].colour);
    const float x = (ui->width - ui_text_width(ui, title, LOOKS[scene->screen].title) - 40) / 2;
    ui_icon(ui, x + 14, card.y + 39, 28, LOOKS[scene->screen].icon, LOOKS[scene->screen].colour);
    ui_text(ui, x + 40, card.y + 39, title, LOOKS[scene->screen].title);
    ui_paragraph(ui, ui->width / 2, card.y + TITLE_HEIGHT, detail, scene->screen_detail);
    if (busy)
        draw_busy_bar(ui, ui_centred(ui, card.y + height - PADDING, detail.width_max, 4),
                      clock_seconds);
}
