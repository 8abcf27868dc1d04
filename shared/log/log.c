#include "shared/log/log.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "shared/base/text.h"
#include "shared/system/clock.h"

void log_tail_add(LogTail *tail, bool warning, const char *text) {
    LogLine *line = &tail->lines[tail->count++ % LOG_TAIL_LINES];
    line->warning = warning;
    text_copy(line->text, sizeof line->text, text);
}

__attribute__((format(printf, 3, 0))) static void
print_line(const Log *log, bool warning, const char *format, va_list arguments) {
    FILE *stream = warning ? log->warnings : log->lines;
    if (!stream) return;
    char line[1024];
    vsnprintf(line, sizeof line, format, arguments);
    text_make_plain(line);
    if (log->tail) log_tail_add(log->tail, warning, line);
    char date[32] = "", whole[sizeof date + sizeof line];
    const time_t now = (time_t)(clock_unix_us() / SECOND_US);
    if (log->dated) strftime(date, sizeof date, "%F %T ", localtime_r(&now, &(struct tm){0}));
    snprintf(whole, sizeof whole, "%s%s\n", date, line);
    fputs(whole, stream);
    fflush(stream);
}

void log_line(const Log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(log, false, format, arguments);
    va_end(arguments);
}

void log_warning(const Log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(log, true, format, arguments);
    va_end(arguments);
}

void log_event(const Log *log, const char *event, const char *fields, ...) {
    if (!log->events) return;
    va_list arguments;
    va_start(arguments, fields);
    json_error_t problem;
    json_t *details = json_vpack_ex(&problem, 0, fields, arguments);
    va_end(arguments);
    // Packing fails if a string, such as a file name, is not UTF-8.
    if (!details) details = json_pack("{ss}", "problem", problem.text);
    json_t *line = json_pack("{sfss}", "time", seconds_from_us(clock_unix_us()), "event", event);
    json_object_update_new(line, details);
    char *text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(16));
    json_decref(line);
    if (!text) return;
    const size_t length = strlen(text);
    text[length] = '\n'; // In place of the NUL, so that the whole line is one write.
    fwrite(text, 1, length + 1, log->events);
    free(text);
    fflush(log->events);
}
