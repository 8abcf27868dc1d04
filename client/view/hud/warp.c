#include "client/view/hud/warp.h"

#include <math.h>

#include "client/view/hud/hud.h"

enum { BANNER_TOP = 52, BANDS = 2, BAND_SLICES = 10, SLICE_PX = 4, TEAR_PX = 22, STREAKS = 26 };

static float random_share(Random *random) { return (float)random_below(random, 1024) / 1024; }

// A band of the picture slips sideways and fills with snow, as when a tape loses its tracking.
static void draw_band(const Ui *ui, SDL_Texture *canvas, SDL_Rect source, int top_px,
                      Random *random) {
    const float across = ui->width / (float)source.w, down = ui->height / (float)source.h;
    for (int slice = 0; slice < BAND_SLICES; slice++) {
        const int y = top_px + slice * SLICE_PX;
        if (y < 0 || y + SLICE_PX > source.h) continue;
        const float swell = sinf((float)M_PI * ((float)slice + 0.5f) / BAND_SLICES);
        const int tear = (int)(TEAR_PX * swell * (0.5f + 0.5f * random_share(random)));
        const Box box = {(float)tear * across, (float)y * down, (float)(source.w - tear) * across,
                         SLICE_PX * down};
        ui_picture(ui, box, canvas, (SDL_Rect){0, y, source.w - tear, SLICE_PX});
        ui_fill(ui, box, colour_faded(COLOUR_TEXT, 0.09f * swell));
        for (int fleck = 0; fleck < 5; fleck++) {
            const float x = ui->width * random_share(random),
                        length = 90 * swell * random_share(random);
            ui_fill(ui, (Box){x, box.y, length, 1.3f}, colour_faded(COLOUR_TEXT, 0.5f * swell));
        }
    }
}

// Lines that rush from left to right, each in a lane of its own.
static void draw_streaks(const Ui *ui, float clock_seconds) {
    Random lanes = {0};
    for (int i = 0; i < STREAKS; i++) {
        const float pace = 1 + random_share(&lanes), length = 110 * pace;
        const float head =
            fmodf(random_share(&lanes) + pace * clock_seconds, 1) * (ui->width + length);
        const float y = ui->height * ((float)i + random_share(&lanes)) / STREAKS;
        for (int part = 1; part <= 4; part++)
            ui_fill(ui, (Box){head - length * (float)part / 4, y, length / 4, 1.3f},
                    colour_faded(COLOUR_WARP, 0.4f / (float)part));
    }
}

void warp_draw_tape(const Ui *ui, SDL_Texture *canvas, SDL_Rect source, float clock_seconds) {
    Random random = {(uint64_t)(clock_seconds * 1000)};
    for (int band = 0; band < BANDS; band++) {
        const float share = fmodf(0.3f + 0.45f * clock_seconds + (float)band / BANDS, 1);
        const int height_px = BAND_SLICES * SLICE_PX;
        draw_band(ui, canvas, source, (int)(share * (float)(source.h + height_px)) - height_px,
                  &random);
    }
    // Scan lines are on whole pixels, or they would beat against them.
    const float pixel = 1 / ui->px_per_point, spacing = roundf(4 * ui->px_per_point) * pixel;
    for (int line = 0; (float)line * spacing < ui->height; line++)
        ui_fill(ui, (Box){0, (float)line * spacing, ui->width, pixel},
                colour_faded(COLOUR_BACKDROP, 0.35f));
    draw_streaks(ui, clock_seconds);
    ui_edge_glow(ui, COLOUR_WARP);
}

static void draw_catching_up(const Ui *ui, const CatchUpView *catch_up, float clock_seconds) {
    const Box card = ui_centred(ui, BANNER_TOP, 340, 92);
    const float left = card.x + 18, right = card.x + card.width - 18, y = card.y + 37;
    ui_card(ui, card, COLOUR_WARP);
    const float nudge = 3 * sinf(6 * (float)M_PI * clock_seconds);
    ui_icon(ui, left + 22 + nudge, y, 46, ICON_FAST_FORWARD, COLOUR_WARP);
    ui_print(ui, left + 56, y, BOLD(38, COLOUR_TEXT), "%.*fx", catch_up->speed < 10,
             (double)catch_up->speed);
    ui_text(ui, right, y - 11, BOLD(12, COLOUR_WARP, .align = ALIGN_RIGHT), "CATCHING UP");
    ui_print(ui, right, y + 9, REGULAR(16, COLOUR_TEXT, .align = ALIGN_RIGHT), "%.1f s behind",
             (double)catch_up->backlog_ticks / TICKS_PER_SECOND);

    // The backlog lies between the playhead and now, which is the right end.
    const Box track = {left, card.y + 68, right - left, 10};
    const float share =
        (float)catch_up->backlog_ticks / (float)MAX(catch_up->peak_backlog_ticks, 1);
    const float length = track.width * MIN(share, 1);
    ui_panel(ui, track, COLOUR_TRACK);
    ui_panel(ui, (Box){right - length, track.y, length, track.height}, COLOUR_WARP);
    ui_icon(ui, right - length, track.y + track.height / 2, 16, ICON_DISC, COLOUR_TEXT);
}

static void draw_stalled(const Ui *ui, bool alone) {
    const Box card = ui_centred(ui, BANNER_TOP, 340, 92);
    ui_fill(ui, ui_whole(ui), colour_faded(COLOUR_BACKDROP, 0.45f));
    ui_card(ui, card, COLOUR_WARP);
    ui_icon(ui, card.x + 52, card.y + 46, 46, ICON_PAUSE, COLOUR_WARP);
    ui_text(ui, card.x + 96, card.y + 34, BOLD(28, COLOUR_TEXT), "Stalled");
    ui_text(ui, card.x + 96, card.y + 64, REGULAR(17, COLOUR_MUTED),
            alone ? "The match waits for you" : "The match goes on");
}

static void draw_waiting(const Ui *ui, float clock_seconds) {
    const Box pill = ui_centred(ui, BANNER_TOP, 204, 28);
    Ui pulsing = *ui;
    pulsing.opacity = 0.65f + 0.35f * cosf(2 * (float)M_PI * clock_seconds);
    ui_panel(ui, pill, COLOUR_CARD);
    ui_icon(&pulsing, pill.x + 18, pill.y + 14, 10, ICON_DISC, COLOUR_WARP);
    ui_text(ui, pill.x + 34, pill.y + 14, BOLD(13, COLOUR_TEXT), "Waiting for the server");
}

void warp_draw_phase(const Ui *ui, const Scene *scene, float clock_seconds) {
    const CatchUpView *catch_up = &scene->catch_up;
    switch (catch_up->phase) {
    case PHASE_LIVE:
        break;
    case PHASE_STALLED:
        draw_stalled(ui, scene->lobby.alone);
        break;
    case PHASE_WAITING:
        draw_waiting(ui, clock_seconds);
        break;
    case PHASE_CATCHING_UP:
        draw_catching_up(ui, catch_up, clock_seconds);
        break;
    }
}

// It wraps only where the window is too narrow for one line.
void warp_draw_notice(const Ui *ui, const char *notice) {
    if (*notice == '\0') return;
    const TextStyle style = REGULAR(15, COLOUR_TEXT, .align = ALIGN_CENTRE,
                                    .width_max = ui->width - 4 * UI_MARGIN - 16);
    const float height = ui_paragraph_height(ui, style, notice) + 14;
    const Box card = ui_centred(ui, ui->height - HUD_FOOT_HEIGHT - height,
                                ui_text_width(ui, style, notice) + 36, height);
    ui_card(ui, card, COLOUR_WARP);
    ui_paragraph(ui, ui->width / 2, card.y + 8, style, notice);
}
