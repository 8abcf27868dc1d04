// A benchmark's rows. Each is printed as Markdown, and added as a line of JSON to the file that
// BENCH_FIGURES names, if any.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "shared/system/files.h"
#include "tests/bench/figure.h"

enum { RUN_COUNT = 3 };
#define ABOUT_TOLERANCE 0.05

typedef enum {
    GOAL_NONE,
    GOAL_AT_MOST,
    GOAL_AT_LEAST,
    GOAL_ABOUT,
    GOAL_TIMES_LESS, // Than the peer.
    GOAL_PEER,       // At least as much as the peer.
} Goal;

typedef struct {
    const char *unit;
    Goal goal;
    double target;
    bool headline;    // It stands in the table of targets.
    unsigned players; // Its place in the plot; 0 for none.
    double runs[RUN_COUNT];
    double peer_runs[RUN_COUNT]; // 0 for a run that gave no figure.
} Row;

typedef struct {
    double least, median, most;
} Spread;

static inline Spread spread_of(const double runs[RUN_COUNT]) {
    const double low = fmin(runs[0], runs[1]), high = fmax(runs[0], runs[1]);
    return (Spread){fmin(low, runs[2]), CLAMP(runs[2], low, high), fmax(high, runs[2])};
}

static inline void figure_set(json_t *figure, const char *key, json_t *value) {
    if (json_object_set_new(figure, key, value) != 0) refuse("a row has no valid '%s'", key);
}

// Met if `low` is at most `high`. The ratio is the room to spare, so under 1 is a miss.
static inline void judge(json_t *figure, double low, double high) {
    figure_set(figure, "met", json_boolean(low <= high));
    if (low > 0 && high > 0) figure_set(figure, "ratio", json_real(high / low));
}

// `peer` is 0 if it was not measured.
static inline void add_target(json_t *figure, const Row *row, double value, double peer) {
    const double target = row->target;
    const Digits unit = unit_suffix(row->unit);
    switch (row->goal) {
    case GOAL_NONE:
        break;
    case GOAL_AT_MOST:
        figure_set(figure, "target", json_sprintf("at most %g%s", target, unit.text));
        judge(figure, value, target);
        break;
    case GOAL_AT_LEAST:
        figure_set(figure, "target", json_sprintf("at least %g%s", target, unit.text));
        judge(figure, target, value);
        break;
    case GOAL_ABOUT:
        figure_set(figure, "target", json_sprintf("%g%s", target, unit.text));
        figure_set(figure, "met", json_boolean(fabs(value - target) <= ABOUT_TOLERANCE * target));
        break;
    case GOAL_TIMES_LESS:
        figure_set(figure, "target", json_sprintf("%gx less", target));
        if (peer > 0) judge(figure, value * target, peer);
        break;
    case GOAL_PEER:
        figure_set(figure, "target", json_string("at least DDNet's"));
        if (peer > 0) judge(figure, peer, value);
        break;
    }
}

// Completes a figure that so far has only its names, reports it and frees it.
static inline void row_report(const Row *row, json_t *figure) {
    const Spread ours = spread_of(row->runs), theirs = spread_of(row->peer_runs);
    const double peer = theirs.least > 0 ? theirs.median : 0;
    figure_set(figure, "benchmark", json_string(program_invocation_short_name + strlen("bench_")));
    figure_set(figure, "headline", json_boolean(row->headline));
    figure_set(figure, "unit", json_string(row->unit));
    figure_set(figure, "median", json_real(ours.median));
    figure_set(figure, "least", json_real(ours.least));
    figure_set(figure, "most", json_real(ours.most));
    if (row->players > 0) figure_set(figure, "players", json_integer(row->players));
    if (peer > 0) figure_set(figure, "peer_median", json_real(peer));
    add_target(figure, row, ours.median, peer);
    figure_print(figure); // Under the heading that tests/bench/run prints.
    fflush(stdout);

    const char *path = getenv("BENCH_FIGURES");
    if (path) {
        FILE *file = fopen(path, "ae");
        if (!file || json_dumpf(figure, file, JSON_REAL_PRECISION(6)) != 0 ||
            fputc('\n', file) == EOF || fclose(file) != 0)
            refuse("cannot write %s: %s", path, strerror(errno));
    }
    json_decref(figure);
}

PRINTF_LIKE(2) static inline void row_print(const Row *row, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    row_report(row, json_pack("{so}", "what", json_vsprintf(what, arguments)));
    va_end(arguments);
}

// For the same measures of several cases, which the JSON tells apart by `column` and `line`.
static inline void cell_print(const Row *row, const char *column, const char *line) {
    row_report(row, json_pack("{sossss}", "what", json_sprintf("%s, %s", column, line), "column",
                              column, "line", line));
}
