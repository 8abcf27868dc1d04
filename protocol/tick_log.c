#include "protocol/tick_log.h"

#include <string.h>

typedef struct {
    // An offset that never wraps, which shows whether the ring has overwritten it.
    uint64_t position;
    uint32_t tick;
    uint16_t size;          // 0 for none.
    uint32_t missing_parts; // A bit for each.
} Entry;

struct TickLog {
    Entry entries[TICK_LOG_LENGTH];
    Bytes ring;
    uint64_t reserved;
};

TickLog *tick_log_create(uint16_t players_max) {
    TickLog *log = NEW(TickLog, 1);
    // A busy player takes under a byte a tick, so the entries usually run out before the bytes do.
    log->ring = bytes_alloc((size_t)TICK_LOG_LENGTH * (players_max + players_max / 2u + 32u));
    return log;
}

void tick_log_destroy(TickLog *log) {
    if (!log) return;
    bytes_free(&log->ring);
    memory_free(log);
}

static bool holds(const TickLog *log, const Entry *entry, uint32_t tick) {
    return entry->size > 0 && entry->tick == tick &&
           log->reserved - entry->position <= log->ring.size;
}

static uint8_t *bytes_of(const TickLog *log, const Entry *entry) {
    return log->ring.data + entry->position % log->ring.size;
}

// A tick input never wraps round the ring's end, so that it can be read in place.
static uint64_t reserve(TickLog *log, size_t size) {
    const size_t room = log->ring.size - log->reserved % log->ring.size;
    log->reserved += (room < size ? room : 0) + size;
    return log->reserved - size;
}

void tick_log_put_part(TickLog *log, const TickPart *part) {
    Entry *entry = &log->entries[part->tick % TICK_LOG_LENGTH];
    if (entry->tick > part->tick) return;
    if (!holds(log, entry, part->tick))
        *entry = (Entry){reserve(log, part->input_size), part->tick, part->input_size,
                         UINT32_MAX >> (32 - part_count(part->input_size))};
    const uint32_t bit = UINT32_C(1) << part->index;
    if (entry->size != part->input_size || !(entry->missing_parts & bit)) return;
    memcpy(bytes_of(log, entry) + (size_t)part->index * PART_SIZE, part->bytes,
           part_size(part->input_size, part->index));
    entry->missing_parts ^= bit;
}

TickPart tick_part(uint32_t tick, TickBytes tick_input, uint32_t index) {
    return (TickPart){tick, tick_input.size, (uint8_t)index,
                      tick_input.data + (size_t)index * PART_SIZE};
}

void tick_log_put(TickLog *log, uint32_t tick, TickBytes tick_input) {
    for (uint32_t index = 0; index < part_count(tick_input.size); index++) {
        const TickPart part = tick_part(tick, tick_input, index);
        tick_log_put_part(log, &part);
    }
}

TickBytes tick_log_get(const TickLog *log, uint32_t tick) {
    const Entry *entry = &log->entries[tick % TICK_LOG_LENGTH];
    if (!holds(log, entry, tick) || entry->missing_parts != 0) return (TickBytes){0};
    return (TickBytes){bytes_of(log, entry), entry->size};
}

enum { SIZE_FIELD_BYTES = 2 };

static void wire_packed_tick(Wire *wire, TickBytes *tick_input) {
    wire_u16(wire, &tick_input->size, 1, TICK_INPUT_SIZE_MAX);
    wire_span(wire, &tick_input->data, tick_input->size);
}

bool tick_log_pack(const TickLog *log, uint32_t first_tick, uint32_t last_tick, size_t size_max,
                   Bytes *packed) {
    size_t size = 0;
    for (uint64_t tick = first_tick; tick <= last_tick; tick++) {
        const TickBytes tick_input = tick_log_get(log, (uint32_t)tick);
        size += SIZE_FIELD_BYTES + tick_input.size;
        if (!tick_input.data || size > size_max) return false;
    }
    *packed = bytes_alloc(size);
    Wire wire = wire_writer(packed->data, size);
    for (uint64_t tick = first_tick; tick <= last_tick; tick++) {
        TickBytes tick_input = tick_log_get(log, (uint32_t)tick);
        wire_packed_tick(&wire, &tick_input);
    }
    return true;
}

bool tick_log_unpack(TickLog *log, uint32_t first_tick, Bytes packed) {
    Wire wire = wire_reader(packed.data, packed.size);
    for (uint32_t tick = first_tick; !wire_done(&wire); tick++) {
        TickBytes tick_input = {0};
        wire_packed_tick(&wire, &tick_input);
        if (wire.failed) return false;
        tick_log_put(log, tick, tick_input);
    }
    return true;
}
