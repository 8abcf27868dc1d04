// Keeps one address from holding every seat, every spectator's place or every link.
#pragma once

#include "server/net/peers.h"

enum {
    JOINING_PER_ADDRESS_MAX = 24,
    SPARE_LINKS = 8, // Kept free for newcomers.
};

// By default an address may take any seat or spectator's place that is free. When none is free, an
// address with more than its share gives one up to a newcomer from an address with less. If
// server.max_per_address is set, that fixed limit applies instead. Loopback is exempt from both.

// Whether the peer's address is under the fixed limit, for seats and for spectators' places.
bool address_limits_may_sit(const Peers *peers, const Peer *peer);
bool address_limits_may_watch(const Peers *peers, const Peer *peer);
// Whether a seat, or a place, is free for this peer or can be freed.
bool address_limits_has_seat_for(const Peers *peers, const Peer *peer);
bool address_limits_has_place_for(const Peers *peers, const Peer *peer);
// If no seat, or no place, is free for this peer, these free one where the shares allow it.
void address_limits_free_seat_for(Peers *peers, const Peer *peer);
void address_limits_free_place_for(Peers *peers, const Peer *peer);

// A link is joining while it has neither a seat nor a spectator's place.
// This says whether the peer's address may have one more. It is asked when Hello arrives.
bool address_limits_may_join(const Peers *peers, const Peer *peer);
// If an address has too many joining links, closes the oldest that has not said Hello.
void address_limits_enforce(Peers *peers, Address address);
// Closes joining links until SPARE_LINKS are free, the oldest of the busiest address first.
void address_limits_make_room(Peers *peers, int64_t now_us);
