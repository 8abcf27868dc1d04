#include "shared/sim/schema.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/util.h"

FieldText field_name(FieldRef ref) {
    FieldText name;
    if (ref.table->name)
        snprintf(name.text, sizeof name.text, "%s[%" PRIu32 "].%s", ref.table->name, ref.row,
                 ref.field->name);
    else
        snprintf(name.text, sizeof name.text, "%s", ref.field->name);
    return name;
}

void *field_address(const World *world, FieldRef ref) {
    uint8_t *first = ref.table->rows(world).first;
    return first + ref.row * ref.table->row_size + ref.field->offset;
}

// Between this machine's byte order and the encoding's, either way. Compilers fold the test.
static inline void transcribe(uint8_t *to, const uint8_t *from, size_t size, FieldType type) {
    const uint16_t one = 1;
    const bool little_endian = *(const uint8_t *)&one == 1;
    if (little_endian || type == FIELD_TEXT) {
        memcpy(to, from, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        to[i] = from[size - 1 - i];
}

void field_encode(const Field *field, const void *address, uint8_t *encoded) {
    transcribe(encoded, address, field->size, field->type);
}

static inline void transcribe_run(uint8_t *to, size_t to_stride, const uint8_t *from,
                                  size_t from_stride, size_t count, size_t size, FieldType type) {
    for (size_t i = 0; i < count; i++)
        transcribe(to + i * to_stride, from + i * from_stride, size, type);
}

// With the size a constant, each value is one load and one store.
static void transcribe_column(uint8_t *to, size_t to_stride, const uint8_t *from,
                              size_t from_stride, size_t count, const Field *field) {
    if (field->size == 1)
        transcribe_run(to, to_stride, from, from_stride, count, 1, field->type);
    else if (field->size == 2)
        transcribe_run(to, to_stride, from, from_stride, count, 2, field->type);
    else if (field->size == 4)
        transcribe_run(to, to_stride, from, from_stride, count, 4, field->type);
    else
        transcribe_run(to, to_stride, from, from_stride, count, field->size, field->type);
}

void column_decode(const Table *table, const Field *field, const uint8_t *encoded, Rows rows) {
    if (rows.count == 0) return;
    transcribe_column((uint8_t *)rows.first + field->offset, table->row_size, encoded, field->size,
                      rows.count, field);
}

static void encode_column(const Table *table, const Field *field, Rows rows, EncodingSink *sink,
                          void *context) {
    uint8_t buffer[4096];
    const size_t stride = table->row_size, batch = sizeof buffer / field->size;
    for (size_t row = 0; row < rows.count; row += batch) {
        const uint8_t *from = (const uint8_t *)rows.first + row * stride + field->offset;
        const size_t count = MIN(batch, rows.count - row);
        transcribe_column(buffer, field->size, from, stride, count, field);
        sink(context, buffer, count * field->size);
    }
}

void schema_encode(const World *world, EncodingSink *sink, void *context) {
    for (const Table *table = SCHEMA; table < SCHEMA + SCHEMA_TABLE_COUNT; table++)
        for (size_t i = 0; i < table->field_count; i++)
            encode_column(table, &table->fields[i], table->rows(world), sink, context);
}
