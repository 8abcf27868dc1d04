// A script's profile, for people and for flame graphs.
#pragma once

#include "server/script/call_graph.h"
#include "shared/base/error.h"
#include "shared/log/log.h"

// The costliest functions, each followed by its callers.
void call_report_print(const CallGraph *graph, const Log *log);
// Folded stacks: a line for each, as "outer;inner MICROSECONDS".
bool call_report_write(const CallGraph *graph, const char *path, Error *error);
