#include "protocol/frame_log.h"

#include <string.h>

typedef struct {
    uint64_t position; // In bytes ever reserved, which tells whether the ring has lapped it.
    uint32_t tick;
    uint16_t size;         // 0 for none.
    uint8_t missing_parts; // A bit for each.
} Entry;

struct FrameLog {
    Entry entries[FRAME_LOG_TICKS];
    Bytes ring;
    uint64_t reserved;
};

FrameLog *frame_log_create(uint16_t players_max) {
    FrameLog *log = NEW(FrameLog, 1);
    // A busy player takes under a byte a tick, so the entries usually run out before the bytes do.
    log->ring = bytes_alloc((size_t)FRAME_LOG_TICKS * (players_max + players_max / 2u + 32u));
    return log;
}

void frame_log_destroy(FrameLog *log) {
    if (!log) return;
    bytes_free(&log->ring);
    memory_free(log);
}

static bool holds(const FrameLog *log, const Entry *entry, uint32_t tick) {
    return entry->size > 0 && entry->tick == tick &&
           log->reserved - entry->position <= log->ring.size;
}

static uint8_t *bytes_of(const FrameLog *log, const Entry *entry) {
    return log->ring.data + entry->position % log->ring.size;
}

// A frame never wraps round the ring's end, so that it can be read in place.
static uint64_t reserve(FrameLog *log, size_t size) {
    const size_t room = log->ring.size - log->reserved % log->ring.size;
    log->reserved += (room < size ? room : 0) + size;
    return log->reserved - size;
}

void frame_log_put_part(FrameLog *log, const FramePart *part) {
    Entry *entry = &log->entries[part->tick % FRAME_LOG_TICKS];
    if (entry->tick > part->tick) return;
    if (!holds(log, entry, part->tick))
        *entry = (Entry){reserve(log, part->frame_size), part->tick, part->frame_size,
                         (uint8_t)((1u << part_count(part->frame_size)) - 1)};
    const uint8_t bit = (uint8_t)(1u << part->index);
    if (entry->size != part->frame_size || !(entry->missing_parts & bit)) return;
    memcpy(bytes_of(log, entry) + (size_t)part->index * PART_SIZE, part->bytes,
           part_size(part->frame_size, part->index));
    entry->missing_parts ^= bit;
}

FramePart frame_part(uint32_t tick, FrameBytes frame, uint32_t index) {
    return (FramePart){tick, frame.size, (uint8_t)index, frame.data + (size_t)index * PART_SIZE};
}

void frame_log_put(FrameLog *log, uint32_t tick, FrameBytes frame) {
    for (uint32_t index = 0; index < part_count(frame.size); index++) {
        const FramePart part = frame_part(tick, frame, index);
        frame_log_put_part(log, &part);
    }
}

FrameBytes frame_log_get(const FrameLog *log, uint32_t tick) {
    const Entry *entry = &log->entries[tick % FRAME_LOG_TICKS];
    if (!holds(log, entry, tick) || entry->missing_parts != 0) return (FrameBytes){0};
    return (FrameBytes){bytes_of(log, entry), entry->size};
}

enum { SIZE_FIELD_BYTES = 2 };

static void wire_packed_frame(Wire *wire, FrameBytes *frame) {
    wire_u16(wire, &frame->size, 1, FRAME_SIZE_MAX);
    wire_span(wire, &frame->data, frame->size);
}

bool frame_log_pack(const FrameLog *log, uint32_t first_tick, uint32_t last_tick, size_t size_max,
                    Bytes *packed) {
    size_t size = 0;
    for (uint64_t tick = first_tick; tick <= last_tick; tick++) {
        const FrameBytes frame = frame_log_get(log, (uint32_t)tick);
        size += SIZE_FIELD_BYTES + frame.size;
        if (!frame.data || size > size_max) return false;
    }
    *packed = bytes_alloc(size);
    Wire wire = wire_writer(packed->data, size);
    for (uint64_t tick = first_tick; tick <= last_tick; tick++) {
        FrameBytes frame = frame_log_get(log, (uint32_t)tick);
        wire_packed_frame(&wire, &frame);
    }
    return true;
}

bool frame_log_unpack(FrameLog *log, uint32_t first_tick, Bytes packed) {
    Wire wire = wire_reader(packed.data, packed.size);
    for (uint32_t tick = first_tick; !wire_done(&wire); tick++) {
        FrameBytes frame = {0};
        wire_packed_frame(&wire, &frame);
        if (wire.failed) return false;
        frame_log_put(log, tick, frame);
    }
    return true;
}
