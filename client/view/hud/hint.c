#include "client/view/hud/hint.h"

#include "client/view/hud/hud.h"
#include "client/view/input/key_label.h"

enum { WIDTH = 560, HEIGHT = 96, CAP_HEIGHT = 24, CAP_PADDING = 8 };

static float cap_width(const Ui *ui, const char *key) {
    return ui_text_width(ui, BOLD(14, COLOUR_TEXT), key) + 2 * CAP_PADDING;
}

// A key's cap and what it does, centred on x.
static void draw_key(const Ui *ui, float x, float y, const char *key, const char *use,
                     Colour colour) {
    const TextStyle style = REGULAR(14, colour);
    const float cap = cap_width(ui, key);
    x -= (cap + CAP_PADDING + ui_text_width(ui, style, use)) / 2;
    ui_panel(ui, (Box){x, y - CAP_HEIGHT / 2.0f, cap, CAP_HEIGHT}, COLOUR_TRACK);
    ui_text(ui, x + CAP_PADDING, y, BOLD(14, colour), key);
    ui_text(ui, x + cap + CAP_PADDING, y, style, use);
}

void hint_draw(const Ui *ui, const Scene *scene, int64_t shown_us) {
    const Settings *settings = scene->settings;
    Ui fading = *ui;
    fading.opacity = CLAMP((float)seconds_from_us(HINT_US - shown_us), 0, 1);
    // In a game with no gauges the card takes their row, so that it covers less of the play.
    const bool has_gauges = game_view_of(scene->world->game)->draw_hud != NULL;
    const float bottom = ui->height - HUD_FOOT_HEIGHT + (float)(has_gauges ? -6 : GAUGE_HEIGHT);
    const Box card = ui_clear_of_players(ui, ui_centred(ui, bottom - HEIGHT, WIDTH, HEIGHT));
    const float x = ui->width / 2, y = card.y + 28;
    ui_card(&fading, card, COLOUR_ACCENT);
    draw_key(&fading, x - 205, y, key_label_of_moves(settings).text, "move", COLOUR_TEXT);
    const Action *actions = scene->world->game->actions;
    const int count = MIN(action_count(actions), 2);
    for (int i = 0; i < count; i++)
        draw_key(&fading, count == 1 ? x + 10 : x - 55 + 145 * (float)i, y,
                 action_first_key(settings, &actions[i]).text, action_hint(&actions[i]),
                 COLOUR_TEXT);
    draw_key(&fading, x + 212, y, "Esc", "menu", COLOUR_TEXT);
    draw_key(&fading, x, y + 40, key_label(settings, KEY_STALL).text,
             "freezes your game for 5 s. Then watch it warp back to now.", COLOUR_WARP);
}
