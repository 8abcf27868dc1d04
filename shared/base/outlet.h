// A stream of lines that neither a slow reader nor a full disk can turn against the program. A line
// that cannot be written is dropped whole, and counted.
#pragma once

#include <stdio.h>

#include "shared/base/error.h"

enum { OUTLET_BACKLOG_MAX = 8 << 20 };

typedef enum {
    OUTLET_WAITS,  // For its reader, as a command's output should.
    OUTLET_QUEUES, // Lines for a pipe, a socket or a terminal go by way of a thread.
} OutletPace;

typedef struct Outlet Outlet;

// `name` is for messages. The descriptor stays the caller's.
Outlet *outlet_open(int descriptor, const char *name, OutletPace pace);
FILE *outlet_stream(const Outlet *outlet);
// Once when it starts to lose lines, and once when it has stopped.
bool outlet_take_news(Outlet *outlet, Error *news);
// Gives a reader a short time to take the backlog. False if the last lines were lost, unless that
// is because the reader has gone.
bool outlet_close(Outlet *outlet, Error *error);
