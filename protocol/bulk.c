#include "protocol/bulk.h"

#include <string.h>

enum { GUESSED_CHUNKS = 36 }; // How many chunks are requested before the object's size is known.
enum { ASKS_MAX = 2 * FLOW_WINDOW_MAX_CHUNKS };
enum { DOUBLED_MIN_CHUNKS = 8, DOUBLED_PERCENT = 4 }; // Limits on requesting chunks twice.
typedef enum { CHUNK_UNREQUESTED, CHUNK_REQUESTED, CHUNK_RECEIVED } ChunkState;

typedef struct {
    uint32_t chunk;
    int64_t time_us;
} Ask;

struct Fetch {
    BulkObject object;
    uint16_t transfer;
    FetchState state;
    bool standalone; // Whether the fetch owns its flow and its bytes.
    Flow *flow;
    size_t size_max;
    Bytes bytes; // Empty until the size is known.

    uint8_t *chunks; // A ChunkState for each.
    uint32_t chunk_count;
    uint32_t first_missing;     // Every chunk before it has arrived.
    uint32_t first_unrequested; // Every chunk before it has arrived, or is in flight.
    bool all_asked;             // Every chunk has been requested at least once.
    uint32_t doubled_count;     // Chunks that send_request() has requested twice at once.

    Ask *asks; // A ring of the requested chunks, oldest first. No chunk is in it twice.
    uint32_t ask_capacity, first_ask, ask_count;
    int64_t settled_us;    // When the entry that last left the ring was requested.
    bool request_answered; // Whether any chunk of that entry's ChunkRequest arrived.
};

void bulk_serve(Session *session, const ChunkRequest *request, Bytes object,
                uint32_t *budget_chunks) {
    Message message = {
        .kind = MESSAGE_CHUNK,
        .chunk = {request->transfer, request->stamp, (uint32_t)object.size, 0, NULL}};
    for (const ChunkRange *range = request->ranges; range < request->ranges + request->range_count;
         range++) {
        const uint32_t end = MIN(range->first + range->count, part_count(object.size));
        for (uint32_t index = range->first; index < end && *budget_chunks != 0; index++) {
            message.chunk.index = index;
            message.chunk.bytes = object.data + (size_t)index * PART_SIZE;
            session_send(session, &message);
            --*budget_chunks;
        }
    }
}

static Fetch *create(Session *session, const BulkObject *object, Flow *flow, size_t size_max) {
    const uint32_t chunks_max = part_count(size_max), ask_capacity = MIN(chunks_max, ASKS_MAX);
    Fetch *fetch = NEW(Fetch, 1);
    *fetch = (Fetch){.object = *object,
                     .transfer = ++session->transfer_count,
                     .flow = flow,
                     .size_max = size_max,
                     .chunks = NEW(uint8_t, chunks_max),
                     .chunk_count = chunks_max,
                     .asks = NEW(Ask, ask_capacity),
                     .ask_capacity = ask_capacity};
    return fetch;
}

Fetch *fetch_create(Session *session, const BulkObject *object, size_t size_max, int64_t rtt_us,
                    int64_t now_us) {
    Flow *flow = flow_create(FLOW_EAGER, rtt_us, session, now_us);
    Fetch *fetch = create(session, object, flow, size_max);
    fetch->standalone = true;
    fetch->chunk_count = MIN(fetch->chunk_count, GUESSED_CHUNKS);
    return fetch;
}

Fetch *fetch_create_into(Session *session, const BulkObject *object, Flow *flow, Bytes bytes,
                         size_t held_size) {
    Fetch *fetch = create(session, object, flow, bytes.size);
    fetch->bytes = bytes;
    fetch->first_missing = MIN((uint32_t)(held_size / PART_SIZE), fetch->chunk_count - 1);
    memset(fetch->chunks, CHUNK_RECEIVED, fetch->first_missing);
    return fetch;
}

// Cancels the requests for the chunks from `first` on, and frees their places in the window.
static void withdraw_asks(Fetch *fetch, uint32_t first) {
    for (uint32_t chunk = first; chunk < fetch->chunk_count; chunk++) {
        if (fetch->chunks[chunk] != CHUNK_REQUESTED) continue;
        fetch->chunks[chunk] = CHUNK_UNREQUESTED;
        flow_end_chunk(fetch->flow, FLIGHT_CANCELLED);
    }
}

void fetch_destroy(Fetch *fetch) {
    if (!fetch) return;
    withdraw_asks(fetch, fetch->first_missing);
    if (fetch->standalone) {
        flow_destroy(fetch->flow);
        bytes_free(&fetch->bytes);
    }
    memory_free(fetch->chunks);
    memory_free(fetch->asks);
    memory_free(fetch);
}

// Removes answered and lost requests from the ring, up to the first that may still be answered.
static void settle_asks(Fetch *fetch) {
    for (; fetch->ask_count > 0; fetch->ask_count--) {
        const Ask *ask = &fetch->asks[fetch->first_ask];
        const bool unanswered = fetch->chunks[ask->chunk] == CHUNK_REQUESTED;
        if (unanswered && !flow_is_lost(fetch->flow, ask->time_us)) return;
        const bool opens_request = ask->time_us != fetch->settled_us;
        fetch->request_answered = !unanswered || (fetch->request_answered && !opens_request);
        fetch->settled_us = ask->time_us;
        fetch->first_ask = (fetch->first_ask + 1) % fetch->ask_capacity;
        if (!unanswered) continue;
        // A ChunkRequest that never arrived is one lost packet, however many chunks it asked for.
        flow_end_chunk(fetch->flow, opens_request || fetch->request_answered ? FLIGHT_DROPPED
                                                                             : FLIGHT_CANCELLED);
        fetch->chunks[ask->chunk] = CHUNK_UNREQUESTED;
        fetch->first_unrequested = MIN(fetch->first_unrequested, ask->chunk);
    }
}

// Requests the lowest missing chunks first, to keep the received part contiguous.
static bool find_unrequested(Fetch *fetch) {
    while (fetch->first_unrequested < fetch->chunk_count &&
           fetch->chunks[fetch->first_unrequested] != CHUNK_UNREQUESTED)
        fetch->first_unrequested++;
    return fetch->first_unrequested < fetch->chunk_count;
}

static void add_to_request(ChunkRequest *request, uint32_t chunk) {
    ChunkRange *last = request->range_count > 0 ? &request->ranges[request->range_count - 1] : NULL;
    if (last && last->first + last->count == chunk && last->count < REQUEST_CHUNKS_MAX)
        last->count++;
    else
        request->ranges[request->range_count++] = (ChunkRange){chunk, 1};
}

// Losing one of the last few chunks would cost a whole round trip, so they are requested twice.
static void send_request(Fetch *fetch, Session *session, Message *message) {
    ChunkRequest *request = &message->request;
    if (request->range_count == 0) return;
    session_send(session, message);
    uint32_t chunks = 0;
    for (uint8_t i = 0; i < request->range_count; i++)
        chunks += request->ranges[i].count;
    const uint32_t doubled_max = DOUBLED_MIN_CHUNKS + fetch->chunk_count * DOUBLED_PERCENT / 100;
    if (fetch->all_asked && fetch->doubled_count + chunks <= doubled_max &&
        flow_take_spare(fetch->flow, chunks)) {
        fetch->doubled_count += chunks;
        session_send(session, message);
    }
    request->range_count = 0;
}

void fetch_ask(Fetch *fetch, Session *session, int64_t now_us) {
    if (fetch->state != FETCH_RUNNING) return;
    if (fetch->standalone) flow_begin_pass(fetch->flow, FLOW_EAGER, now_us);
    settle_asks(fetch);
    Message message = {.kind = MESSAGE_CHUNK_REQUEST,
                       .request = {.transfer = fetch->transfer,
                                   .stamp = (uint32_t)now_us,
                                   .object = fetch->object}};
    while (fetch->ask_count < fetch->ask_capacity && find_unrequested(fetch) &&
           flow_begin_chunk(fetch->flow)) {
        const uint32_t chunk = fetch->first_unrequested;
        fetch->chunks[chunk] = CHUNK_REQUESTED;
        fetch->asks[(fetch->first_ask + fetch->ask_count++) % fetch->ask_capacity] =
            (Ask){chunk, now_us};
        add_to_request(&message.request, chunk);
        if (message.request.range_count == REQUEST_RANGES_MAX)
            send_request(fetch, session, &message);
    }
    send_request(fetch, session, &message);
    fetch->all_asked |= fetch->bytes.data && !find_unrequested(fetch);
}

static bool accept_size(Fetch *fetch, size_t size) {
    if (fetch->bytes.data) return size == fetch->bytes.size;
    if (size > fetch->size_max) return false;
    withdraw_asks(fetch, part_count(size));
    fetch->bytes = bytes_reserve(size);
    fetch->chunk_count = part_count(size);
    return true;
}

static bool take_chunk(Fetch *fetch, const Chunk *chunk, int64_t arrived_us) {
    if (!accept_size(fetch, chunk->object_size)) {
        fetch->state = FETCH_NOT_FOUND;
        return true;
    }
    flow_note_arrival(fetch->flow, stamp_age_us(chunk->stamp, arrived_us), arrived_us);
    uint8_t *state = &fetch->chunks[chunk->index];
    if (*state == CHUNK_RECEIVED) return false;
    if (*state == CHUNK_REQUESTED) flow_end_chunk(fetch->flow, FLIGHT_ANSWERED);
    *state = CHUNK_RECEIVED;
    if (chunk->object_size > 0)
        memcpy(fetch->bytes.data + (size_t)chunk->index * PART_SIZE, chunk->bytes,
               part_size(chunk->object_size, chunk->index));
    while (fetch->first_missing < fetch->chunk_count &&
           fetch->chunks[fetch->first_missing] == CHUNK_RECEIVED)
        fetch->first_missing++;
    if (fetch->first_missing == fetch->chunk_count) fetch->state = FETCH_DONE;
    return true;
}

bool fetch_take(Fetch *fetch, const Message *message, int64_t arrived_us) {
    if (fetch->state != FETCH_RUNNING) return false;
    if (message->kind == MESSAGE_CHUNK)
        return message->chunk.transfer == fetch->transfer &&
               take_chunk(fetch, &message->chunk, arrived_us);
    if (message->kind != MESSAGE_NOT_FOUND || message->not_found.transfer != fetch->transfer)
        return false;
    fetch->state = FETCH_NOT_FOUND;
    return true;
}

FetchState fetch_state(const Fetch *fetch) { return fetch->state; }

const BulkObject *fetch_object(const Fetch *fetch) { return &fetch->object; }

size_t fetch_unbroken_size(const Fetch *fetch) {
    return MIN((size_t)fetch->first_missing * PART_SIZE, fetch->bytes.size);
}

Bytes fetch_release(Fetch *fetch) {
    const Bytes bytes = fetch->bytes;
    fetch->bytes = (Bytes){0};
    return bytes;
}
