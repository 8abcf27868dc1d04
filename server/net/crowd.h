// Keeps one address from holding every seat, every spectator's place or every link.
#pragma once

#include "server/net/peers.h"

enum {
    JOINING_PER_ADDRESS_MAX = 24,
    SPARE_LINKS = 8, // Kept free for newcomers.
};

// The most of `places` that one address may have. Loopback is exempt.
int32_t crowd_share(const Server *server, int32_t places);
bool crowd_address_may_sit(const Server *server, const Peer *peer);
bool crowd_address_may_watch(const Server *server, const Peer *peer);
bool crowd_may_watch(const Server *server, const Peer *peer); // There is a place, and it may.

// A link is joining while it has neither a seat nor a spectator's place.
bool crowd_address_may_join(const Server *server, const Peer *peer); // Asked at its Hello.
// If an address has too many such links, closes the oldest that has not said Hello.
void crowd_limit_address(Server *server, Address address);
// Closes such links until SPARE_LINKS are free: the oldest, of the address that has the most.
void crowd_make_room(Server *server);
