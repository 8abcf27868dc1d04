#include "shared/sim/schema.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/util.h"

static_assert(sizeof(bool) == 1 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "a field's bytes in memory are its encoding");

FieldText field_name(FieldRef ref) {
    char row[48] = "", index[16] = "";
    if (ref.table->name) snprintf(row, sizeof row, "%s[%" PRIu32 "].", ref.table->name, ref.row);
    if (ref.field->length > 1) snprintf(index, sizeof index, "[%" PRIu32 "]", ref.index);
    FieldText name;
    snprintf(name.text, sizeof name.text, "%s%s%s", row, ref.field->name, index);
    return name;
}

static inline void copy_values(uint8_t *to, size_t to_stride, const uint8_t *from,
                               size_t from_stride, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

// With the size a constant, each value is one load and one store.
static void copy_column(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                        size_t count, size_t size) {
    if (size == 1)
        copy_values(to, to_stride, from, from_stride, count, 1);
    else if (size == 2)
        copy_values(to, to_stride, from, from_stride, count, 2);
    else if (size == 4)
        copy_values(to, to_stride, from, from_stride, count, 4);
    else
        copy_values(to, to_stride, from, from_stride, count, size);
}

void table_decode_column(const Table *table, const Field *field, uint32_t row_count,
                         const uint8_t *encoded) {
    const size_t size = field->size * field->length;
    copy_column(table->rows + field->offset, table->row_size, encoded, size, row_count, size);
}

static void encode_column(const Table *table, const Field *field, uint32_t row_count,
                          EncodingSink *sink, void *context) {
    uint8_t buffer[4096];
    const size_t size = field->size * field->length, batch = MAX(sizeof buffer / size, 1);
    for (size_t row = 0; row < row_count; row += batch) {
        const uint8_t *from = table->rows + row * table->row_size + field->offset;
        const size_t count = MIN(batch, row_count - row);
        if (count > 1) copy_column(buffer, size, from, table->row_size, count, size);
        sink(context, count > 1 ? buffer : from, count * size);
    }
}

void table_encode(const Table *table, uint32_t row_count, EncodingSink *sink, void *context) {
    for (const Field *field = table->fields; field->name; field++)
        if (field_is_stored(field)) encode_column(table, field, row_count, sink, context);
}
