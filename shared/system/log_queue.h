// A stream of lines that a slow reader cannot block and a full disk cannot make fail. A line
// that cannot be written is dropped whole, and counted.
#pragma once

#include <stdio.h>

#include "shared/base/error.h"

enum { LOG_QUEUE_SIZE_MAX = 8 << 20 };

typedef enum {
    LOG_BLOCKING,    // Waits for the reader, as a command's output should.
    LOG_NONBLOCKING, // A thread writes the lines for a pipe, a socket or a terminal.
} LogQueueMode;

typedef struct LogQueue LogQueue;

// `name` is for messages. The descriptor stays the caller's.
LogQueue *log_queue_open(int descriptor, const char *name, LogQueueMode mode);
FILE *log_queue_stream(const LogQueue *queue);
// Sets `warning` and returns true once when lines start to be lost, and once when the loss ends.
bool log_queue_take_warning(LogQueue *queue, Error *warning);
// Gives the reader a short time to take the backlog. Returns false if the last lines were lost,
// unless the reader had closed its end.
bool log_queue_close(LogQueue *queue, Error *error);
