#include "shared/system/log_streams.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool leads_to(int descriptor, const struct stat *place) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == place->st_dev &&
           status.st_ino == place->st_ino;
}

LogStreams log_streams_open(Log *log, LogQueueMode mode) {
    LogStreams streams = {mode, log_queue_open(STDERR_FILENO, "standard error", mode),
                          .event_file = -1};
    struct stat output;
    if (fstat(STDOUT_FILENO, &output) != 0 || !leads_to(STDERR_FILENO, &output))
        streams.lines = log_queue_open(STDOUT_FILENO, "standard output", mode);
    log->warnings = log_queue_stream(streams.warnings);
    log->lines = streams.lines ? log_queue_stream(streams.lines) : log->warnings;
    return streams;
}

// `path` becomes `path`.1, which becomes `path`.2, and so on. A failure leaves its cause in errno.
static bool rotate(const char *path) {
    for (int age = EVENT_LOGS_KEPT; age > 1; age--)
        rename(path_format("%s.%d", path, age - 1).text, path_format("%s.%d", path, age).text);
    return rename(path, path_format("%s.1", path).text) == 0;
}

// Rotates the previous run's log. A log that a running program has locked, a link, and a file that
// cannot be renamed are appended to instead. Returns the permissions for a new log.
static mode_t rotate_last_run(const char *path) {
    struct stat old;
    if (lstat(path, &old) != 0 || !S_ISREG(old.st_mode) || old.st_size == 0) return 0666;
    const int lock = file_lock(path);
    if (lock >= 0) rotate(path);
    file_unlock(lock);
    return old.st_mode & ACCESSPERMS;
}

static int open_event_file(const char *path, mode_t permissions) {
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, permissions);
    if (file >= 0) flock(file, LOCK_EX | LOCK_NB);
    return file;
}

bool log_streams_add_events(LogStreams *streams, Log *log, const char *path, Error *error) {
    struct stat place;
    const bool exists = stat(path, &place) == 0,
               is_output = exists && leads_to(STDOUT_FILENO, &place);
    if (is_output || (exists && leads_to(STDERR_FILENO, &place))) {
        log->events = is_output ? log->lines : log->warnings;
        return true;
    }
    streams->event_file = open_event_file(path, rotate_last_run(path));
    if (streams->event_file < 0)
        return FAIL(error, "cannot write the event log %s: %s", path, strerror(errno));
    streams->event_path = path_from_root(path);
    streams->rotate_at_bytes = EVENT_LOG_SIZE_MAX;
    streams->events = log_queue_open(streams->event_file, "the event log", streams->mode);
    log->events = log_queue_stream(streams->events);
    return true;
}

// The new file takes over the old one's descriptor, so the queue needs no change.
static bool start_new_event_file(const LogStreams *streams, mode_t permissions) {
    const char *path = streams->event_path.text;
    // Another program that shares the log may have rotated it already.
    struct stat named;
    if (stat(path, &named) == 0 && leads_to(streams->event_file, &named) && !rotate(path))
        return false;
    const int file = open_event_file(path, permissions);
    if (file < 0) return false;
    const bool replaced = dup3(file, streams->event_file, O_CLOEXEC) >= 0;
    close(file);
    return replaced;
}

static void rotate_if_full(LogStreams *streams, const Log *log) {
    struct stat file;
    if (streams->event_file < 0 || fstat(streams->event_file, &file) != 0 ||
        file.st_size < streams->rotate_at_bytes)
        return;
    streams->rotate_at_bytes = EVENT_LOG_SIZE_MAX;
    if (start_new_event_file(streams, file.st_mode & ACCESSPERMS)) return;
    log_warning(log, "The event log %s is full, and cannot be rotated: %s",
                streams->event_path.text, strerror(errno));
    streams->rotate_at_bytes += file.st_size;
}

void log_streams_update(LogStreams *streams, const Log *log) {
    rotate_if_full(streams, log);
    LogQueue *const queues[] = {streams->events, streams->lines, streams->warnings};
    Error warning;
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        if (queues[i] && log_queue_take_warning(queues[i], &warning))
            log_warning(log, "%s", warning.text);
}

static bool close_queue(LogQueue *queue, const Log *log) {
    Error error;
    if (!queue || log_queue_close(queue, &error)) return true;
    log_warning(log, "The last lines were lost: %s", error.text);
    return false;
}

bool log_streams_close(const LogStreams *streams, const Log *log) {
    close_queue(streams->events, log);
    const bool lines_written = close_queue(streams->lines, log);
    const bool warnings_written = close_queue(streams->warnings, &(Log){0});
    file_unlock(streams->event_file);
    return streams->lines ? lines_written : warnings_written;
}
