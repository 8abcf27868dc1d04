#include "server/net/broadcast.h"

#include "server/state.h"

enum { FRAME_PART_OVERHEAD = 4 };
enum { COSTLY_REPEATS_MAX = 3 }; // Further repeats go only where they need no further packet.

// The new frame and its repeats, in as few packets as hold them.
static void send_frames(const Server *server, Peer *peer) {
    const uint32_t tick = server->world->tick;
    Message message = {
        .kind = MESSAGE_FRAMES,
        .frames = {tick, peer->inputs.has_early, peer->inputs.early_ticks, 0, {{0}}}};
    Frames *frames = &message.frames;
    peer->inputs.has_early = false;
    size_t size = 0;
    for (uint32_t age = 0; age <= peer->frame_repeats && age < tick; age++) {
        const FrameBytes frame = frame_log_get(server->history, tick - age);
        for (uint32_t index = 0; frame.data && index < part_count(frame.size); index++) {
            const size_t added = part_size(frame.size, index) + FRAME_PART_OVERHEAD;
            if (size + added > PART_SIZE + FRAME_PART_OVERHEAD) {
                if (age > COSTLY_REPEATS_MAX) break;
                channel_send(&peer->channel, &message);
                *frames = (Frames){.tick = tick};
                size = 0;
            }
            frames->parts[frames->count++] = frame_part(tick - age, frame, index);
            size += added;
        }
    }
    channel_send(&peer->channel, &message);
}

void broadcast_frame(Server *server) {
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING) send_frames(server, peer);
}
