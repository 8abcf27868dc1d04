#include "client/view/hud/screens.h"

#include <assert.h>
#include <math.h>

#include "client/view/menu/title.h"

enum { CARD_WIDTH = 480, PADDING = 24, TITLE_HEIGHT = 68 };

enum { STRIP_TOP = 48, STRIP_HEIGHT = 30, BELOW_CATCH_UP = 98, KEYS_HEIGHT = 26 };

typedef struct {
    const char *title;
    Icon icon;
    Colour colour;
    bool busy;
    const char *keys; // May be NULL.
} Look;

// In the order of Screen, with no designators, so that the count shows a missing row.
static const Look LOOKS[] = {
    {0},
    {"Paused", ICON_PAUSE, COLOUR_ACCENT, false, NULL},
    {"Loading", ICON_FAST_FORWARD, COLOUR_ACCENT, true, NULL},
    {"Connecting", ICON_FAST_FORWARD, COLOUR_ACCENT, true, "Esc cancels"},
    {"Precaching", ICON_FAST_FORWARD, COLOUR_ACCENT, true, NULL},
    {"Saving", ICON_DISC, COLOUR_GOOD, true, NULL},
    {"Connection failed", ICON_WARNING, COLOUR_BAD, false, NULL},
    {"Disconnected", ICON_PAUSE, COLOUR_MUTED, false, NULL},
};
static_assert(COUNT_OF(LOOKS) == SCREEN_COUNT, "every screen has a look");

// With no progress to show, it sweeps from side to side.
static void draw_busy_bar(const Ui *ui, Box track, float progress, float clock_seconds) {
    if (progress >= 0) {
        ui_bar(ui, track, progress, COLOUR_ACCENT);
        return;
    }
    const float length = track.width / 4, share = 0.5f - 0.5f * cosf((float)M_PI * clock_seconds);
    ui_panel(ui, track, COLOUR_TRACK);
    ui_panel(ui, (Box){track.x + share * (track.width - length), track.y, length, track.height},
             COLOUR_ACCENT);
}

static void draw_card(const Ui *ui, const Scene *scene, const Look *look, float clock_seconds) {
    const TextStyle title = BOLD(26, COLOUR_TEXT);
    const TextStyle detail =
        REGULAR(15, COLOUR_MUTED, .align = ALIGN_CENTRE, .width_max = CARD_WIDTH - 2 * PADDING);
    const float detail_height = ui_paragraph_height(ui, detail, scene->screen_detail);
    const float body_height = TITLE_HEIGHT + detail_height + (look->busy ? 16.0f : 0) +
                              (detail_height > 0 ? PADDING : 8.0f);
    const char *keys =
        scene->lobby.travelling ? look->keys : NULL; // Only client travel can be cancelled.
    const float height = body_height + (keys ? (float)KEYS_HEIGHT : 0);
    const float logo_height = scene->world ? 0 : TITLE_LOGO_HEIGHT;
    const Box card = ui_centred(ui, (ui->height - height + logo_height) / 2, CARD_WIDTH, height);
    if (!scene->world) title_draw_logo(ui, card.y);

    ui_card(ui, card, look->colour);
    const float x = (ui->width - ui_text_width(ui, title, look->title) - 40) / 2;
    ui_icon(ui, x + 14, card.y + 39, 28, look->icon, look->colour);
    ui_text(ui, x + 40, card.y + 39, title, look->title);
    ui_paragraph(ui, ui->width / 2, card.y + TITLE_HEIGHT, detail, scene->screen_detail);
    if (look->busy)
        draw_busy_bar(ui, ui_centred(ui, card.y + body_height - PADDING, detail.width_max, 6),
                      scene->screen_progress, clock_seconds);
    if (keys)
        ui_text(ui, ui->width / 2, card.y + body_height + 4,
                BOLD(13, COLOUR_TEXT, .align = ALIGN_CENTRE), keys);
}

// One line under the clock, which hides next to nothing of the match.
static Box draw_strip(const Ui *ui, float top, const char *text, Icon icon, Colour colour) {
    const TextStyle style = BOLD(16, COLOUR_TEXT, .width_max = ui->width - 4 * UI_MARGIN - 56);
    const Box strip = ui_clear_of_players(
        ui, ui_centred(ui, top, ui_text_width(ui, style, text) + 56, STRIP_HEIGHT));
    const float y = strip.y + STRIP_HEIGHT / 2.0f + 1;
    ui_card(ui, strip, colour);
    ui_icon(ui, strip.x + 22, y, 18, icon, colour);
    ui_text(ui, strip.x + 40, y, style, text);
    return strip;
}

void screens_draw(const Ui *ui, const Scene *scene, float clock_seconds) {
    const Look *look = &LOOKS[scene->screen];
    float strip_top = scene->catch_up.phase == PHASE_LIVE ? STRIP_TOP : BELOW_CATCH_UP;
    if (!scene->world) title_draw_backdrop(ui, clock_seconds);
    if (scene->world && scene->screen != SCREEN_NONE && screen_shows_play(scene->screen)) {
        const Box strip = draw_strip(ui, strip_top, look->title, look->icon, look->colour);
        draw_busy_bar(ui, ui_centred(ui, strip.y + strip.height - 3, strip.width - 12, 3),
                      scene->screen_progress, clock_seconds);
        strip_top += STRIP_HEIGHT + 4;
    } else if (scene->screen != SCREEN_NONE) {
        if (scene->world) ui_fill(ui, ui_whole(ui), colour_faded(COLOUR_BACKDROP, 0.55f));
        draw_card(ui, scene, look, clock_seconds);
    }
    if (scene->banner && scene->banner[0] != '\0')
        draw_strip(ui, strip_top, scene->banner, ICON_FAST_FORWARD, COLOUR_PORTAL);
}
