// Rate-limits the log lines that clients can cause, so that they neither bury the rest nor fill a
// disk.
#pragma once

#include "shared/base/rate_limit.h"
#include "shared/log/log.h"

typedef enum { TOPIC_COMPLAINTS, TOPIC_LOGINS, TOPIC_SEATS, TOPIC_CHAT } LogTopic;

// The limit for one topic. All zeros is a fresh one.
typedef struct {
    RateLimiter lines, notices;
    uint64_t left_out_count;
    Log muted;
} LogLimit;

// The log for one line: `log`, or past the rate limit a log that writes only events.
const Log *log_within_limit(LogLimit *log_limit, LogTopic topic, const Log *log, int64_t now_us);
