// A schema is a list of fields that describes a struct. A game has one for its state and one for
// its input. Allocation, copying, snapshots, hashing, comparing and smoothing all follow the first,
// and the input's codec follows the second. The build fails on a member that its schema leaves out:
// see scripts/check-schema.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct World World;

typedef enum {
    TYPE_UNSIGNED,
    TYPE_SIGNED,
    TYPE_TEXT,
    TYPE_ROWS,    // A pointer to an array of structs, which the engine allocates.
    TYPE_DERIVED, // No part of the state: the game computes it from the level and the state.
} FieldType;

// What becomes of a field of the input when the player's next input is not known.
typedef enum {
    INPUT_KIND_HELD,   // Guessed to stay as it is. Zero once the player is silent.
    INPUT_KIND_BUTTON, // The same, and a press reaches the server even if its packet is lost.
    INPUT_KIND_TAP,    // True for one tick for each press. It is never lost, and never guessed.
    INPUT_KIND_CHOICE, // Stays as it is, even when the player is silent.
    INPUT_KIND_ANGLE,  // The same, and is sent as its change, so that a steady turn costs little.
    // The engine fills in these two. See INPUT_VIEW_LAG and INPUT_SILENT.
    INPUT_KIND_VIEW_LAG,
    INPUT_KIND_SILENT,
} InputKind;

typedef struct {
    int64_t min, max;
} Range;

typedef uint32_t RowCount(const World *world);

typedef struct Field Field;
struct Field {
    const char *name; // NULL ends the schema.
    FieldType type;
    size_t offset;
    size_t size;   // Of one value, or of one row.
    size_t length; // How many values: 1 unless it is an array.
    // A snapshot with a value outside its range is refused, so the rules and the view may rely on
    // it.
    Range range;
    Range (*range_in)(const World *world); // Replaces `range`. It may read only earlier fields.
    bool starts_smoothed_body, starts_interpolated_body;
    bool per_seat; // Whether a row's index is a seat.
    InputKind input_kind;
    const Field *row_fields;
    RowCount *row_capacity; // How many rows to allocate. It may read the level and `players_max`.
    RowCount *row_count;    // How many are in use. NULL if all are.
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot stand in parentheses.
#define MEMBER_OF(Type, member) (((Type *)0)->member)
#define TYPE_OF(value) _Generic((value), default: -1,                                              \
    bool: TYPE_UNSIGNED, uint8_t: TYPE_UNSIGNED, uint16_t: TYPE_UNSIGNED, uint32_t: TYPE_UNSIGNED, \
    uint64_t: TYPE_UNSIGNED, int8_t: TYPE_SIGNED, int16_t: TYPE_SIGNED, int32_t: TYPE_SIGNED)
// A float is refused, because results must be the same on every processor.
#define INTEGER_TYPE(Type, member) .type = TYPE_OF(MEMBER_OF(Type, member)) + 0 * sizeof(struct {  \
    _Static_assert(TYPE_OF(MEMBER_OF(Type, member)) != -1, #Type "." #member                       \
        " must be a bool, a uintN_t, or an intN_t of up to 32 bits"); char unused; })
#define NAMED(Type, member) .name = #member, .offset = offsetof(Type, member)
#define VALUES(Type, member, first) NAMED(Type, member), INTEGER_TYPE(Type, first),                \
    .size = sizeof MEMBER_OF(Type, first),                                                         \
    .length = sizeof MEMBER_OF(Type, member) / (sizeof MEMBER_OF(Type, first))
#define SCALAR(Type, member) NAMED(Type, member), INTEGER_TYPE(Type, member),                      \
    .size = sizeof MEMBER_OF(Type, member), .length = 1
#define ROWS(Type, member, fields, capacity, count) NAMED(Type, member), .type = TYPE_ROWS,        \
    .size = sizeof *MEMBER_OF(Type, member), .row_fields = (fields), .row_capacity = (capacity),   \
    .row_count = (count)

// The rows of a state's schema. shared/sim/world.h adds FIELD_BODY and FIELD_PER_SEAT.
#define FIELD_INT(Type, member, min, max) {SCALAR(Type, member), .range = {(min), (max)}}
#define FIELD_INT_IN(Type, member, function) {SCALAR(Type, member), .range_in = (function)}
#define FIELD_ANY(Type, member) FIELD_INT(Type, member, INT64_MIN, INT64_MAX)
#define FIELD_BOOL(Type, member) FIELD_INT(Type, member, 0, 1)
#define FIELD_ARRAY(Type, member, min, max)                                                        \
    {VALUES(Type, member, member[0]), .range = {(min), (max)}}
#define FIELD_TEXT(Type, member)                                                                   \
    {NAMED(Type, member), .type = TYPE_TEXT, .size = sizeof MEMBER_OF(Type, member), .length = 1}
#define FIELD_ROWS(Type, member, fields, capacity, count)                                          \
    {ROWS(Type, member, fields, capacity, count)}
#define FIELD_DERIVED(Type, member)                                                                \
    {NAMED(Type, member), .type = TYPE_DERIVED, .size = sizeof(__typeof__(MEMBER_OF(Type, member)))}
#define FIELD_END {.name = NULL}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

static inline bool field_is_stored(const Field *field) { return field->type < TYPE_ROWS; }

// A struct or an array of structs in one world, and the schema that describes it.
typedef struct {
    const char *name; // NULL for a single struct.
    const Field *fields;
    uint8_t *rows;
    size_t row_size;
    uint32_t capacity;
    RowCount *count; // NULL if every row is in use.
} Table;

static inline uint32_t table_row_count(const Table *table, const World *world) {
    return table->count ? table->count(world) : table->capacity;
}

// One value of one field of one row.
typedef struct {
    const Table *table;
    const Field *field;
    uint32_t row, index;
} FieldRef;

typedef struct {
    char text[96];
} FieldText;

FieldText field_name(FieldRef ref); // Such as "players[3].name".

static inline uint8_t *field_address(FieldRef ref) {
    return ref.table->rows + ref.row * ref.table->row_size + ref.field->offset +
           ref.index * ref.field->size;
}

// A number of at most 4 bytes. One of 8 has no range, and is not for this.
static inline int64_t field_read_number(const Field *field, const uint8_t *bytes) {
    uint32_t bits = 0;
    memcpy(&bits, bytes, field->size);
    const int64_t value = bits,
                  sign = field->type == TYPE_SIGNED ? INT64_C(1) << (8 * field->size - 1) : 0;
    return (value ^ sign) - sign;
}

// The encoding is little-endian, with no padding. It goes column by column, which makes for tight
// loops and puts similar values side by side for the compressor.
typedef void EncodingSink(void *context, const uint8_t *data, size_t size);
void table_encode(const Table *table, uint32_t row_count, EncodingSink *sink, void *context);
void table_decode_column(const Table *table, const Field *field, uint32_t row_count,
                         const uint8_t *encoded);
