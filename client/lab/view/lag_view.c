#include "client/lab/view/lag_view.h"

#include <math.h>

#include "client/lab/view/pane_view.h"

enum { PADDING = 10, TITLE_HEIGHT = 24, TRUE_PX_MAX = 4 };
#define COLOUR_BAND UINT32_C(0xff1d2638)

// A player's x as one pane drew it, oldest first.
typedef struct {
    uint32_t count;
    float x[PATH_SAMPLES];
    float low, high;
} Curve;

static const PathSample *sample_at(const Experiment *experiment, uint32_t count, uint32_t i) {
    return &experiment->samples[(experiment->sample_count - count + i) % PATH_SAMPLES];
}

static Curve curve_of(const Experiment *experiment, uint8_t index, bool own) {
    Curve curve = {MIN(experiment->sample_count, PATH_SAMPLES), .low = INFINITY, .high = -INFINITY};
    for (uint32_t i = 0; i < curve.count; i++) {
        const PathSample *sample = sample_at(experiment, curve.count, i);
        curve.x[i] = own ? sample->own_x[index] : sample->followed_x[index];
        curve.low = MIN(curve.low, curve.x[i]);
        curve.high = MAX(curve.high, curve.x[i]);
    }
    return curve;
}

// `range` takes up `share` of the plot's height, in its middle.
static float y_of(Box plot, const Curve *range, float share, float x) {
    const float off = (x - (range->low + range->high) / 2) / MAX(range->high - range->low, 1);
    return plot.y + plot.height * CLAMP(0.5f - share * off, 0.02f, 0.98f);
}

static void draw_curve(const Ui *ui, Box plot, const Curve *curve, const Curve *range, float share,
                       Colour colour) {
    const float pitch = plot.width / PATH_SAMPLES;
    for (uint32_t i = 1; i < curve->count; i++) {
        const float from = y_of(plot, range, share, curve->x[i - 1]),
                    to = y_of(plot, range, share, curve->x[i]);
        ui_fill(ui,
                (Box){plot.x + pitch * (float)(PATH_SAMPLES - curve->count + i), MIN(from, to) - 1,
                      pitch, fabsf(to - from) + 2},
                colour);
    }
}

// The delay at which the player's motion agrees best with the keys.
static uint32_t delay_ticks(const Experiment *experiment, const Curve *own) {
    enum { DELAY_MAX_TICKS = 45 };
    uint32_t best_ticks = 0;
    float best = 0;
    for (uint32_t ticks = 0; ticks < DELAY_MAX_TICKS; ticks++) {
        float agreement = 0;
        for (uint32_t i = DELAY_MAX_TICKS; i < own->count; i++)
            agreement += (sample_at(experiment, own->count, i - ticks)->rightwards ? 1.0f : -1.0f) *
                         (own->x[i] - own->x[i - 1]);
        if (agreement <= best) continue;
        best = agreement;
        best_ticks = ticks;
    }
    return best_ticks;
}

static Box draw_frame(const Ui *ui, Box box, const char *title, Colour colour,
                      const char *verdict) {
    const Box plot = {box.x, box.y + TITLE_HEIGHT, box.width, box.height - TITLE_HEIGHT};
    ui_text(ui, box.x, box.y + 12, REGULAR(13, COLOUR_MUTED), title);
    ui_text(ui, box.x + box.width, box.y + 12, BOLD(14, colour, .align = ALIGN_RIGHT), verdict);
    ui_fill(ui, plot, COLOUR_BACKDROP);
    return plot;
}

static void draw_watched(const Ui *ui, Box box, const Experiment *experiment, uint8_t index) {
    const float share = 0.3f;
    const Curve truth = curve_of(experiment, 0, false), drawn = curve_of(experiment, index, false);
    const float over_px = MAX(drawn.high - truth.high, truth.low - drawn.low);
    const Path verdict = index == 0 ? path_format("its real path")
                         : over_px > TRUE_PX_MAX
                             ? path_format("overshoots by %.0f px", (double)over_px)
                             : path_format("on its real path");
    const Box plot = draw_frame(ui, box, "Client 1, as drawn",
                                over_px > TRUE_PX_MAX ? COLOUR_BAD : COLOUR_GOOD, verdict.text);
    ui_fill(ui,
            (Box){plot.x, plot.y + plot.height * (1 - share) / 2, plot.width, plot.height * share},
            COLOUR_BAND);
    draw_curve(ui, plot, &truth, &truth, share, COLOUR_FAINT);
    draw_curve(ui, plot, &drawn, &truth, share, pane_colour(experiment, index));
    if (index == 0)
        ui_text(ui, plot.x + 6, plot.y + 10, REGULAR(11, COLOUR_MUTED),
                "left to right position, over the last 2.5 s");
}

static void draw_own(const Ui *ui, Box box, const Experiment *experiment, uint8_t index) {
    const Curve own = curve_of(experiment, index, true), lagless = curve_of(experiment, 0, true);
    // A player takes time to turn round even with no lag, and that time is left out.
    const uint32_t ticks = delay_ticks(experiment, &own);
    const uint32_t late_ticks = ticks - MIN(delay_ticks(experiment, &lagless), ticks);
    const bool late = late_ticks > 2;
    const Path verdict =
        late ? path_format("answers %u ms late", late_ticks * 1000 / TICKS_PER_SECOND)
             : path_format("answers at once");
    const Box plot =
        draw_frame(ui, box, "Its own player", late ? COLOUR_BAD : COLOUR_GOOD, verdict.text);
    const float pitch = plot.width / PATH_SAMPLES;
    for (uint32_t i = 0; i < own.count; i++)
        if (sample_at(experiment, own.count, i)->rightwards)
            ui_fill(ui,
                    (Box){plot.x + pitch * (float)(PATH_SAMPLES - own.count + i), plot.y, pitch,
                          plot.height},
                    COLOUR_BAND);
    draw_curve(ui, plot, &own, &own, 0.6f, pane_colour(experiment, index));
    if (index == 0)
        ui_text(ui, plot.x + 6, plot.y + 10, REGULAR(11, COLOUR_MUTED),
                "shaded while the key for right is held");
}

void lag_view_draw(const Ui *ui, Box box, const Experiment *experiment, uint8_t index) {
    if (experiment->sample_count == 0) return;
    Box half = {box.x + PADDING, box.y + 4, box.width - 2 * PADDING, box.height / 2 - 8};
    draw_watched(ui, half, experiment, index);
    half.y += half.height + 4;
    draw_own(ui, half, experiment, index);
}

void lag_view_mark_path(const Ui *ui, Box picture, const Experiment *experiment, uint8_t index) {
    if (experiment->sample_count == 0) return;
    const Curve truth = curve_of(experiment, 0, false);
    const float y = experiment->panes[0]->frame.followed.y;
    const PanePicture *shown = experiment->panes[index]->picture;
    const Point left = pane_picture_project(shown, picture, (Point){truth.low, y}),
                right = pane_picture_project(shown, picture, (Point){truth.high, y});
    if (left.x < picture.x || right.x > picture.x + picture.width || left.y < picture.y + 30 ||
        left.y > picture.y + picture.height - 44)
        return;
    ui_fill(ui, (Box){left.x - 1, left.y - 12, 2, 36}, COLOUR_GOOD);
    ui_fill(ui, (Box){right.x - 1, left.y - 12, 2, 36}, COLOUR_GOOD);
    ui_fill(ui, (Box){left.x, left.y + 22, right.x - left.x, 2}, COLOUR_GOOD);
    const float x = (left.x + right.x) / 2;
    ui_panel(ui, (Box){x - 32, left.y + 26, 64, 16}, COLOUR_CARD);
    ui_text(ui, x, left.y + 34, BOLD(11, COLOUR_GOOD, .align = ALIGN_CENTRE), "real path");
}
