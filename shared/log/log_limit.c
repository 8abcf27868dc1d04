#include "shared/log/log_limit.h"

#include <inttypes.h>

static const RateLimit NOTICES = {1, MINUTE_US};

const Log *log_within_limit(LogLimit *log_limit, LogTopic topic, const Log *log, int64_t now_us) {
    if (rate_limiter_take(&log_limit->lines, topic.rate, now_us)) return log;
    log_limit->left_out_count++;
    if (rate_limiter_take(&log_limit->notices, NOTICES, now_us))
        log_warning(log, "Too many lines about %s: some are left out (%" PRIu64 " so far).",
                    topic.name, log_limit->left_out_count);
    log_limit->muted = (Log){.events = log->events};
    return &log_limit->muted;
}
