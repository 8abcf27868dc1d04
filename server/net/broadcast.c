#include "server/net/broadcast.h"

enum { TICK_PART_OVERHEAD = 4 };
enum { COSTLY_REPEATS_MAX = 3 }; // Further repeats go only where they need no further packet.

// Sends the new tick input and its repeats, in as few packets as hold them.
static void send_ticks(Peer *peer, const TickLog *history, uint32_t tick) {
    Message message = {.kind = MESSAGE_TICKS,
                       .ticks = {tick, peer->inputs.has_early, peer->inputs.early_ticks, 0, {{0}}}};
    Ticks *ticks = &message.ticks;
    peer->inputs.has_early = false;
    size_t size = 0;
    for (uint32_t age = 0; age <= peer->tick_repeats && age < tick; age++) {
        const TickBytes tick_input = tick_log_get(history, tick - age);
        for (uint32_t index = 0; tick_input.data && index < part_count(tick_input.size); index++) {
            const size_t added = part_size(tick_input.size, index) + TICK_PART_OVERHEAD;
            if (size + added > PART_SIZE + TICK_PART_OVERHEAD) {
                if (age > COSTLY_REPEATS_MAX) break;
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

void broadcast_tick_input(Peers *peers, const TickLog *history) {
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING) send_ticks(peer, history, peers_world(peers)->tick);
}
