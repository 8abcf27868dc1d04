#include "protocol/bulk.h"

#include <string.h>

enum {
    WINDOW_MIN_CHUNKS = 4,
    WINDOW_FIRST_CHUNKS = 32, // A usual snapshot, in one round trip.
    WINDOW_MAX_CHUNKS = 2048,
    BURST_MAX_CHUNKS = 128,
    CHUNKS_PER_SECOND_MAX = 16000,
    ASKS_MAX = 2 * WINDOW_MAX_CHUNKS,
};
#define QUEUE_DELAY_US (20 * MILLISECOND_US) // What we may add to the link's delay, and to play's.
#define PASS_SLACK_US (25 * MILLISECOND_US)  // Either end may answer a pass late.
#define SPREAD_MAX_US (100 * MILLISECOND_US)

typedef struct {
    uint32_t chunk;
    int64_t time_us;
} Ask;

// How many chunks may be on their way, judged once a round trip by the delay that they cause.
typedef struct {
    double chunks;
    bool opening; // Doubling each round, until the first sign of a queue.
    int64_t rtt_us, rtt_spread_us, base_rtt_us;
    int64_t round_began_us, round_rtt_us; // The least in this round.
    uint32_t round_arrived, round_lost;
} Window;

struct Fetch {
    BulkObject object;
    uint16_t transfer;
    FetchState state;
    size_t size_max;
    Bytes bytes;   // Empty until the first chunk tells the size.
    bool *arrived; // Likewise.
    uint32_t chunk_count, arrived_count, next_chunk;

    Ask asks[ASKS_MAX]; // Oldest first.
    uint32_t first_ask, ask_count;
    int64_t answered_ask_us; // When the newest ask that has been answered was made.
    Window window;
    double allowance_chunks;
    int64_t allowed_us;
};

void bulk_serve(Channel *channel, const Want *want, Bytes object, uint32_t *budget_chunks) {
    Message message = {.kind = MESSAGE_CHUNK,
                       .chunk = {want->transfer, want->stamp, (uint32_t)object.size, 0, NULL}};
    for (const ChunkRange *range = want->ranges; range < want->ranges + want->range_count;
         range++) {
        const uint32_t end = MIN(range->first + range->count, part_count(object.size));
        for (uint32_t index = range->first; index<end && * budget_chunks> 0; index++) {
            message.chunk.index = index;
            message.chunk.bytes = object.data + (size_t)index * PART_SIZE;
            channel_send(channel, &message);
            --*budget_chunks;
        }
    }
}

static void end_round(Window *window, int64_t now_us) {
    const int64_t bearable_us = window->base_rtt_us + QUEUE_DELAY_US + window->rtt_spread_us;
    // Light loss is the link's own, and says nothing about the pace.
    const bool flooding = window->round_lost > window->round_arrived / 2 + WINDOW_MIN_CHUNKS;
    if (flooding || window->round_rtt_us > bearable_us) {
        window->chunks *= flooding ? 0.5 : 0.75;
        window->opening = false;
    }
    window->round_began_us = now_us;
    window->round_rtt_us = NEVER_US;
    window->round_arrived = window->round_lost = 0;
}

static void window_note_arrival(Window *window, int64_t rtt_us, int64_t now_us) {
    const int64_t miss_us = rtt_us - window->rtt_us;
    window->rtt_spread_us += (MAX(miss_us, -miss_us) - window->rtt_spread_us) / 8;
    window->rtt_us += miss_us / 8;
    window->base_rtt_us = MIN(window->base_rtt_us, rtt_us);
    window->round_rtt_us = MIN(window->round_rtt_us, rtt_us);
    window->round_arrived++;
    window->chunks += window->opening ? 1 : 0.125;
    if (now_us - rtt_us > window->round_began_us) end_round(window, now_us);
    window->chunks = CLAMP(window->chunks, WINDOW_MIN_CHUNKS, WINDOW_MAX_CHUNKS);
}

Fetch *fetch_create(Channel *channel, const BulkObject *object, size_t size_max, int64_t rtt_us,
                    int64_t now_us) {
    Fetch *fetch = NEW(Fetch, 1);
    fetch->object = *object;
    fetch->transfer = ++channel->transfer_count;
    fetch->size_max = size_max;
    fetch->chunk_count = WINDOW_FIRST_CHUNKS;
    fetch->window = (Window){.chunks = WINDOW_FIRST_CHUNKS,
                             .opening = true,
                             .rtt_us = rtt_us,
                             .rtt_spread_us = rtt_us / 8,
                             .base_rtt_us = NEVER_US,
                             .round_began_us = now_us,
                             .round_rtt_us = NEVER_US};
    fetch->allowance_chunks = WINDOW_FIRST_CHUNKS;
    fetch->allowed_us = now_us;
    return fetch;
}

void fetch_destroy(Fetch *fetch) {
    if (!fetch) return;
    bytes_free(&fetch->bytes);
    memory_free(fetch->arrived);
    memory_free(fetch);
}

static bool is_lost(const Fetch *fetch, const Ask *ask, int64_t now_us) {
    const int64_t slack_us = 4 * fetch->window.rtt_spread_us;
    const bool overtaken = fetch->answered_ask_us > ask->time_us + slack_us;
    return overtaken || now_us > ask->time_us + fetch->window.rtt_us + slack_us + PASS_SLACK_US;
}

// The next chunk to ask for: one that was lost, or else a new one if the window has room.
static bool choose_chunk(Fetch *fetch, int64_t now_us, uint32_t *chunk) {
    while (fetch->ask_count > 0) {
        const Ask *oldest = &fetch->asks[fetch->first_ask % ASKS_MAX];
        const bool needed = oldest->chunk < fetch->chunk_count &&
                            !(fetch->arrived && fetch->arrived[oldest->chunk]);
        if (needed && !is_lost(fetch, oldest, now_us)) break;
        fetch->first_ask++;
        fetch->ask_count--;
        if (!needed) continue;
        fetch->window.round_lost++;
        *chunk = oldest->chunk;
        return true;
    }
    if (fetch->next_chunk >= fetch->chunk_count || fetch->ask_count == ASKS_MAX ||
        fetch->next_chunk >= fetch->arrived_count + fetch->window.chunks)
        return false;
    *chunk = fetch->next_chunk++;
    return true;
}

static void add_to_want(Want *want, uint32_t chunk) {
    ChunkRange *last = want->range_count > 0 ? &want->ranges[want->range_count - 1] : NULL;
    if (last && last->first + last->count == chunk && last->count < WANT_CHUNKS_MAX)
        last->count++;
    else
        want->ranges[want->range_count++] = (ChunkRange){chunk, 1};
}

void fetch_ask(Fetch *fetch, Channel *channel, int64_t now_us) {
    if (fetch->state != FETCH_RUNNING) return;
    // Spread over the round trip, since a whole window at once would overflow a router's queue.
    const double per_second = 2 * fetch->window.chunks / seconds_from_us(fetch->window.rtt_us + 1);
    fetch->allowance_chunks +=
        MIN(per_second, CHUNKS_PER_SECOND_MAX) * seconds_from_us(now_us - fetch->allowed_us);
    fetch->allowance_chunks = MIN(fetch->allowance_chunks, BURST_MAX_CHUNKS);
    fetch->allowed_us = now_us;

    Message message = {.kind = MESSAGE_WANT,
                       .want = {fetch->transfer, (uint32_t)now_us, fetch->object, 0, {{0}}}};
    const uint32_t lost_before = fetch->window.round_lost;
    uint32_t chunk;
    while (fetch->allowance_chunks >= 1 && message.want.range_count < WANT_RANGES_MAX &&
           choose_chunk(fetch, now_us, &chunk)) {
        fetch->asks[(fetch->first_ask + fetch->ask_count++) % ASKS_MAX] = (Ask){chunk, now_us};
        fetch->allowance_chunks--;
        add_to_want(&message.want, chunk);
    }
    if (message.want.range_count == 0) return;
    channel_send(channel, &message);
    // Asking again into silence: back off, until an arrival brings the spread down.
    if (fetch->window.round_lost > lost_before && fetch->window.round_arrived == 0)
        fetch->window.rtt_spread_us =
            MIN(fetch->window.rtt_spread_us * 3 / 2 + MILLISECOND_US, SPREAD_MAX_US);
}

static bool take_chunk(Fetch *fetch, const Chunk *chunk, int64_t arrived_us) {
    if (!fetch->arrived && chunk->object_size <= fetch->size_max) {
        fetch->bytes = bytes_alloc(chunk->object_size);
        fetch->chunk_count = part_count(chunk->object_size);
        fetch->arrived = NEW(bool, fetch->chunk_count);
    }
    if (!fetch->arrived || chunk->object_size != fetch->bytes.size) {
        fetch->state = FETCH_GONE;
        return true;
    }
    // A chunk that sat out a stall says little about the link.
    const int64_t rtt_us = stamp_age_us(chunk->stamp, arrived_us);
    window_note_arrival(&fetch->window, MIN(rtt_us, 2 * fetch->window.rtt_us + SECOND_US / 4),
                        arrived_us);
    fetch->answered_ask_us = MAX(fetch->answered_ask_us, arrived_us - rtt_us);
    if (fetch->arrived[chunk->index]) return false;
    fetch->arrived[chunk->index] = true;
    if (chunk->object_size > 0)
        memcpy(fetch->bytes.data + (size_t)chunk->index * PART_SIZE, chunk->bytes,
               part_size(chunk->object_size, chunk->index));
    if (++fetch->arrived_count == fetch->chunk_count) fetch->state = FETCH_DONE;
    return true;
}

bool fetch_take(Fetch *fetch, const Message *message, int64_t arrived_us) {
    if (fetch->state != FETCH_RUNNING) return false;
    if (message->kind == MESSAGE_CHUNK)
        return message->chunk.transfer == fetch->transfer &&
               take_chunk(fetch, &message->chunk, arrived_us);
    if (message->kind != MESSAGE_GONE || message->gone.transfer != fetch->transfer) return false;
    fetch->state = FETCH_GONE;
    return true;
}

FetchState fetch_state(const Fetch *fetch) { return fetch->state; }

const BulkObject *fetch_object(const Fetch *fetch) { return &fetch->object; }

Bytes fetch_release(Fetch *fetch) {
    const Bytes bytes = fetch->bytes;
    fetch->bytes = (Bytes){0};
    return bytes;
}
