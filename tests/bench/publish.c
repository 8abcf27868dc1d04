// publish RESULTS.json PAGE.md prints the page with fresh figures. A part to fill in starts with
// the line `<!-- NAME -->` and ends with `<!-- end -->`. NAME is `machine` or `targets`.
#include <string.h>

#include "shared/system/files.h"
#include "tests/bench/figure.h"

enum { PAGE_SIZE_MAX = 1 << 20 };
#define OPENING "<!-- "
#define CLOSING "<!-- end -->"
#define METHOD "\n- `" // Followed by a benchmark's name.

static bool is_behind_peer(const json_t *figure) {
    return figure_has(figure, "column") && figure_has(figure, "peer_median") &&
           field_real(figure, "peer_median") < field_real(figure, "median");
}

// Bad results are published too, so that the choice of headlines cannot hide one.
static bool is_published(const json_t *figure) {
    return field_flag(figure, "headline") || figure_is_missed(figure) || is_behind_peer(figure);
}

// The page lists each benchmark's method, and the rows follow that order.
static void print_targets(const json_t *figures, const char *page) {
    printf("\n| What | Median | Range | DDNet | Target | Result |\n|---|--:|--:|--:|---|---|\n");
    size_t index, described = 0;
    json_t *figure;
    for (const char *at = page; (at = strstr(at, METHOD)); at++) {
        const char *name = at + strlen(METHOD);
        const Path benchmark = path_format("%.*s", (int)strcspn(name, "`"), name);
        json_array_foreach(figures, index, figure) {
            if (strcmp(field_text(figure, "benchmark"), benchmark.text) != 0) continue;
            described++;
            if (is_published(figure)) figure_print(figure);
        }
    }
    if (described != json_array_size(figures))
        refuse("the page must list the method of each benchmark once");
}

static void print_part(const json_t *results, const char *page, const char *name) {
    if (strcmp(name, "machine") == 0)
        printf("\n%s\n", field_text(results, "machine"));
    else if (strcmp(name, "targets") == 0)
        print_targets(json_object_get(results, "figures"), page);
    else
        refuse("the page has an unknown part '%s'", name);
    printf("\n" CLOSING);
}

int main(int argc, char **argv) {
    if (argc != 3) refuse("usage: publish RESULTS.json PAGE.md");
    json_t *results = results_load(argv[1]);
    Bytes page;
    Error error;
    if (!file_read(argv[2], PAGE_SIZE_MAX, &page, &error)) refuse("%s", error.text);
    const char *rest = (const char *)page.data;
    for (const char *at; (at = strstr(rest, "\n" OPENING));) {
        const char *start = at + strlen("\n" OPENING), *end = strstr(at, CLOSING);
        const Path name = path_format("%.*s", (int)strcspn(start, " "), start);
        if (!end) refuse("%s: the part '%s' has no end", argv[2], name.text);
        printf("%.*s%s -->\n", (int)(start - rest), rest, name.text);
        print_part(results, (const char *)page.data, name.text);
        rest = end + strlen(CLOSING);
    }
    printf("%s", rest);
    json_decref(results);
    bytes_free(&page);
    return EXIT_SUCCESS;
}
