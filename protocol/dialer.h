// Connects to a server that may have several addresses, as RFC 8305 (Happy Eyeballs) does: a new
// attempt starts every 200 ms while the earlier ones go on, and the first to connect is used.
#pragma once

#include "protocol/destination.h"

#define DIAL_INTERVAL_US (200 * MILLISECOND_US)

enum { DIALER_LINKS = 8 }; // The slots that a dialer uses. One is left for `kept_link`.

typedef struct {
    LinkId link;
    Address address;
} Dial;

typedef struct {
    Transport *transport;
    uint16_t first_slot;
    uint32_t *dial_count; // Attempts so far. It outlasts the dialer, so that no link id is reused.
    LinkId kept_link;     // An open connection whose slot must not be reused, or NO_LINK.

    Dial dials[DIALER_LINKS - 1]; // Oldest first.
    uint32_t turn;                // Chooses the next address.
    int64_t due_us;               // When to start the next attempt.
    Address connected;            // Of the last attempt that connected.
} Dialer;

void dialer_tick(Dialer *dialer, const Destination *destination, int64_t now_us);
// Says whether the event is an attempt's success. If so, its link is now the caller's, and the
// other attempts are closed.
bool dialer_take(Dialer *dialer, const NetEvent *event);
void dialer_stop(Dialer *dialer); // Closes every attempt. A later tick goes on to the next address.
