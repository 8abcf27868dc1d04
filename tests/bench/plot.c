// plot RESULTS.json prints cost against players as SVG, on logarithmic axes. It has no background
// and only middle tones, so that it reads on a light page and on a dark one.
#include <string.h>

#include "tests/bench/figure.h"

enum {
    PANEL_PX = 300,
    HEIGHT_PX = 320,
    LEFT_PX = 44,
    RIGHT_PX = 278,
    TOP_PX = 36,
    BOTTOM_PX = 246
};
#define INK "#79828c"

typedef struct {
    const char *name, *key, *colour, *dashes;
} Series;

static const Series SERIES[] = {{"Tickwarp, 60 updates a second", "median", "#2f8be6", "none"},
                                {"DDNet, 25 updates a second", "peer_median", "#dd6b20", "6 4"}};
static const char *const COLUMNS[] = {"Server CPU", "Bytes to each client", "Server memory"};

typedef struct {
    double least, most;
} Range;

typedef struct {
    json_t *figures;
    Range players, values;
} Panel;

static void widen(Range *range, double value) {
    *range = (Range){fmin(range->least, value), fmax(range->most, value)};
}

// The step'th of ..., 0.5, 1, 2, 5, 10, 20, ..., where 1 is step 0.
static double round_value(int step) {
    static const double MANTISSAS[] = {1, 2, 5};
    const int decade = (int)floor(step / 3.0);
    return MANTISSAS[step - 3 * decade] * pow(10, decade);
}

static int step_below(double value) {
    int step = 3 * (int)floor(log10(value));
    while (round_value(step + 1) <= value)
        step++;
    return step;
}

static Panel gather(const json_t *figures, const char *column) {
    Panel panel = {json_array(), {INFINITY, 0}, {INFINITY, 0}};
    size_t index;
    json_t *figure;
    json_array_foreach(figures, index, figure) {
        if (!figure_has(figure, "players") || strcmp(field_text(figure, "column"), column) != 0)
            continue;
        json_array_append(panel.figures, figure);
        widen(&panel.players, field_real(figure, "players"));
        for (const Series *series = SERIES; series < SERIES + COUNT_OF(SERIES); series++)
            if (figure_has(figure, series->key))
                widen(&panel.values, field_real(figure, series->key));
    }
    if (json_array_size(panel.figures) < 2 || panel.values.least <= 0)
        refuse("there is nothing to plot for '%s'", column);
    panel.values = (Range){round_value(step_below(panel.values.least)),
                           round_value(step_below(panel.values.most) + 1)};
    return panel;
}

static double share(Range range, double value) {
    return log(value / range.least) / log(range.most / range.least);
}

static double x_px(const Panel *panel, const json_t *figure) {
    return LEFT_PX + (RIGHT_PX - LEFT_PX) * share(panel->players, field_real(figure, "players"));
}

static double y_px(const Panel *panel, double value) {
    return BOTTOM_PX - (BOTTOM_PX - TOP_PX) * share(panel->values, value);
}

static void draw_axes(const Panel *panel) {
    for (int step = step_below(panel->values.least); round_value(step) <= panel->values.most;
         step++) {
        const double y = y_px(panel, round_value(step));
        printf("<path d='M%d %.1fH%d' stroke='" INK "' opacity='.3'/>", LEFT_PX, y, RIGHT_PX);
        printf("<text x='%d' y='%.1f' text-anchor='end'>%g</text>\n", LEFT_PX - 8, y + 4,
               round_value(step));
    }
    for (size_t i = 0; i < json_array_size(panel->figures); i++) {
        const json_t *figure = json_array_get(panel->figures, i);
        printf("<text x='%.1f' y='%d' font-size='11'>%g</text>\n", x_px(panel, figure),
               BOTTOM_PX + 18, field_real(figure, "players"));
    }
    printf("<text x='%d' y='%d'>players</text>\n", (LEFT_PX + RIGHT_PX) / 2, BOTTOM_PX + 35);
}

static void begin_line(const Series *series) {
    printf("<polyline fill='none' stroke='%s' stroke-width='2' stroke-dasharray='%s' points='",
           series->colour, series->dashes);
}

static void draw_series(const Panel *panel, const Series *series) {
    size_t index;
    json_t *figure;
    begin_line(series);
    json_array_foreach(panel->figures, index, figure) {
        if (figure_has(figure, series->key))
            printf("%.1f,%.1f ", x_px(panel, figure), y_px(panel, field_real(figure, series->key)));
    }
    printf("'/>\n");
    json_array_foreach(panel->figures, index, figure) {
        if (figure_has(figure, series->key))
            printf("<circle cx='%.1f' cy='%.1f' r='3.5' fill='%s'/>\n", x_px(panel, figure),
                   y_px(panel, field_real(figure, series->key)), series->colour);
    }
}

static void draw_panel(const json_t *figures, size_t index) {
    const Panel panel = gather(figures, COLUMNS[index]);
    printf("<g transform='translate(%zu)'>\n", index * PANEL_PX);
    printf("<text x='%d' y='20' font-size='13' font-weight='bold'>%s, %s</text>\n",
           (LEFT_PX + RIGHT_PX) / 2, COLUMNS[index],
           field_text(json_array_get(panel.figures, 0), "unit"));
    draw_axes(&panel);
    for (size_t i = 0; i < COUNT_OF(SERIES); i++)
        draw_series(&panel, &SERIES[i]);
    printf("</g>\n");
    json_decref(panel.figures);
}

static void draw_key(const Series *series, int left_px) {
    const int y = HEIGHT_PX - 14;
    begin_line(series);
    printf("%d,%d %d,%d'/>", left_px, y, left_px + 26, y);
    printf("<text x='%d' y='%d' text-anchor='start' font-size='13' fill='%s'>%s</text>\n",
           left_px + 34, y + 4, series->colour, series->name);
}

int main(int argc, char **argv) {
    if (argc != 2) refuse("usage: plot RESULTS.json");
    json_t *results = results_load(argv[1]);
    const int width_px = PANEL_PX * (int)COUNT_OF(COLUMNS);
    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
           "font-family='sans-serif' font-size='12' text-anchor='middle' fill='" INK "'>\n"
           "<title>A server's cost against its number of players</title>\n",
           width_px, HEIGHT_PX, width_px, HEIGHT_PX);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        draw_panel(json_object_get(results, "figures"), i);
    for (size_t i = 0; i < COUNT_OF(SERIES); i++)
        draw_key(&SERIES[i], width_px / 2 + ((int)i - 1) * PANEL_PX + 30);
    printf("</svg>\n");
    json_decref(results);
    return EXIT_SUCCESS;
}
