#include "shared/stats/commands.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/settings/options.h"
#include "shared/stats/chart_page.h"
#include "shared/stats/chart_tables.h"

static const struct {
    const char *name;
    StatGroup group;
    Program programs;
} GROUPS[] = {
    {"fps", STAT_FPS, PROGRAM_BOTH},
    {"hitches", STAT_HITCHES, PROGRAM_BOTH},
    {"memory", STAT_MEMORY, PROGRAM_BOTH},
    {"tick", STAT_TICK, PROGRAM_BOTH},
    {"streaming", STAT_STREAMING, PROGRAM_CLIENT},
    {"pacing", STAT_PACING, PROGRAM_CLIENT},
    {"net", STAT_NET, PROGRAM_CLIENT},
    {"prediction", STAT_PREDICTION, PROGRAM_CLIENT},
    {"timeline", STAT_TIMELINE, PROGRAM_CLIENT},
    {"window", STAT_WINDOW, PROGRAM_CLIENT},
};

bool stats_run_stat(Stats *stats, const char *group, Error *error) {
    if (strcasecmp(group, "none") == 0) {
        stats->groups = 0;
        return true;
    }
    Error choices = {""};
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        if (!(GROUPS[i].programs & stats->program)) continue;
        if (strcasecmp(group, GROUPS[i].name) == 0) {
            stats->groups ^= GROUPS[i].group;
            return true;
        }
        error_format(&choices, "%s%s, ", choices.text, GROUPS[i].name);
    }
    return FAIL(error, "'%s' is not one of: %snone", group, choices.text);
}

bool stats_run_trace(Stats *stats, const char *argument, Error *error) {
    if (strcasecmp(argument, "start") == 0) {
        if (!trace_start(&stats->trace, error)) return false;
        log_line(stats->log, "Tracing until: trace stop FILE");
        return true;
    }
    Path words = path_format("%s", argument);
    char *rest = words.text;
    const char *verb = strsep(&rest, " \t"), *path = rest ? text_unquote(rest) : "";
    if (strcasecmp(verb, "stop") != 0 || *path == '\0')
        return FAIL(error, "write it as: trace start, or trace stop FILE");
    if (!trace_stop(&stats->trace, program_name(stats->program), path, error)) return false;
    log_line(stats->log, "Saved %s, which Perfetto or chrome://tracing opens", path);
    return true;
}

bool stats_run_dump(const Stats *stats, const char *folder, Error *error) {
    const Path page = path_format("%s/charts.html", folder);
    if (!chart_tables_save(stats, folder, error) || !chart_page_save(stats, page.text, error))
        return false;
    log_line(stats->log, "Saved %s, with JSON and CSV beside it", page.text);
    return true;
}
