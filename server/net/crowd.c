#include "server/net/crowd.h"

#include "server/state.h"

enum { SHARE_MIN = 4 };     // A household.
enum { ADDRESS_BITS = 10 }; // Addresses are counted by a hash of this many bits.
#define GRACE_US SECOND_US  // Or those who come back together would only close each other's links.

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

unsigned crowd_count_joining(const Server *server, const Peer *peer) {
    if (address_is_loopback(peer->address)) return 0;
    const Peers *peers = &server->peers;
    unsigned count = 0;
    for (const Peer *other = peers->items; other < peers->items + peers->capacity; other++)
        count += other->address.ipv4 == peer->address.ipv4 && is_joining(server, other);
    return count;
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
