#include "server/net/broadcast.h"

enum { TICK_PART_OVERHEAD = 4 };
enum { COSTLY_REPEATS_MAX = 3 }; // Further repeats go only where they need no further packet.
enum { AWAY_BATCH_TICKS = 4 };

// Sends the peer's unsent tick inputs and their repeats, in as few packets as hold them.
static void send_ticks(Peer *peer, const TickLog *history, uint32_t tick) {
    const uint32_t new_count = peer->unsent_ticks;
    // A lost packet loses a whole batch, so each repeat covers a batch.
    const uint32_t count = MIN(new_count * (1u + peer->tick_repeats), 1 + REPEATS_MAX);
    peer->unsent_ticks = 0;
    Message message = {.kind = MESSAGE_TICKS,
                       .ticks = {tick, peer->inputs.has_early, peer->inputs.early_ticks, 0, {{0}}}};
    Ticks *ticks = &message.ticks;
    peer->inputs.has_early = false;
    size_t size = 0;
    for (uint32_t age = 0; age < count && age < tick; age++) {
        const TickBytes tick_input = tick_log_get(history, tick - age);
        for (uint32_t index = 0; tick_input.data && index < part_count(tick_input.size); index++) {
            const size_t added = part_size(tick_input.size, index) + TICK_PART_OVERHEAD;
            if (size + added > PART_SIZE + TICK_PART_OVERHEAD) {
                if (age >= new_count + COSTLY_REPEATS_MAX) break;
                session_send(&peer->session, &message);
                *ticks = (Ticks){.tick = tick};
                size = 0;
            }
            ticks->parts[ticks->count++] = tick_part(tick - age, tick_input, index);
            size += added;
        }
    }
    session_send(&peer->session, &message);
}

// The first Ping or input of a returning client ends the batching, so that play is not delayed.
static bool is_away(const Peer *peer, uint32_t tick) {
    return tick - peer->ping_tick > AWAY_AFTER_TICKS && !peer->inputs.has_early;
}

void broadcast_tick_input(Peers *peers, const TickLog *history) {
    const uint32_t tick = peers_world(peers)->tick;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (peer->state != PEER_PLAYING) continue;
        peer->unsent_ticks++;
        if (!is_away(peer, tick) || peer->unsent_ticks == AWAY_BATCH_TICKS)
            send_ticks(peer, history, tick);
    }
}
