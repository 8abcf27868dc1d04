// Rate-limits the log lines that clients can cause, so that they neither bury the other lines nor
// fill a disk.
#pragma once

#include "shared/base/rate_limit.h"
#include "shared/log/log.h"

// One kind of line, and how many of them may be logged.
typedef struct {
    const char *name; // Completes "Too many lines about ...".
    RateLimit rate;
} LogTopic;

// The state of one topic's limit. Start from zeros.
typedef struct {
    RateLimiter lines, notices;
    uint64_t left_out_count;
    Log muted;
} LogLimit;

// Returns the log for one line: `log`, or past the topic's rate a log that writes only events.
const Log *log_within_limit(LogLimit *log_limit, LogTopic topic, const Log *log, int64_t now_us);
