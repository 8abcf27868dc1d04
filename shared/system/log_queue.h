// A stream of lines that a slow reader cannot block and a full disk cannot make fail. A line
// that cannot be written is dropped whole, and counted.
#pragma once

#include <stdio.h>

#include "shared/base/error.h"

enum { LOG_QUEUE_SIZE_MAX = 8 << 20 };

typedef enum {
    LOG_BLOCKING,    // Waits for the reader, as a command's output should.
    LOG_NONBLOCKING, // Lines for a pipe, a socket or a terminal go by way of a thread.
} LogQueueMode;

typedef struct LogQueue LogQueue;

// `name` is for messages. The descriptor stays the caller's.
LogQueue *log_queue_open(int descriptor, const char *name, LogQueueMode pace);
FILE *log_queue_stream(const LogQueue *queue);
// Gives a warning once when the queue starts to lose lines, and once when it has stopped.
bool log_queue_take_news(LogQueue *queue, Error *news);
// Gives a reader a short time to take the backlog. False if the last lines were lost, unless that
// is because the reader has gone.
bool log_queue_close(LogQueue *queue, Error *error);
