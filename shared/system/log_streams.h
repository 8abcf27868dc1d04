// Where a real program's log goes: standard output, standard error and the file of --events.
#pragma once

#include "shared/log/log.h"
#include "shared/system/files.h"
#include "shared/system/log_queue.h"

enum { EVENT_LOGS_KEPT = 5, EVENT_LOG_SIZE_MAX = 64 << 20 };

// Streams that lead to the same file share a queue, which keeps their lines in order. A shared
// queue is stored in the first of its fields, and the others are NULL.
typedef struct {
    LogQueueMode mode;
    LogQueue *warnings, *lines, *events;
    int event_file;  // -1 for none.
    Path event_path; // With links resolved, so that rotating a file leaves a link to it working.
    int64_t rotate_at_bytes;
} LogStreams;

// These fill in the log's streams.
LogStreams log_streams_open(Log *log, LogQueueMode mode);
// What an earlier run left in the file becomes `path`.1, and so on up to EVENT_LOGS_KEPT.
bool log_streams_add_events(LogStreams *streams, Log *log, const char *path, Error *error);

// Rotates an event log that has reached EVENT_LOG_SIZE_MAX, and warns of lines that are being lost.
void log_streams_update(LogStreams *streams, const Log *log);
// False if the end of standard output was lost.
bool log_streams_close(const LogStreams *streams, const Log *log);
