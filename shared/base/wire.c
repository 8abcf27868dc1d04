#include "shared/base/wire.h"

#include <string.h>

#include "shared/base/text.h"

Wire wire_reader(const uint8_t *data, size_t size) {
    return (Wire){.in = data, .capacity_bits = size * 8};
}

Wire wire_writer(uint8_t *data, size_t capacity) {
    return (Wire){.out = data, .capacity_bits = capacity * 8};
}

bool wire_done(const Wire *wire) {
    return !wire->failed && (!wire_reading(wire) || wire_size(wire) * 8 == wire->capacity_bits);
}

static bool has_room(Wire *wire, size_t count_bits) {
    if (count_bits > wire->capacity_bits - wire->position_bits) wire->failed = true;
    return !wire->failed;
}

static unsigned bit_width(uint32_t value) {
    return value == 0 ? 0 : 32 - (unsigned)__builtin_clz(value);
}

// Lowest bit first.
static uint32_t move_bits(Wire *wire, uint32_t value, unsigned count) {
    if (count == 0 || !has_room(wire, count)) return 0;
    const size_t first = wire->position_bits / 8;
    const unsigned shift = wire->position_bits % 8;
    const uint64_t mask = (UINT64_C(1) << count) - 1;
    wire->position_bits += count;
    const size_t end = wire_size(wire);
    uint64_t window = 0;
    if (wire_reading(wire)) {
        for (size_t i = end; i-- > first;)
            window = window << 8 | wire->in[i];
        return (uint32_t)(window >> shift & mask);
    }
    window = (value & mask) << shift | (shift > 0 ? wire->out[first] : 0);
    for (size_t i = first; i < end; i++, window >>= 8)
        wire->out[i] = (uint8_t)window;
    return (uint32_t)(value & mask);
}

uint32_t wire_range(Wire *wire, uint32_t value, uint32_t min, uint32_t max) {
    if (!wire_reading(wire) && (value < min || value > max)) wire->failed = true;
    const uint32_t offset = move_bits(wire, value - min, bit_width(max - min));
    if (offset > max - min) wire->failed = true;
    if (!wire_reading(wire)) return value;
    return wire->failed ? min : min + offset;
}

uint32_t wire_small(Wire *wire, uint32_t value, uint32_t max) {
    unsigned zeros = 0;
    if (wire_reading(wire)) {
        while (zeros < 32 && move_bits(wire, 0, 1) == 0)
            zeros++;
        if (zeros == 32) wire->failed = true;
    } else if (value > max) {
        wire->failed = true;
    } else {
        zeros = bit_width((value + 1) / 2);
        move_bits(wire, UINT32_C(1) << zeros, zeros + 1);
    }
    if (wire->failed) return 0;
    const uint32_t coded = ((UINT32_C(1) << zeros) | move_bits(wire, value + 1, zeros)) - 1;
    if (coded > max) wire->failed = true;
    return wire->failed ? 0 : coded;
}

void wire_bool(Wire *wire, bool *value) { *value = wire_range(wire, *value, 0, 1); }

void wire_u8(Wire *wire, uint8_t *value, uint8_t min, uint8_t max) {
    *value = (uint8_t)wire_range(wire, *value, min, max);
}

void wire_u16(Wire *wire, uint16_t *value, uint16_t min, uint16_t max) {
    *value = (uint16_t)wire_range(wire, *value, min, max);
}

void wire_u32(Wire *wire, uint32_t *value, uint32_t min, uint32_t max) {
    *value = wire_range(wire, *value, min, max);
}

void wire_i32(Wire *wire, int32_t *value, int32_t min, int32_t max) {
    const uint32_t offset = (uint32_t)*value - (uint32_t)min;
    *value = (int32_t)((int64_t)min + wire_range(wire, offset, 0, (uint32_t)max - (uint32_t)min));
}

void wire_u64(Wire *wire, uint64_t *value) {
    const uint64_t low = wire_range(wire, (uint32_t)*value, 0, UINT32_MAX);
    const uint64_t high = wire_range(wire, (uint32_t)(*value >> 32), 0, UINT32_MAX);
    *value = high << 32 | low;
}

void wire_span(Wire *wire, const uint8_t **data, size_t size) {
    const size_t first = wire_size(wire);
    wire->position_bits = first * 8;
    if (size == 0 || !has_room(wire, size * 8)) return;
    if (wire_reading(wire))
        *data = wire->in + first;
    else
        memcpy(wire->out + first, *data, size);
    wire->position_bits += size * 8;
}

void wire_bytes(Wire *wire, uint8_t *data, size_t size) {
    const uint8_t *span = data;
    wire_span(wire, &span, size);
    if (span != data) memcpy(data, span, size);
}

void wire_text(Wire *wire, char *text, size_t capacity) {
    const size_t written = wire_reading(wire) ? 0 : strlen(text);
    const uint32_t length = wire_range(wire, (uint32_t)written, 0, (uint32_t)capacity - 1);
    wire_bytes(wire, (uint8_t *)text, length);
    if (!wire_reading(wire)) return;
    text[wire->failed ? 0 : length] = '\0';
    if (strlen(text) == length && text_is_plain(text)) return;
    wire->failed = true;
    text[0] = '\0';
}
