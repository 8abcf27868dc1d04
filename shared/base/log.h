// What a program says: lines for people, and the event log (JSON Lines) for scripts.
#pragma once

#include <stdio.h>

#include "shared/base/util.h"

// A stream that is NULL is silent.
typedef struct {
    FILE *lines, *warnings, *events;
} Log;

// One line each. Control characters are replaced, so that players' text stays text.
void log_line(const Log *log, const char *format, ...) PRINTF_LIKE(2);
void log_warning(const Log *log, const char *format, ...) PRINTF_LIKE(2);

// `fields` and the arguments describe an object, as for Jansson's json_pack().
void log_event(const Log *log, const char *event, const char *fields, ...);
