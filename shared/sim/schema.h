// A description of every field of a world. Saving, loading, hashing, dumping and comparing all
// follow it, so a new field needs one new line, in rules/fields.c.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shared/sim/world.h"

typedef enum { FIELD_UNSIGNED, FIELD_SIGNED, FIELD_TEXT } FieldType;

typedef struct {
    int64_t min, max;
} Range;

typedef struct {
    const char *name;
    size_t offset, size;
    FieldType type;
    Range range;
    // Replaces `range` where it depends on the level, or on fields earlier in the schema.
    Range (*range_in)(const World *world);
} Field;

typedef struct {
    void *first;
    uint32_t count;
} Rows;

// An array of structs; or, with no name, some fields of the World itself.
typedef struct {
    const char *name;
    Rows (*rows)(const World *world); // Depends only on fields earlier in the schema.
    size_t row_size;
    const Field *fields;
    size_t field_count;
} Table;

extern const Table SCHEMA[]; // Its first field is players_max, which sizes all the rest.
extern const size_t SCHEMA_TABLE_COUNT;

// One field of one row.
typedef struct {
    const Table *table;
    const Field *field;
    uint32_t row;
} FieldRef;

typedef struct {
    char text[BANNER_SIZE + 2];
} FieldText;

FieldText field_name(FieldRef ref); // Such as "pawns[3].health".
void *field_address(const World *world, FieldRef ref);
void field_encode(const Field *field, const void *address, uint8_t *encoded);
// Stores one field of every row, from its values side by side.
void column_decode(const Table *table, const Field *field, const uint8_t *encoded, Rows rows);

// An encoded number. One of 8 bytes has no range, and is not for this.
static inline int64_t field_decode_number(const Field *field, const uint8_t *encoded) {
    int64_t value = 0, modulus = 1;
    for (size_t i = 0; i < field->size; i++, modulus *= 256)
        value += encoded[i] * modulus;
    const int64_t sign = field->type == FIELD_SIGNED ? modulus / 2 : 0;
    return (value ^ sign) - sign;
}

// The encoding is little-endian, with no padding. It goes column by column, which makes for tight
// loops and puts like values side by side for the compressor.
typedef void EncodingSink(void *context, const uint8_t *data, size_t size);
void schema_encode(const World *world, EncodingSink *sink, void *context);
