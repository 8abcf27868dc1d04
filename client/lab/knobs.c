#include "client/lab/knobs.h"

#include <math.h>
#include <stdio.h>

#include "client/view/game_view.h"

enum { STOPS_MAX = 8 };

typedef struct {
    const char *label, *unit;
    size_t offset; // In Settings.
    bool is_time;  // The setting is an int64_t of microseconds. If not, it is a double.
    double scale;  // The setting's value for one `unit`.
    size_t stop_count;
    double stops[STOPS_MAX];
} KnobInfo;

#define AT(member) offsetof(Settings, member)

// clang-format off
static const KnobInfo KNOBS[KNOB_COUNT] = {
    [KNOB_STALL] = {"Stall length", " s", AT(lab.stall_us), true, 1e6, 6, {1, 2, 3, 4, 6, 10}},
    [KNOB_SPEED] = {"Fast-forward", "×", AT(client.catch_up_speed), false, 1, 7, {1.5, 2, 3, 4, 8, 16, 32}},
    [KNOB_DRAW_COST] = {"Draw cost", " ms", AT(client.draw_cost_us), true, 1e3, 7, {0, 10, 25, 50, 100, 200, 500}},
    [KNOB_STEP_COST] = {"Step cost", " ms", AT(client.step_cost_us), true, 1e3, 7, {0, 1, 2, 4, 8, 12, 20}},
    // The delay applies in each direction.
    [KNOB_LATENCY] = {"Round trip", " ms", AT(client.net_sim.delay_us), true, 500, 6, {0, 50, 100, 200, 250, 400}},
    [KNOB_LOSS] = {"Packet loss", "%", AT(client.net_sim.loss), false, 0.01, 6, {0, 1, 2, 5, 10, 20}},
    [KNOB_GAME] = {.label = "Game"},
};
// clang-format on

static double read_knob(const KnobInfo *info, const Settings *settings) {
    const void *field = (const char *)settings + info->offset;
    return (info->is_time ? (double)*(const int64_t *)field : *(const double *)field) / info->scale;
}

const char *knob_label(Knob knob) { return KNOBS[knob].label; }

KnobText knob_value(Knob knob, const Settings *settings) {
    KnobText value = {"auto"};
    if (knob == KNOB_GAME)
        snprintf(value.text, sizeof value.text, "%s", settings->run.game->name);
    else if (knob != KNOB_SPEED || settings->client.catch_up_speed > 0)
        snprintf(value.text, sizeof value.text, "%.4g%s", read_knob(&KNOBS[knob], settings),
                 KNOBS[knob].unit);
    return value;
}

// The command line may have set a value between two stops, or beyond the last.
static double next_stop(const KnobInfo *info, double value, int step) {
    for (size_t i = 0; i < info->stop_count; i++) {
        const double stop = info->stops[step > 0 ? i : info->stop_count - 1 - i];
        if ((stop - value) * step > 1e-6) return stop;
    }
    return value;
}

void knob_turn(Knob knob, Settings *settings, int step) {
    if (knob == KNOB_GAME) {
        settings_set_game(settings, game_view_step(settings->run.game, step)->game);
        return;
    }
    const KnobInfo *info = &KNOBS[knob];
    const double value = next_stop(info, read_knob(info, settings), step) * info->scale;
    void *field = (char *)settings + info->offset;
    if (info->is_time)
        *(int64_t *)field = llround(value);
    else
        *(double *)field = value;
}
