#include "server/script/profile.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/system/files.h"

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
    call_report_print(graph, log);
    const Path folder = path_of_user_folder(FOLDER_STATE);
    if (!*file && !*folder.text) return FAIL(error, "there is no home folder: give stop a file");
    Path path = *file ? path_format("%s", file) : path_format("%s/script.folded", folder.text);
    if (!call_report_write(graph, path.text, error)) return false;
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
