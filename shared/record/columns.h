// Structs as named columns of 32-bit words. A recording holds worlds and levels in this form, so a
// build can read them by name after its own structs have changed.
#pragma once

#include "shared/base/error.h"
#include "shared/record/byte_stream.h"
#include "shared/sim/schema.h"

enum { COLUMN_NAME_SIZE = 128 };

typedef enum { COLUMN_UNSIGNED, COLUMN_SIGNED, COLUMN_TEXT, COLUMN_TYPE_COUNT } ColumnType;

// One field of every row of a table.
typedef struct {
    char name[COLUMN_NAME_SIZE];
    ColumnType type;
    uint32_t value_words; // 1 for a number, 2 for one of 64 bits, and any count for a text.
    uint32_t length;      // Values in a row: 1 unless the field is an array.
    uint32_t *words;      // Row after row.
} Column;

static inline size_t column_width(const Column *column) {
    return (size_t)column->value_words * column->length;
}

typedef struct {
    char name[COLUMN_NAME_SIZE]; // Several tables may share it.
    uint32_t column_count, row_count, row_capacity;
    Column *columns;
} ColumnTable;

// All zeros has no tables.
typedef struct {
    uint32_t count;
    ColumnTable *tables;
} ColumnSet;

// Adds a table with no rows, and a column for each stored field. The pointer lasts until the next.
ColumnTable *columns_add(ColumnSet *columns, const char *name, const Field *fields);
void columns_free(ColumnSet *columns);
// The names and types alone. Reading fails the cursor on a layout that is past the limits.
void columns_put_layout(const ColumnSet *columns, Buffer *out);
ColumnSet columns_take_layout(Cursor *cursor);

size_t column_table_width(const ColumnTable *table);              // Of a row, in words.
void column_table_resize(ColumnTable *table, uint32_t row_count); // New rows are all zeros.
// Fills a table that columns_add() made from the same fields.
void column_table_fill(ColumnTable *table, const Field *fields, const uint8_t *rows,
                       size_t row_size, uint32_t row_count);

// NULL if there is none. `row_count` may be NULL.
const Column *columns_find(const ColumnSet *columns, const char *table, const char *field,
                           uint32_t *row_count);
uint32_t columns_row_count(const ColumnSet *columns, const char *table); // 0 if there is none.

// Copies the columns of the table `name` into the first rows of `table`. What is not among the
// columns keeps its value. Every value is then brought into its range in `world`. The first stored
// value that was outside it is described in `*clamped`, if that is given and is still empty. Fails
// if a field can have no valid value.
bool columns_read(const ColumnSet *columns, const char *name, const Table *table,
                  uint32_t row_count, const World *world, Error *clamped);
