#include "server/script/call_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/memory.h"
#include "shared/base/text.h"
#include "shared/stats/draft.h"

enum { PRINTED_FUNCTIONS_MAX = 40, PRINTED_CALLERS_MAX = 8 };

typedef struct {
    char text[160];
} Label;

static Label label_of(const GraphFunction *function) {
    Label label;
    const char *name = *function->name ? function->name : "function";
    if (function->line > 0)
        snprintf(label.text, sizeof label.text, "%s (%s:%d)", name, function->file, function->line);
    else
        snprintf(label.text, sizeof label.text, "%s", name);
    text_make_plain(label.text);
    for (char *at = label.text; (at = strchr(at, ';'));)
        *at = '_';
    return label;
}

static int compare_costs(const void *a, const void *b) {
    const Caller *first = a, *second = b;
    const int64_t more_us = second->tally.inclusive_us - first->tally.inclusive_us;
    return more_us != 0 ? (more_us > 0) - (more_us < 0) : first->function - second->function;
}

static void print_row(const CallGraph *graph, const Log *log, const Caller *row, const char *lead) {
    log_line(log, "%10" PRIu64 " %12.3f %12.3f  %s%s", row->tally.calls,
             ms_from_us(row->tally.inclusive_us), ms_from_us(row->tally.exclusive_us), lead,
             label_of(&graph->functions[row->function]).text);
}

static void print_callers(const CallGraph *graph, const Log *log, const GraphFunction *function) {
    const size_t count = function->caller_count;
    Caller *rows = NEW(Caller, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = function->callers[i];
    qsort(rows, count, sizeof *rows, compare_costs);
    for (size_t i = 0; i < MIN(count, PRINTED_CALLERS_MAX); i++)
        print_row(graph, log, &rows[i], "    from ");
    if (count > PRINTED_CALLERS_MAX)
        log_line(log, "%42sand %zu more callers", "", count - PRINTED_CALLERS_MAX);
    memory_free(rows);
}

void call_report_print(const CallGraph *graph, const Log *log) {
    const uint16_t count = graph->function_count;
    Caller *rows = NEW(Caller, count);
    for (uint16_t i = 0; i < count; i++)
        rows[i] = (Caller){i, graph->functions[i].tally};
    qsort(rows, count, sizeof *rows, compare_costs);
    log_line(log, "%10s %12s %12s  %s", "calls", "inclusive ms", "exclusive ms", "function");
    for (int i = 0; i < MIN(count, PRINTED_FUNCTIONS_MAX); i++) {
        print_row(graph, log, &rows[i], "");
        print_callers(graph, log, &graph->functions[rows[i].function]);
    }
    if (count > PRINTED_FUNCTIONS_MAX)
        log_line(log, "%38sand %d more functions", "", count - PRINTED_FUNCTIONS_MAX);
    memory_free(rows);
}

static void write_stack(const CallGraph *graph, const GraphStack *stack, FILE *out) {
    if (stack->parent != 0) {
        write_stack(graph, &graph->stacks[stack->parent], out);
        fputc(';', out);
    }
    fputs(label_of(&graph->functions[stack->function]).text, out);
}

bool call_report_write(const CallGraph *graph, const char *path, Error *error) {
    Draft draft;
    FILE *out = draft_open(&draft);
    for (uint16_t i = 1; i < graph->stack_count; i++) {
        write_stack(graph, &graph->stacks[i], out);
        fprintf(out, " %" PRId64 "\n", graph->stacks[i].exclusive_us);
    }
    return draft_save(&draft, path, error);
}
