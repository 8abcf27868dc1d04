#include "shared/stats/chart_axis.h"

#include <math.h>

double chart_round_step(double span, int parts) {
    const double least = span / parts, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void chart_begin_plot(FILE *out, int height, double from_s, double to_s) {
    fprintf(out, "<svg viewBox='-96 -36 %d %d'>\n", PLOT_WIDTH + 126, height + 60);
    const double step = chart_round_step(to_s - from_s, 10);
    for (long i = lround(ceil(from_s / step)); (double)i * step <= to_s; i++)
        fprintf(out, "<text x='%.1f' y='%d' text-anchor='middle'>%g s</text>\n",
                PLOT_WIDTH * ((double)i * step - from_s) / (to_s - from_s), height + 18,
                (double)i * step);
}

void chart_print_level(FILE *out, double y, double value, const char *unit) {
    fprintf(out,
            "<line x2='%d' y1='%.1f' y2='%.1f'/>"
            "<text x='-8' y='%.1f' text-anchor='end'>%.10g %s</text>\n",
            PLOT_WIDTH, y, y, y + 4, value, unit);
}

void chart_print_key(FILE *out, const char *class, const char *label) {
    fprintf(out, "<i class='%s'></i>%s", class, label);
}
