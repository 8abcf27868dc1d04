#include "server/script/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shared/base/memory.h"
#include "shared/base/text.h"
#include "shared/stats/report_file.h"
#include "shared/system/files.h"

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

// Prints the costliest functions, each followed by its callers.
static void print_report(const CallGraph *graph, const Log *log) {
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

bool script_profile_write(const CallGraph *graph, const char *path, Error *error) {
    ReportFile report_file;
    FILE *out = report_file_open(&report_file);
    for (uint16_t i = 1; i < graph->stack_count; i++) {
        write_stack(graph, &graph->stacks[i], out);
        fprintf(out, " %" PRId64 "\n", graph->stacks[i].exclusive_us);
    }
    return report_file_save(&report_file, path, error);
}

void script_profile_collect(ScriptProfile *profile, int64_t now_us) {
    if (!profile->running || now_us < profile->collected_us) return;
    profile->covered_us += now_us - profile->collected_us;
    profile->collected_us = now_us;
}

static void start(ScriptProfile *profile, Clock *clock) {
    if (!profile->graph) profile->graph = call_graph_create(clock);
    if (!profile->running) profile->collected_us = clock_now_us(clock);
    profile->running = true;
}

static void reset(ScriptProfile *profile, Clock *clock) {
    const bool running = profile->running;
    call_graph_destroy(profile->graph);
    *profile = (ScriptProfile){0};
    if (running) start(profile, clock);
}

// The profile is kept, so that `stop` can be repeated with another file if writing fails.
static bool stop(ScriptProfile *profile, const Log *log, const char *file, Error *error) {
    const CallGraph *graph = profile->graph;
    if (!graph) return FAIL(error, "there is no profile: use `profilescript start` first");
    profile->running = false;
    log_line(log, "Scripts ran for %.3f ms of %.1f s.", ms_from_us(graph->script_us),
             seconds_from_us(profile->covered_us));
    print_report(graph, log);
    const Path folder = path_of_user_folder(FOLDER_STATE);
    if (!*file && !*folder.text) return FAIL(error, "there is no home folder: give stop a file");
    Path path = *file ? path_format("%s", file) : path_format("%s/script.folded", folder.text);
    if (!script_profile_write(graph, path.text, error)) return false;
    text_make_plain(path.text);
    log_line(log, "The folded stacks are in %s", path.text);
    log_event(log, "script_profile", "{sssf}", "file", path.text, "script_ms",
              ms_from_us(graph->script_us));
    return true;
}

bool script_profile_run(ScriptProfile *profile, Clock *clock, const Log *log, const char *argument,
                        Error *error) {
    Path words = path_format("%s", argument);
    char *rest = text_trim(words.text);
    const char *verb = strsep(&rest, " \t"), *file = rest ? text_unquote(rest) : "";
    if (strcasecmp(verb, "stop") == 0) return stop(profile, log, file, error);
    if (!*file && strcasecmp(verb, "start") == 0) {
        start(profile, clock);
        log_line(log, "Profiling scripts, until `profilescript stop`.");
    } else if (!*file && strcasecmp(verb, "reset") == 0) {
        reset(profile, clock);
        log_line(log, "The script profile is empty.");
    } else {
        return FAIL(error, "write it as: profilescript start, stop [FILE] or reset");
    }
    return true;
}
