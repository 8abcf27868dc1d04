// The axes of the plots in charts.html, which are SVG.
#pragma once

#include <stdio.h>

enum { PLOT_WIDTH = 1000 };

// The smallest round step (1, 2 or 5 times a power of ten) that cuts `span` into at most `parts`.
double chart_round_step(double span, int parts);
// Opens a plot whose top left corner is the origin, with its time axis at `height`.
void chart_begin_plot(FILE *out, int height, double from_s, double to_s);
void chart_print_level(FILE *out, double y, double value, const char *unit);
void chart_print_key(FILE *out, const char *class, const char *label);
