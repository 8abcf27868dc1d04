#include "shared/base/wire.h"

#include <endian.h>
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

// At least the next 57 bits, lowest first, with zeros for any past the end.
static inline uint64_t peek_bits(const Wire *wire) {
    const size_t first = wire->position_bits / 8, left = wire->capacity_bits / 8 - first;
    uint64_t window = 0;
    if (left >= sizeof window) {
        memcpy(&window, wire->in + first, sizeof window);
        window = le64toh(window);
    } else {
        for (size_t i = left; i-- > 0;)
            window = window << 8 | wire->in[first + i];
    }
    return window >> wire->position_bits % 8;
}

static inline uint32_t read_bits(Wire *wire, unsigned count) {
    if (!has_room(wire, count)) return 0;
    const uint64_t bits = peek_bits(wire);
    wire->position_bits += count;
    return (uint32_t)(bits & ((UINT64_C(1) << count) - 1));
}

static void write_bits(Wire *wire, uint32_t value, unsigned count) {
    if (count == 0 || !has_room(wire, count)) return;
    const size_t first = wire->position_bits / 8;
    const unsigned shift = wire->position_bits % 8;
    wire->position_bits += count;
    uint64_t window = (value & ((UINT64_C(1) << count) - 1)) << shift;
    if (shift > 0) window |= wire->out[first];
    for (size_t i = first, end = wire_size(wire); i < end; i++, window >>= 8)
        wire->out[i] = (uint8_t)window;
}

uint32_t wire_range(Wire *wire, uint32_t value, uint32_t min, uint32_t max) {
    if (!wire_reading(wire)) {
        if (value < min || value > max) wire->failed = true;
        write_bits(wire, value - min, bit_width(max - min));
        return value;
    }
    const uint32_t offset = read_bits(wire, bit_width(max - min));
    if (offset > max - min) wire->failed = true;
    return wire->failed ? min : min + offset;
}

// As many zeros as `value + 1` has bits below its highest, then a one, then those bits.
static uint32_t read_small(Wire *wire, uint32_t max) {
    // A value under 2^31 has at most 31 leading zeros, so the count stops there.
    const uint64_t bits = peek_bits(wire);
    const unsigned zeros = (unsigned)__builtin_ctzll(bits | UINT64_C(1) << 31);
    if (!has_room(wire, 2 * zeros + 1)) return 0;
    wire->position_bits += zeros + 1;
    const uint32_t highest = UINT32_C(1) << zeros;
    const uint32_t value = (highest | ((uint32_t)peek_bits(wire) & (highest - 1))) - 1;
    wire->position_bits += zeros;
    wire->failed = !(bits & highest) || value > max;
    return wire->failed ? 0 : value;
}

static uint32_t write_small(Wire *wire, uint32_t value, uint32_t max) {
    if (value > max) {
        wire->failed = true;
        return 0;
    }
    const unsigned zeros = bit_width((value + 1) / 2);
    write_bits(wire, UINT32_C(1) << zeros, zeros + 1);
    write_bits(wire, value + 1, zeros);
    return wire->failed ? 0 : value;
}

uint32_t wire_small(Wire *wire, uint32_t value, uint32_t max) {
    return wire_reading(wire) ? read_small(wire, max) : write_small(wire, value, max);
}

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
