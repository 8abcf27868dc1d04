#include "server/net/address_limits.h"

#include <xxhash.h>

enum { SHARE_MIN = 4 };     // Enough for one household.
enum { ADDRESS_BITS = 10 }; // Addresses are counted by a hash of this many bits.
// This many links past an address's limit are kept, so that they can be told to wait.
enum { TOLD_TO_WAIT_MAX = 8 };
// A link that is younger than this is not closed, or reconnecting players would evict each other.
#define GRACE_US SECOND_US

// Seats and spectators' places

// A seat or a spectator's place that counts towards an address's share.
typedef struct {
    Ip group;            // See ip_group().
    uint16_t index;      // The seat, or the spectator's link slot.
    uint32_t away_ticks; // 0 unless its holder is away.
    int64_t taken_us;
} Holding;

typedef struct {
    int32_t count;
    Holding items[PLAYERS_MAX];
} Holdings;

// Seats that are held for disconnected players count too.
static void list_seats(const Peers *peers, Holdings *seats) {
    seats->count = 0;
    for (uint16_t index = 0; index < peers_world(peers)->players_max; index++) {
        const Seat *seat = &peers->seats->items[index];
        const SeatLink *link = peers_link_of_holder(peers, index);
        if (!link || ip_is_loopback(link->ip)) continue;
        const uint32_t away_ticks = seat->silent_ticks >= AWAY_AFTER_TICKS ? seat->silent_ticks : 0;
        seats->items[seats->count++] =
            (Holding){ip_group(link->ip), index, away_ticks, link->seated_us};
    }
}

// Returns how many places are taken, loopback's included. The asker's own older connection does not
// count, since the new one replaces it.
static int32_t list_places(const Peers *peers, const Peer *asker, Holdings *places) {
    int32_t taken = places->count = 0;
    for (uint16_t slot = 0; slot < peers->capacity; slot++) {
        const Peer *peer = &peers->items[slot];
        if (peer->state != PEER_PLAYING || !peer->spectator ||
            public_key_equal(&peer->login.identity, &asker->login.identity))
            continue;
        taken++;
        if (!address_is_loopback(peer->address) && places->count < PLAYERS_MAX)
            places->items[places->count++] = (Holding){
                .group = ip_group(peer->address.ip), .index = slot, .taken_us = peer->opened_us};
    }
    return taken;
}

static int32_t count_held_by(const Holdings *holdings, Ip group) {
    int32_t count = 0;
    for (int32_t i = 0; i < holdings->count; i++)
        count += ip_equal(holdings->items[i].group, group);
    return count;
}

// The Boyer-Moore vote: returns the address that has more than half of the holdings, if one has.
static Ip majority_address(const Holdings *holdings) {
    Ip candidate = {0};
    for (int32_t i = 0, lead = 0; i < holdings->count; i++) {
        if (lead == 0) candidate = holdings->items[i].group;
        lead += ip_equal(holdings->items[i].group, candidate) ? 1 : -1;
    }
    return candidate;
}

// All `capacity` seats or places are taken. Returns the one that must be given up to `asker`, or
// NULL. An address's share is at least half, so at most one address is over its share. Its holder
// who has been away the longest makes way, or else the one who came last.
static const Holding *find_excess(const Peers *peers, const Holdings *holdings, int32_t capacity,
                                  const Peer *asker) {
    const int32_t share = MAX(capacity / 2, SHARE_MIN);
    const Ip group = majority_address(holdings);
    if (peers->seats->settings->server.max_per_address > 0 ||
        count_held_by(holdings, group) <= share ||
        count_held_by(holdings, ip_group(asker->address.ip)) >= share)
        return NULL;
    const Holding *found = NULL;
    for (const Holding *one = holdings->items; one < holdings->items + holdings->count; one++)
        if (ip_equal(one->group, group) &&
            (!found || one->away_ticks > found->away_ticks ||
             (one->away_ticks == found->away_ticks && one->taken_us >= found->taken_us)))
            found = one;
    return found;
}

static bool is_under_fixed_limit(const Peers *peers, const Holdings *holdings, const Peer *peer) {
    const int32_t limit = peers->seats->settings->server.max_per_address;
    return limit == 0 || count_held_by(holdings, ip_group(peer->address.ip)) < limit;
}

static bool owns_seat(const Peers *peers, const Peer *peer) {
    return seats_find_own(peers->seats, &peer->login.identity) != NO_SEAT;
}

// A player may return to their own seat from any address.
bool address_limits_may_sit(const Peers *peers, const Peer *peer) {
    Holdings seats;
    list_seats(peers, &seats);
    return is_under_fixed_limit(peers, &seats, peer) || owns_seat(peers, peer);
}

bool address_limits_may_watch(const Peers *peers, const Peer *peer) {
    Holdings places;
    list_places(peers, peer, &places);
    return is_under_fixed_limit(peers, &places, peer);
}

// The seat that must be freed for this peer. NO_SEAT if none need be, or none may be.
static uint16_t find_seat_to_free(const Peers *peers, const Peer *peer) {
    if (seats_have_room(peers->seats) || owns_seat(peers, peer)) return NO_SEAT;
    Holdings seats;
    list_seats(peers, &seats);
    const Holding *excess = find_excess(peers, &seats, peers_world(peers)->players_max, peer);
    return excess ? excess->index : NO_SEAT;
}

bool address_limits_has_seat_for(const Peers *peers, const Peer *peer) {
    return seats_have_room(peers->seats) || find_seat_to_free(peers, peer) != NO_SEAT;
}

void address_limits_free_seat_for(Peers *peers, const Peer *peer) {
    const uint16_t seat = find_seat_to_free(peers, peer);
    if (seat != NO_SEAT) seats_reclaim(peers->seats, seat);
}

bool address_limits_has_place_for(const Peers *peers, const Peer *peer) {
    const int32_t capacity = peers->seats->settings->server.max_spectators;
    Holdings places;
    return list_places(peers, peer, &places) < capacity ||
           find_excess(peers, &places, capacity, peer);
}

void address_limits_free_place_for(Peers *peers, const Peer *peer) {
    const int32_t capacity = peers->seats->settings->server.max_spectators;
    Holdings places;
    if (list_places(peers, peer, &places) < capacity) return;
    const Holding *excess = find_excess(peers, &places, capacity, peer);
    if (excess) peers->items[excess->index].spectator = false;
}

// Links that are joining

static bool is_joining(const Peers *peers, const Peer *peer) {
    if (peer->state != PEER_PLAYING) return peer->state != PEER_FREE;
    return !peer->spectator && (peer->seat == NO_SEAT || peer_in_seat(peers, peer->seat) != peer);
}

typedef struct {
    unsigned count, silent_count; // A silent link has yet to say Hello.
    Peer *oldest_silent;
} Joining;

// Counts the joining links of one address. Loopback has none. Players who lost their seat to the
// address's share are not counted, or they could keep its seated players from reconnecting.
static Joining find_joining(const Peers *peers, Address address) {
    Joining joining = {0};
    if (address_is_loopback(address)) return joining;
    const Ip group = ip_group(address.ip);
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (!is_joining(peers, peer) || !ip_equal(ip_group(peer->address.ip), group) ||
            peer->wait == WAIT_ADDRESS_SHARE)
            continue;
        joining.count++;
        if (peer->state != PEER_CONNECTED || peer->queued) continue;
        joining.silent_count++;
        if (!joining.oldest_silent || peer->opened_us < joining.oldest_silent->opened_us)
            joining.oldest_silent = peer;
    }
    return joining;
}

// Silent links do not count. Clients leave one behind whenever they dial again, so a household's
// own retries would otherwise keep it out.
bool address_limits_may_join(const Peers *peers, const Peer *peer) {
    const Joining joining = find_joining(peers, peer->address);
    return joining.count - joining.silent_count < JOINING_PER_ADDRESS_MAX;
}

void address_limits_enforce(Peers *peers, Address address) {
    const Joining joining = find_joining(peers, address);
    if (joining.count > JOINING_PER_ADDRESS_MAX + TOLD_TO_WAIT_MAX && joining.oldest_silent)
        peer_close(peers, joining.oldest_silent);
}

static size_t address_hash(Address address) {
    const Ip group = ip_group(address.ip);
    return XXH3_64bits(&group, sizeof group) >> (64 - ADDRESS_BITS);
}

static Peer *find_link_to_close(const Peers *peers, int64_t now_us) {
    uint16_t counts[1 << ADDRESS_BITS] = {0};
    for (const Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (is_joining(peers, peer)) counts[address_hash(peer->address)]++;
    Peer *found = NULL;
    uint16_t most = 0;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (!is_joining(peers, peer)) continue;
        const uint16_t count = counts[address_hash(peer->address)];
        if (found && (count < most || (count == most && peer->opened_us >= found->opened_us)))
            continue;
        found = peer;
        most = count;
    }
    if (!found) return NULL;
    const bool greedy = most > SHARE_MIN && !address_is_loopback(found->address);
    return greedy || now_us - found->opened_us >= GRACE_US ? found : NULL;
}

void address_limits_make_room(Peers *peers, int64_t now_us) {
    for (Peer *peer; peers->capacity - peers->count < SPARE_LINKS &&
                     (peer = find_link_to_close(peers, now_us));)
        peer_close(peers, peer);
}
