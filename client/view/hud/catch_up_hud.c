#include "client/view/hud/catch_up_hud.h"

#include <math.h>

#include "client/view/hud/hud.h"

// The banner is one low strip under the clock, so that it stays clear of the player.
enum { BANNER_TOP = 48, BANNER_WIDTH = 440, BANNER_HEIGHT = 44, STREAK_SPACING = 28 };
enum { USUAL_STALL_TICKS = 5 * TICKS_PER_SECOND }; // These fill the bar during a stall.

static float random_share(Random *random) { return (float)random_below(random, 1024) / 1024; }

// Lines that rush from left to right, each in a lane of its own.
void catch_up_hud_draw_streaks(const Ui *ui, Box box, float clock_seconds) {
    Random lanes = {0};
    const int count = (int)(box.height / STREAK_SPACING);
    for (int i = 0; i < count; i++) {
        const float pace = 1 + random_share(&lanes), length = 110 * pace;
        const float head =
            fmodf(random_share(&lanes) + pace * clock_seconds, 1) * (box.width + length);
        const float y = box.y + ((float)i + random_share(&lanes)) * STREAK_SPACING;
        for (int part = 1; part <= 4; part++) {
            const float left = MAX(head - length * (float)part / 4, 0);
            const float right = MIN(head - length * (float)(part - 1) / 4, box.width);
            ui_fill(ui, (Box){box.x + left, y, right - left, 1.3f},
                    colour_faded(COLOUR_WARP, 0.5f / (float)part));
        }
    }
}

// `share` fills the bar along the banner's foot.
static void draw_banner(const Ui *ui, Icon icon, const char *title, const char *detail,
                        float share) {
    const Box card =
        ui_clear_of_players(ui, ui_centred(ui, BANNER_TOP, BANNER_WIDTH, BANNER_HEIGHT));
    const float left = card.x + 14, right = card.x + card.width - 14, y = card.y + 18;
    ui_card(ui, card, COLOUR_WARP);
    ui_icon(ui, left + 11, y, 22, icon, COLOUR_WARP);
    ui_text(ui, left + 30, y, BOLD(18, COLOUR_TEXT), title);
    ui_text(ui, right, y, REGULAR(15, COLOUR_TEXT, .align = ALIGN_RIGHT), detail);
    ui_bar(ui, (Box){left, card.y + 32, right - left, 6}, share, COLOUR_WARP);
}

static void draw_catching_up(const Ui *ui, const CatchUpView *catch_up) {
    const bool gaining = catch_up->speed > 1;
    const Path title =
        path_format("Catching up at %.*f×", catch_up->speed < 10, (double)catch_up->speed);
    const Path behind =
        path_format("%.1f s behind", (double)catch_up->backlog_ticks / TICKS_PER_SECOND);
    draw_banner(ui, gaining ? ICON_FAST_FORWARD : ICON_WARNING,
                gaining ? title.text : "Not catching up", behind.text,
                (float)catch_up->backlog_ticks / (float)MAX(catch_up->peak_backlog_ticks, 1));
}

static void draw_stalled(const Ui *ui, const Scene *scene) {
    const TimelineSample now =
        scene->timeline ? timeline_now(scene->timeline) : (TimelineSample){0};
    const uint32_t ticks = sample_waiting_ticks(&now);
    const Path waiting = path_format("%u ticks waiting (%.1f s, %.1f kB)", ticks,
                                     (double)ticks / TICKS_PER_SECOND, now.waiting_bytes / 1e3);
    ui_fill(ui, ui_whole(ui), colour_faded(COLOUR_BACKDROP, 0.3f));
    draw_banner(ui, ICON_PAUSE, "Stalled",
                scene->match_waits ? "The match waits for you" : waiting.text,
                scene->match_waits ? 0 : (float)ticks / (float)MAX(ticks, USUAL_STALL_TICKS));
}

static void draw_waiting(const Ui *ui, float clock_seconds) {
    const Box pill = ui_clear_of_players(ui, ui_centred(ui, BANNER_TOP, 204, 28));
    Ui pulsing = *ui;
    pulsing.opacity = 0.65f + 0.35f * cosf(2 * (float)M_PI * clock_seconds);
    ui_panel(ui, pill, COLOUR_CARD);
    ui_icon(&pulsing, pill.x + 18, pill.y + 14, 10, ICON_DISC, COLOUR_WARP);
    ui_text(ui, pill.x + 34, pill.y + 14, BOLD(13, COLOUR_TEXT), "Waiting for the server");
}

void catch_up_hud_draw_phase(const Ui *ui, const Scene *scene, float clock_seconds) {
    const CatchUpView *catch_up = &scene->catch_up;
    switch (catch_up->phase) {
    case PHASE_LIVE:
        break;
    case PHASE_STALLED:
        draw_stalled(ui, scene);
        break;
    case PHASE_WAITING:
        draw_waiting(ui, clock_seconds);
        break;
    case PHASE_CATCHING_UP:
        draw_catching_up(ui, catch_up);
        break;
    }
}

// It wraps only where the window is too narrow for one line.
void catch_up_hud_draw_notice(const Ui *ui, const char *notice) {
    if (*notice == '\0') return;
    const TextStyle style = REGULAR(15, COLOUR_TEXT, .align = ALIGN_CENTRE,
                                    .width_max = ui->width - 4 * UI_MARGIN - 16);
    const float height = ui_paragraph_height(ui, style, notice) + 14;
    const Box card =
        ui_clear_of_players(ui, ui_centred(ui, ui->height - HUD_FOOT_HEIGHT - height,
                                           ui_text_width(ui, style, notice) + 36, height));
    ui_card(ui, card, COLOUR_WARP);
    ui_paragraph(ui, ui->width / 2, card.y + 8, style, notice);
}
