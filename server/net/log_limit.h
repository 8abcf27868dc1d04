// Bounds the lines that callers can make the server log, so that they neither drown the rest nor
// fill a disk.
#pragma once

#include "shared/base/rate_limit.h"
#include "shared/log/log.h"

typedef enum { TOPIC_COMPLAINTS, TOPIC_LOGINS, TOPIC_SEATS, TOPIC_CHAT } LogTopic;

// Of one topic. All zeros is unspent.
typedef struct {
    RateLimiter lines, notices;
    uint64_t left_out_count;
    Log muted;
} LogLimit;

// Where to write one line: `log`, or past the ration a log that has only its events.
const Log *log_within_limit(LogLimit *log_limit, LogTopic topic, const Log *log, int64_t now_us);
