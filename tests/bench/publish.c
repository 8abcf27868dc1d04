// publish RESULTS.json PAGE.md prints the page with fresh figures. A part to fill in starts with
// the line `<!-- NAME -->` and ends with `<!-- end -->`. NAME is a benchmark's, or one of those
// below.
#include <ctype.h>
#include <string.h>

#include "shared/system/files.h"
#include "tests/bench/figure.h"

enum { PAGE_SIZE_MAX = 1 << 20 };
#define OPENING "<!-- "
#define CLOSING "<!-- end -->"

static bool text_is(const json_t *figure, const char *key, const char *text) {
    return figure_has(figure, key) && strcmp(field_text(figure, key), text) == 0;
}

// In the order of their benchmarks on the page.
static json_t *in_page_order(const json_t *figures, const char *page) {
    json_t *ordered = json_array(), *figure;
    size_t index;
    for (const char *at = page; (at = strstr(at, OPENING)); at++) {
        const char *name = at + strlen(OPENING);
        const Path benchmark = path_format("%.*s", (int)strcspn(name, " "), name);
        json_array_foreach(figures, index, figure) {
            if (text_is(figure, "benchmark", benchmark.text)) json_array_append(ordered, figure);
        }
    }
    if (json_array_size(ordered) != json_array_size(figures))
        refuse("the page must have one part for each benchmark");
    return ordered;
}

typedef bool Filter(const json_t *figure, const char *name);

static bool is_target(const json_t *figure, const char *name) {
    (void)name;
    return field_flag(figure, "headline");
}

static bool is_behind(const json_t *figure, const char *name) {
    (void)name;
    return figure_has(figure, "column") && figure_has(figure, "peer_median") &&
           field_real(figure, "peer_median") < field_real(figure, "median");
}

static bool is_other_row(const json_t *figure, const char *name) {
    return text_is(figure, "benchmark", name) && !figure_has(figure, "column") &&
           !field_flag(figure, "headline");
}

static bool is_cell(const json_t *figure, const char *name) {
    return text_is(figure, "benchmark", name) && figure_has(figure, "column");
}

static json_t *choose(const json_t *figures, Filter *filter, const char *name) {
    json_t *chosen = json_array(), *figure;
    size_t index;
    json_array_foreach(figures, index, figure) {
        if (filter(figure, name)) json_array_append(chosen, figure);
    }
    return chosen;
}

static void print_table(const json_t *figures, Filter *filter, const char *name) {
    json_t *rows = choose(figures, filter, name);
    Columns columns = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        columns.peer |= figure_has(json_array_get(rows, i), "peer_median");
        columns.target |= figure_has(json_array_get(rows, i), "target");
    }
    if (json_array_size(rows) > 0)
        printf("\n| What | Median | Range |%s%s\n|---|--:|--:|%s%s\n",
               columns.peer ? " DDNet |" : "", columns.target ? " Target | Result |" : "",
               columns.peer ? "--:|" : "", columns.target ? "---|---|" : "");
    for (size_t i = 0; i < json_array_size(rows); i++)
        figure_print(json_array_get(rows, i), columns);
    json_decref(rows);
}

// {OUTER: {INNER: cell}}, with each key where it was first met.
static json_t *group(const json_t *cells, const char *outer, const char *inner) {
    json_t *groups = json_object(), *cell;
    size_t index;
    json_array_foreach(cells, index, cell) {
        const char *key = field_text(cell, outer);
        if (!json_object_get(groups, key)) json_object_set_new(groups, key, json_object());
        if (figure_has(cell, inner))
            json_object_set(json_object_get(groups, key), field_text(cell, inner), cell);
    }
    return groups;
}

static void print_cell(const json_t *cell) {
    if (cell) {
        const char *stress = figure_is_missed(cell) ? "**" : "";
        printf(" %s%s%s%s", stress, figure_digits(cell, "median").text,
               unit_suffix(field_text(cell, "unit")).text, stress);
        if (figure_has(cell, "peer_median"))
            printf(" (%s)", figure_digits(cell, "peer_median").text);
    }
    printf(" |");
}

static void print_targets_line(const json_t *cells) {
    json_t *columns = group(cells, "column", "target"), *targets, *cell;
    const char *column, *target;
    printf("| *Target* |");
    json_object_foreach(columns, column, targets) {
        const char *separator = " ";
        json_object_foreach(targets, target, cell) {
            printf("%s*%s*", separator, target);
            separator = ", ";
        }
        printf(" |");
    }
    printf("\n");
    json_decref(columns);
}

static void print_grid(const json_t *cells) {
    json_t *columns = group(cells, "column", "line"), *lines = group(cells, "line", "target");
    json_t *column_cells, *targets;
    const char *column, *line;
    printf("\n| |");
    json_object_foreach(columns, column, column_cells) { printf(" %s |", column); }
    printf("\n|---|");
    for (size_t i = 0; i < json_object_size(columns); i++)
        printf("--:|");
    printf("\n");
    size_t target_count = 0;
    json_object_foreach(lines, line, targets) {
        target_count += json_object_size(targets);
        printf("| %c%s |", toupper(line[0]), line + 1);
        json_object_foreach(columns, column, column_cells) {
            print_cell(json_object_get(column_cells, line));
        }
        printf("\n");
    }
    if (target_count > 0) print_targets_line(cells);
    json_decref(lines);
    json_decref(columns);
}

static void print_part(const json_t *results, const json_t *figures, const char *name) {
    if (strcmp(name, "machine") == 0) {
        printf("\n%s\n", field_text(results, "machine"));
    } else if (strcmp(name, "targets") == 0) {
        print_table(figures, is_target, name);
    } else if (strcmp(name, "behind") == 0) {
        print_table(figures, is_behind, name);
    } else {
        json_t *cells = choose(figures, is_cell, name);
        if (json_array_size(cells) > 0) print_grid(cells);
        json_decref(cells);
        print_table(figures, is_other_row, name);
    }
    printf("\n" CLOSING);
}

int main(int argc, char **argv) {
    if (argc != 3) refuse("usage: publish RESULTS.json PAGE.md");
    json_t *results = results_load(argv[1]);
    Bytes page;
    Error error;
    if (!file_read(argv[2], PAGE_SIZE_MAX, &page, &error)) refuse("%s", error.text);
    const char *rest = (const char *)page.data;
    json_t *figures = in_page_order(json_object_get(results, "figures"), rest);
    for (const char *at; (at = strstr(rest, "\n" OPENING));) {
        const char *start = at + strlen("\n" OPENING), *end = strstr(at, CLOSING);
        const Path name = path_format("%.*s", (int)strcspn(start, " "), start);
        if (!end) refuse("%s: the part '%s' has no end", argv[2], name.text);
        printf("%.*s%s -->\n", (int)(start - rest), rest, name.text);
        print_part(results, figures, name.text);
        rest = end + strlen(CLOSING);
    }
    printf("%s", rest);
    json_decref(figures);
    json_decref(results);
    bytes_free(&page);
    return EXIT_SUCCESS;
}
