// The command `profilescript`.
#pragma once

#include "server/script/call_report.h"

// All zeros until the first start. It outlasts scripts, so a profile may span several matches.
typedef struct {
    CallGraph *graph;
    bool running;
    int64_t covered_us, collected_us;
} ScriptProfile;

bool script_profile_run(ScriptProfile *profile, Clock *clock, const Log *log, const char *argument,
                        Error *error);
void script_profile_collect(ScriptProfile *profile, int64_t now_us); // Once a pass.
