#include "shared/record/columns.h"

#include <inttypes.h>

#include "shared/base/text.h"

enum { TABLES_MAX = 256, TABLE_COLUMNS_MAX = 512, COLUMN_WIDTH_MAX = 1 << 22 };

static ColumnType column_type(const Field *field) {
    return field->type == TYPE_TEXT     ? COLUMN_TEXT
           : field->type == TYPE_SIGNED ? COLUMN_SIGNED
                                        : COLUMN_UNSIGNED;
}

static ColumnTable *add_table(ColumnSet *columns, uint32_t column_capacity) {
    columns->tables = memory_resize(columns->tables, columns->count + 1, sizeof(ColumnTable));
    columns->tables[columns->count] = (ColumnTable){.columns = NEW(Column, column_capacity)};
    return &columns->tables[columns->count++];
}

ColumnTable *columns_add(ColumnSet *columns, const char *name, const Field *fields) {
    uint32_t field_count = 0;
    while (fields[field_count].name)
        field_count++;
    ColumnTable *table = add_table(columns, field_count);
    text_copy(table->name, sizeof table->name, name);
    for (const Field *field = fields; field->name; field++) {
        if (!field_is_stored(field)) continue;
        Column *column = &table->columns[table->column_count++];
        *column = (Column){.type = column_type(field),
                           .value_words = (uint32_t)(field->size + 3) / 4,
                           .length = (uint32_t)field->length,
                           .words = NEW(uint32_t, 1)};
        text_copy(column->name, sizeof column->name, field->name);
    }
    return table;
}

void columns_free(ColumnSet *columns) {
    for (uint32_t i = 0; i < columns->count; i++) {
        for (uint32_t j = 0; j < columns->tables[i].column_count; j++)
            memory_free(columns->tables[i].columns[j].words);
        memory_free(columns->tables[i].columns);
    }
    memory_free(columns->tables);
    *columns = (ColumnSet){0};
}

void columns_put_layout(const ColumnSet *columns, Buffer *out) {
    buffer_put_number(out, columns->count);
    for (uint32_t i = 0; i < columns->count; i++) {
        const ColumnTable *table = &columns->tables[i];
        buffer_put_number(out, table->column_count);
        buffer_put_text(out, table->name);
        for (uint32_t j = 0; j < table->column_count; j++) {
            const Column *column = &table->columns[j];
            buffer_put_text(out, column->name);
            buffer_put_number(out, column->type);
            buffer_put_number(out, column->value_words);
            buffer_put_number(out, column->length);
        }
    }
}

static void take_column(Cursor *cursor, Column *column) {
    cursor_text(cursor, column->name, sizeof column->name);
    column->type = cursor_number(cursor, COLUMN_TYPE_COUNT - 1);
    column->value_words = cursor_number(cursor, column->type == COLUMN_TEXT ? COLUMN_WIDTH_MAX : 2);
    column->length = cursor_number(cursor, COLUMN_WIDTH_MAX / MAX(column->value_words, 1));
    column->words = NEW(uint32_t, 1);
    cursor->failed |= column_width(column) == 0;
}

ColumnSet columns_take_layout(Cursor *cursor) {
    ColumnSet columns = {0};
    for (const uint32_t count = cursor_number(cursor, TABLES_MAX); columns.count < count;) {
        const uint32_t column_count = cursor_number(cursor, TABLE_COLUMNS_MAX);
        ColumnTable *table = add_table(&columns, column_count);
        cursor_text(cursor, table->name, sizeof table->name);
        while (table->column_count < column_count)
            take_column(cursor, &table->columns[table->column_count++]);
    }
    return columns;
}

size_t column_table_width(const ColumnTable *table) {
    size_t width = 0;
    for (uint32_t i = 0; i < table->column_count; i++)
        width += column_width(&table->columns[i]);
    return width;
}

void column_table_resize(ColumnTable *table, uint32_t row_count) {
    for (uint32_t i = 0; i < table->column_count && row_count > table->row_count; i++) {
        Column *column = &table->columns[i];
        const size_t row_size = column_width(column) * sizeof(uint32_t);
        if (row_count > table->row_capacity)
            column->words = memory_resize(column->words, row_count, row_size);
        memset(column->words + table->row_count * column_width(column), 0,
               (row_count - table->row_count) * row_size);
    }
    table->row_count = row_count;
    table->row_capacity = MAX(table->row_capacity, row_count);
}

// A constant `size` makes for a much faster loop.
static inline void fill_numbers(uint32_t *words, Field field, size_t size, const uint8_t *rows,
                                size_t row_size, uint32_t row_count) {
    field.size = size;
    for (size_t row = 0; row < row_count; row++)
        for (size_t i = 0; i < field.length; i++)
            *words++ = (uint32_t)field_read_number(&field,
                                                   rows + row * row_size + field.offset + i * size);
}

static void fill_column(const Column *column, const Field *field, const uint8_t *rows,
                        size_t row_size, uint32_t row_count) {
    if (field->type == TYPE_TEXT)
        for (size_t row = 0; row < row_count; row++)
            strncpy((char *)(column->words + row * column->value_words),
                    (const char *)rows + row * row_size + field->offset, field->size);
    else if (field->size == 1)
        fill_numbers(column->words, *field, 1, rows, row_size, row_count);
    else if (field->size == 2)
        fill_numbers(column->words, *field, 2, rows, row_size, row_count);
    else if (column_width(column) == 1)
        fill_numbers(column->words, *field, 4, rows, row_size, row_count);
    else
        for (size_t row = 0; row < row_count; row++)
            memcpy(column->words + row * column_width(column),
                   rows + row * row_size + field->offset, field->size * field->length);
}

void column_table_fill(ColumnTable *table, const Field *fields, const uint8_t *rows,
                       size_t row_size, uint32_t row_count) {
    column_table_resize(table, row_count);
    const Column *column = table->columns;
    for (const Field *field = fields; field->name; field++)
        if (field_is_stored(field)) fill_column(column++, field, rows, row_size, row_count);
}

// Every field is looked up on every tick, and most names differ in their first letter.
static bool is_same_name(const char *a, const char *b) { return *a == *b && strcmp(a, b) == 0; }

const Column *columns_find(const ColumnSet *columns, const char *table, const char *field,
                           uint32_t *row_count) {
    for (uint32_t i = 0; i < columns->count; i++) {
        const ColumnTable *stored = &columns->tables[i];
        if (!is_same_name(stored->name, table)) continue;
        for (uint32_t j = 0; j < stored->column_count; j++) {
            if (!is_same_name(stored->columns[j].name, field)) continue;
            if (row_count) *row_count = stored->row_count;
            return &stored->columns[j];
        }
    }
    return NULL;
}

uint32_t columns_row_count(const ColumnSet *columns, const char *table) {
    for (uint32_t i = 0; i < columns->count; i++)
        if (is_same_name(columns->tables[i].name, table)) return columns->tables[i].row_count;
    return 0;
}

static int64_t stored_number(const Column *column, const uint32_t *words) {
    if (column->value_words == 2) return (int64_t)((uint64_t)words[1] << 32 | words[0]);
    return column->type == COLUMN_SIGNED ? (int64_t)(int32_t)words[0] : (int64_t)words[0];
}

// The values that both the field's range and its type allow.
static Range valid_range(const Field *field, const World *world) {
    if (field->size == sizeof(uint64_t)) return (Range){INT64_MIN, INT64_MAX};
    const Range range = field->range_in ? field->range_in(world) : field->range;
    const int64_t span = INT64_C(1) << 8 * field->size;
    const int64_t least = field->type == TYPE_SIGNED ? -span / 2 : 0;
    return (Range){MAX(range.min, least), MIN(range.max, least + span - 1)};
}

static void read_text(FieldRef ref, const Column *column, const uint32_t *words) {
    char *text = (char *)field_address(ref);
    memset(text, 0, ref.field->size);
    strncpy(text, (const char *)words,
            MIN(ref.field->size - 1, column->value_words * sizeof *words));
    text_make_plain(text);
}

// `words` is NULL for a value that is not stored.
static void read_number(FieldRef ref, Range range, const Column *column, const uint32_t *words,
                        Error *clamped) {
    if (!words && ref.field->size == sizeof(uint64_t)) return;
    const int64_t given =
        words ? stored_number(column, words) : field_read_number(ref.field, field_address(ref));
    const int64_t value = CLAMP(given, range.min, range.max);
    memcpy(field_address(ref), &value, ref.field->size);
    if (value != given && words && clamped && clamped->text[0] == '\0')
        error_format(clamped, "%s: %" PRId64 " in the recording, outside %" PRId64 " to %" PRId64,
                     field_name(ref).text, given, range.min, range.max);
}

// Stops at the first row with a value outside the range, and returns how many rows came before it.
// A constant `size` makes for a much faster loop.
static inline uint32_t copy_rows_in_range(Table table, size_t offset, size_t size, Range range,
                                          const Column *column, uint32_t row_count) {
    const Column shape = {.type = column->type, .value_words = 1};
    const uint32_t *word = column->words, length = column->length;
    for (uint32_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i < length; i++) {
            const int64_t value = stored_number(&shape, word++);
            if (value < range.min || value > range.max) return row;
            memcpy(table.rows + row * table.row_size + offset + i * size, &value, size);
        }
    }
    return row_count;
}

// The usual case: a column that still has its field's shape. Returns how many rows it copied.
static uint32_t copy_valid_rows(const Table *table, const Field *field, Range range,
                                const Column *column, uint32_t row_count) {
    if (column->value_words != 1 || column->length != field->length) return 0;
    if (field->size == 1)
        return copy_rows_in_range(*table, field->offset, 1, range, column, row_count);
    if (field->size == 2)
        return copy_rows_in_range(*table, field->offset, 2, range, column, row_count);
    if (field->size == 4)
        return copy_rows_in_range(*table, field->offset, 4, range, column, row_count);
    return 0;
}

bool columns_read(const ColumnSet *columns, const char *name, const Table *table,
                  uint32_t row_count, const World *world, Error *clamped) {
    for (const Field *field = table->fields; field->name && row_count > 0; field++) {
        if (!field_is_stored(field)) continue;
        const bool is_text = field->type == TYPE_TEXT;
        const Range range = is_text ? (Range){0} : valid_range(field, world);
        if (range.min > range.max) return false;
        uint32_t stored_rows = 0;
        const Column *column = columns_find(columns, name, field->name, &stored_rows);
        if (column && (column->type == COLUMN_TEXT) != is_text) column = NULL;
        FieldRef ref = {table, field, 0, 0};
        if (column && !is_text)
            ref.row = copy_valid_rows(table, field, range, column, MIN(row_count, stored_rows));
        for (; ref.row < row_count; ref.row++) {
            for (ref.index = 0; ref.index < field->length; ref.index++) {
                const uint32_t *words =
                    column && ref.row < stored_rows && ref.index < column->length
                        ? column->words +
                              ((size_t)ref.row * column->length + ref.index) * column->value_words
                        : NULL;
                if (!is_text)
                    read_number(ref, range, column, words, clamped);
                else if (words)
                    read_text(ref, column, words);
            }
        }
    }
    return true;
}
