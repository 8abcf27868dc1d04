// A figure is one row's result as JSON, which docs/performance.md describes. This puts it in words.
// Each .c file here is a program, so what they share is in headers.
#pragma once

#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/base/util.h"
#include "tests/support/events.h"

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

// What tests/bench/run wrote.
static inline json_t *results_load(const char *path) {
    json_error_t error;
    json_t *results = json_load_file(path, 0, &error);
    if (!results) refuse("%s: %s", path, error.text);
    if (!json_is_array(json_object_get(results, "figures"))) refuse("%s holds no figures", path);
    return results;
}

static inline bool figure_has(const json_t *figure, const char *key) {
    return json_object_get(figure, key) != NULL;
}

static inline bool figure_is_missed(const json_t *figure) {
    return json_is_false(json_object_get(figure, "met"));
}

typedef struct {
    char text[32];
} Digits;

// Three digits, which is more than the noise leaves.
static inline Digits digits(double value) {
    Digits out;
    const int decimals = value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(out.text, sizeof out.text, "%.*f", decimals, value);
    return out;
}

static inline Digits figure_digits(const json_t *figure, const char *key) {
    return digits(field_real(figure, key));
}

// With the space before it, if it takes one.
static inline Digits unit_suffix(const char *unit) {
    Digits out;
    const bool joined = !unit[0] || unit[0] == '%' || unit[0] == '/' || unit[0] == 'x';
    snprintf(out.text, sizeof out.text, "%s%s", joined ? "" : " ", unit);
    return out;
}

static inline void print_peer(const json_t *figure) {
    const double ours = field_real(figure, "median"), peer = field_real(figure, "peer_median");
    printf(" %s%s", digits(peer).text, unit_suffix(field_text(figure, "unit")).text);
    if (ours > 0)
        printf(" (ours %.1fx %s)", fmax(ours, peer) / fmin(ours, peer),
               ours <= peer ? "less" : "more");
}

static inline void print_judgement(const json_t *figure) {
    if (figure_has(figure, "target")) printf(" %s", field_text(figure, "target"));
    printf(" |");
    if (figure_has(figure, "met")) printf(" %s", figure_is_missed(figure) ? "**missed**" : "met");
    if (figure_has(figure, "ratio")) // Rounded down, so that no miss reads 1.00.
        printf(", %sx", digits(floor(100 * field_real(figure, "ratio")) / 100).text);
}

static inline void figure_print(const json_t *figure) {
    printf("| %s | %s%s | %s-%s |", field_text(figure, "what"),
           figure_digits(figure, "median").text, unit_suffix(field_text(figure, "unit")).text,
           figure_digits(figure, "least").text, figure_digits(figure, "most").text);
    if (figure_has(figure, "peer_median")) print_peer(figure);
    printf(" |");
    print_judgement(figure);
    printf(" |\n");
}
