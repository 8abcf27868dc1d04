// The command `profilescript`, and its reports: a table in the log, and a file for flame graphs.
#pragma once

#include "server/script/call_graph.h"
#include "shared/base/error.h"
#include "shared/log/log.h"

// All zeros until the first start. It outlasts scripts, so a profile may span several matches.
typedef struct {
    CallGraph *graph;
    bool running;
    int64_t covered_us, collected_us;
} ScriptProfile;

bool script_profile_run(ScriptProfile *profile, Clock *clock, const Log *log, const char *argument,
                        Error *error);
void script_profile_collect(ScriptProfile *profile, int64_t now_us); // Once a pass.
// Writes folded stacks: a line for each, as "outer;inner MICROSECONDS".
bool script_profile_write(const CallGraph *graph, const char *path, Error *error);
