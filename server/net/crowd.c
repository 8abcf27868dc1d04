#include "server/net/crowd.h"

#include "server/state.h"

enum { SHARE_MIN = 4 };     // A household.
enum { ADDRESS_BITS = 10 }; // Addresses are counted by a hash of this many bits.
#define GRACE_US SECOND_US  // Or those who come back together would only close each other's links.
// Links past an address's limit that are kept until they can be told.
enum { TOLD_TO_WAIT_MAX = 8 };

int32_t crowd_share(const Server *server, int32_t places) {
    const int32_t chosen = server->desc.settings->server.max_per_address;
    return chosen > 0 ? chosen : MAX(places / 2, SHARE_MIN);
}

// Seats that are held for the absent count too. Its own seat is a player's from anywhere.
bool crowd_address_may_sit(const Server *server, const Peer *peer) {
    if (address_is_loopback(peer->address)) return true;
    int32_t count = 0;
    for (uint16_t index = 0; index < server->world->players_max; index++) {
        const Seat *seat = &server->seats.items[index];
        const SeatLink *link = &server->peers.seat_links[index];
        if (seat->holder != HOLDER_PERSON) continue;
        if (public_key_equal(&seat->identity, &peer->login.identity)) return true;
        count += link->serial == seat->serial && link->ipv4 == peer->address.ipv4;
    }
    return count < crowd_share(server, server->world->players_max);
}

// The player's own older connection does not count, since this one replaces it.
static int32_t count_spectators(const Peers *peers, const Peer *peer, bool from_anywhere) {
    int32_t count = 0;
    for (const Peer *other = peers->items; other < peers->items + peers->capacity; other++)
        count += other->state == PEER_PLAYING && other->spectator &&
                 (from_anywhere || other->address.ipv4 == peer->address.ipv4) &&
                 !public_key_equal(&other->login.identity, &peer->login.identity);
    return count;
}

bool crowd_address_may_watch(const Server *server, const Peer *peer) {
    return address_is_loopback(peer->address) ||
           count_spectators(&server->peers, peer, false) <
               crowd_share(server, server->desc.settings->server.max_spectators);
}

bool crowd_may_watch(const Server *server, const Peer *peer) {
    return count_spectators(&server->peers, peer, true) <
               server->desc.settings->server.max_spectators &&
           crowd_address_may_watch(server, peer);
}

static bool is_joining(const Server *server, const Peer *peer) {
    if (peer->state != PEER_PLAYING) return peer->state != PEER_FREE;
    return !peer->spectator && (peer->seat == NO_SEAT || peer_in_seat(server, peer->seat) != peer);
}

typedef struct {
    unsigned count, silent_count; // A silent link has yet to say Hello.
    Peer *oldest_silent;
} Joining;

// Of one address. None for loopback.
static Joining find_joining(const Server *server, Address address) {
    Joining joining = {0};
    if (address_is_loopback(address)) return joining;
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->address.ipv4 != address.ipv4 || !is_joining(server, peer)) continue;
        joining.count++;
        if (peer->state != PEER_CONNECTED || peer->queued) continue;
        joining.silent_count++;
        if (!joining.oldest_silent || peer->opened_us < joining.oldest_silent->opened_us)
            joining.oldest_silent = peer;
    }
    return joining;
}

// Clients leave silent links behind whenever they dial again. If those counted, a household's
// retries would be what kept it out.
bool crowd_address_may_join(const Server *server, const Peer *peer) {
    const Joining joining = find_joining(server, peer->address);
    return joining.count - joining.silent_count < JOINING_PER_ADDRESS_MAX;
}

void crowd_limit_address(Server *server, Address address) {
    const Joining joining = find_joining(server, address);
    if (joining.count > JOINING_PER_ADDRESS_MAX + TOLD_TO_WAIT_MAX && joining.oldest_silent)
        peer_close(server, joining.oldest_silent);
}

static size_t address_hash(Address address) {
    return address.ipv4 * UINT32_C(2654435761) >> (32 - ADDRESS_BITS);
}

static Peer *find_link_to_close(const Server *server) {
    const Peers *peers = &server->peers;
    uint16_t counts[1 << ADDRESS_BITS] = {0};
    for (const Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (is_joining(server, peer)) counts[address_hash(peer->address)]++;
    Peer *found = NULL;
    uint16_t most = 0;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (!is_joining(server, peer)) continue;
        const uint16_t count = counts[address_hash(peer->address)];
        if (found && (count < most || (count == most && peer->opened_us >= found->opened_us)))
            continue;
        found = peer;
        most = count;
    }
    if (!found) return NULL;
    const bool greedy = most > SHARE_MIN && !address_is_loopback(found->address);
    return greedy || server->now_us - found->opened_us >= GRACE_US ? found : NULL;
}

void crowd_make_room(Server *server) {
    const Peers *peers = &server->peers;
    for (Peer *peer;
         peers->capacity - peers->count < SPARE_LINKS && (peer = find_link_to_close(server));)
        peer_close(server, peer);
}
