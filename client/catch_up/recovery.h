// Fetches what the confirmed world lacks: tick inputs that never came, or a snapshot.
#pragma once

#include "client/net/connection.h"
#include "client/world/replica.h"

typedef struct {
    Fetch *fetch; // Runs on the first player's link.
} Recovery;

// If the fetch has finished, gives its data to the replica. Fails only if that data is invalid.
bool recovery_deliver(Recovery *recovery, Replica *replica, int64_t now_us, Error *error);
void recovery_ask(Recovery *recovery, Replica *replica, Connection *connection, int64_t now_us);
void recovery_cancel(Recovery *recovery);
