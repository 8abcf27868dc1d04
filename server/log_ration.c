#include "server/log_ration.h"

#include <inttypes.h>

#include "shared/base/clock.h"

// The bursts hold a full server's worth of honest lines.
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

const Log *log_ration(LogRation *ration, LogTopic topic, const Log *log, int64_t now_us) {
    if (rate_limiter_take(&ration->lines, TOPICS[topic].rule, now_us)) return log;
    ration->left_out_count++;
    if (rate_limiter_take(&ration->notices, NOTICES, now_us))
        log_warning(log, "Too many lines about %s: some are left out (%" PRIu64 " so far).",
                    TOPICS[topic].name, ration->left_out_count);
    ration->muted = (Log){.events = log->events};
    return &ration->muted;
}
