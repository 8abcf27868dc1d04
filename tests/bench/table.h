// Rows of the table that `make bench` prints. Each .c file here is a program, so what they share
// is in headers.
#pragma once

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/base/util.h"

enum { RUN_COUNT = 3 };
#define ABOUT_TOLERANCE 0.05

typedef enum {
    GOAL_NONE,
    GOAL_AT_MOST,
    GOAL_AT_LEAST,
    GOAL_ABOUT,
    GOAL_TIMES_LESS, // Than the peer.
} Goal;

typedef struct {
    const char *unit; // With the space before it, if it takes one.
    Goal goal;
    double target;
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

// Three digits, which is more than the noise leaves.
static inline void print_figure(const char *before, double value, const char *after) {
    printf("%s%.*f%s", before, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value, after);
}

static inline const char *verdict(bool met) { return met ? "met" : "**missed**"; }

static inline void print_target(const Row *row, double value, double ratio) {
    const double target = row->target;
    switch (row->goal) {
    case GOAL_NONE:
        printf(" | |");
        break;
    case GOAL_AT_MOST:
        printf(" at most %g%s | %s |", target, row->unit, verdict(value <= target));
        break;
    case GOAL_AT_LEAST:
        printf(" at least %g%s | %s |", target, row->unit, verdict(value >= target));
        break;
    case GOAL_ABOUT:
        printf(" %g%s | %s |", target, row->unit,
               verdict(fabs(value - target) <= ABOUT_TOLERANCE * target));
        break;
    case GOAL_TIMES_LESS:
        printf(" %gx less | %s |", target, ratio > 0 ? verdict(ratio >= target) : "no peer");
        break;
    }
}

// Under the heading that tests/bench/run prints.
PRINTF_LIKE(2) static inline void row_print(const Row *row, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    printf("| ");
    vprintf(what, arguments);
    va_end(arguments);

    const Spread ours = spread_of(row->runs), peer = spread_of(row->peer_runs);
    const double ratio = peer.least > 0 ? peer.median / ours.median : 0;
    print_figure(" | ", ours.median, row->unit);
    print_figure(" | ", ours.least, "");
    print_figure("-", ours.most, " |");
    print_target(row, ours.median, ratio);
    if (ratio > 0) {
        print_figure(" ", peer.median, row->unit);
        printf(" | %.1fx %s |\n", fmax(ratio, 1 / ratio), ratio >= 1 ? "less" : "**more**");
    } else {
        printf(" | |\n");
    }
    fflush(stdout);
}

// No figure is better than one that is not what its row says.
PRINTF_LIKE(1) _Noreturn static inline void refuse(const char *reason, ...) {
    va_list arguments;
    va_start(arguments, reason);
    fprintf(stderr, "Figures refused: ");
    vfprintf(stderr, reason, arguments);
    fprintf(stderr, "\n");
    va_end(arguments);
    exit(EXIT_FAILURE);
}
