// Turns a URL into a server's addresses without blocking the window. It looks up a host's name, or
// starts a server for a local map.
#pragma once

#include "protocol/transport.h"
#include "shared/level/url.h"
#include "shared/system/lan.h"

typedef enum { LOCATE_RUNNING, LOCATE_FOUND, LOCATE_FAILED } LocateState;

// One search at a time: start(), poll() until it is no longer running, and at any point settle().
typedef struct Locator Locator;
struct Locator {
    void (*start)(Locator *locator, const Url *url);
    LocateState (*poll)(Locator *locator, AddressList *addresses, Error *error);
    // Ends the search, and stops the local server that is no longer needed: that of the old game if
    // the player has `arrived` elsewhere, and otherwise the one that the search started.
    void (*settle)(Locator *locator, bool arrived);
    // The next warning of the local server that is being played on, if any. May be NULL.
    bool (*take_warning)(Locator *locator, Error *warning);
    // Whether the game is on a local server whose process has ended. May be NULL.
    bool (*server_has_ended)(Locator *locator);
    // Looks the URL's host up again, beside any search. Call it until it is no longer running. It
    // changes `addresses` only if it finds some. May be NULL.
    LocateState (*look_up_again)(Locator *locator, const Url *url, AddressList *addresses);

    // These three are NULL where there is no LAN. See protocol/discovery.h.
    void (*broadcast)(Locator *locator, const uint8_t *probe, size_t size);
    // The next answer to a broadcast, and how long it has waited. It never blocks.
    bool (*receive)(Locator *locator, LanDatagram *answer, int64_t *age_us);
    // Where others can reach the game that this machine hosts, without the port.
    AddressList (*hosted_addresses)(Locator *locator);
    // The hosted game's link for browsers. Empty if they cannot join.
    AddressText (*web_link)(Locator *locator);
};
