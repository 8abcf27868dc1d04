#include "server/net/log_limit.h"

#include <inttypes.h>

#include "shared/system/clock.h"

// The bursts are large enough for a full server of ordinary players.
static const struct {
    const char *name;
    RateLimit rule;
} TOPICS[] = {
    [TOPIC_COMPLAINTS] = {"refusals and bad packets", {50, 5 * SECOND_US}},
    [TOPIC_LOGINS] = {"logins", {2048, SECOND_US}},
    [TOPIC_SEATS] = {"seats", {2048, SECOND_US}},
    [TOPIC_CHAT] = {"chat", {2048, SECOND_US}},
};
static const RateLimit NOTICES = {1, 60 * SECOND_US};

const Log *log_within_limit(LogLimit *log_limit, LogTopic topic, const Log *log, int64_t now_us) {
    if (rate_limiter_take(&log_limit->lines, TOPICS[topic].rule, now_us)) return log;
    log_limit->left_out_count++;
    if (rate_limiter_take(&log_limit->notices, NOTICES, now_us))
        log_warning(log, "Too many lines about %s: some are left out (%" PRIu64 " so far).",
                    TOPICS[topic].name, log_limit->left_out_count);
    log_limit->muted = (Log){.events = log->events};
    return &log_limit->muted;
}
