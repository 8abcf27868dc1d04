#include "client/net/transfer_watchdog.h"

#define RECENT_ANSWER_US (2 * SECOND_US)

bool transfer_watchdog_tick(TransferWatchdog *watchdog, bool transferring,
                            const WatchdogPass *pass) {
    // Each Welcome and each Pong moves the anchor.
    const bool answering = pass->now_us - pass->connection->anchor_us < RECENT_ANSWER_US;
    if (!transferring)
        watchdog->stuck_us = 0;
    else if (answering)
        watchdog->stuck_us += MIN(pass->elapsed_us, AWAKE_PASS_MAX_US);
    return watchdog->stuck_us <= NARROW_PATH_PATIENCE_US;
}
