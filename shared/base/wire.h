// A bit stream that one function can both read and write. Each field states its range and takes
// only the bits that the range needs. The first failure sticks and later reads yield in-range
// values, so the caller checks once, at the end.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *in; // Set when reading.
    uint8_t *out;      // Set when writing.
    size_t capacity_bits, position_bits;
    bool failed;
} Wire;

Wire wire_reader(const uint8_t *data, size_t size);
Wire wire_writer(uint8_t *data, size_t capacity);
static inline bool wire_reading(const Wire *wire) { return wire->out == NULL; }
static inline size_t wire_size(const Wire *wire) { return (wire->position_bits + 7) / 8; }
// Whether no field failed and, when reading, no bytes are left over.
bool wire_done(const Wire *wire);

// Writes `value` and returns it, or ignores it and returns what was read.
uint32_t wire_range(Wire *wire, uint32_t value, uint32_t min, uint32_t max);
// Like wire_range(), but in an Exp-Golomb code: smaller values take fewer bits. `max` is under
// 2^31.
uint32_t wire_small(Wire *wire, uint32_t value, uint32_t max);

#define WIRE_ENUM(wire, field, count) ((field) = wire_range(wire, field, 0, (count)-1))
void wire_u8(Wire *wire, uint8_t *value, uint8_t min, uint8_t max);
void wire_u16(Wire *wire, uint16_t *value, uint16_t min, uint16_t max);
void wire_u32(Wire *wire, uint32_t *value, uint32_t min, uint32_t max);
void wire_i32(Wire *wire, int32_t *value, int32_t min, int32_t max);
void wire_u64(Wire *wire, uint64_t *value);

// Inline for speed, since a tick input is mostly flags.
static inline void wire_bool(Wire *wire, bool *value) {
    if (wire_reading(wire) && !wire->failed && wire->position_bits < wire->capacity_bits) {
        *value = wire->in[wire->position_bits / 8] >> wire->position_bits % 8 & 1;
        wire->position_bits++;
    } else {
        *value = wire_range(wire, *value, 0, 1);
    }
}

// The next three functions first pad the stream to a whole byte.
void wire_bytes(Wire *wire, uint8_t *data, size_t size);
void wire_span(Wire *wire, const uint8_t **data, size_t size); // A read copies nothing.
void wire_text(Wire *wire, char *text, size_t capacity);       // Only what text_is_plain() accepts.
