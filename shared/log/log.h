// Logging: lines for people, and the event log (JSON Lines) for scripts.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "shared/base/util.h"

enum { LOG_TAIL_LINES = 256 };

typedef struct {
    bool warning;
    char text[320];
} LogLine;

// The latest lines, for the window's console. Line n is at n % LOG_TAIL_LINES.
typedef struct {
    uint32_t count;
    LogLine lines[LOG_TAIL_LINES];
} LogTail;

void log_tail_add(LogTail *tail, bool warning, const char *text);

// A NULL stream discards its lines. Each line is one write, so it appears whole or not at all.
typedef struct {
    FILE *lines, *warnings, *events;
    LogTail *tail; // May be NULL.
    bool dated;    // Lines start with the local date and time.
} Log;

// Each call logs one line. Control characters are replaced, so that a player's text cannot forge a
// line or control the terminal.
void log_line(const Log *log, const char *format, ...) PRINTF_LIKE(2);
void log_warning(const Log *log, const char *format, ...) PRINTF_LIKE(2);

// `fields` and the arguments describe an object, as for Jansson's json_pack().
void log_event(const Log *log, const char *event, const char *fields, ...);
