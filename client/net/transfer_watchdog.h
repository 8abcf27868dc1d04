// Notices a transfer of the current game that gets nowhere although the server answers pings, as
// happens on a path that drops large packets. Time in which the server is silent does not count,
// because reconnection deals with that.
#pragma once

#include "client/net/connection.h"

typedef struct {
    int64_t stuck_us; // Set it to 0 whenever the transfer makes progress.
} TransferWatchdog;

typedef struct {
    const Connection *connection;
    int64_t now_us, elapsed_us;
} WatchdogPass;

// Returns false once the client should give up.
bool transfer_watchdog_tick(TransferWatchdog *watchdog, bool transferring,
                            const WatchdogPass *pass);
