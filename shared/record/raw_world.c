#include "shared/record/raw_world.h"

void raw_table_save(Buffer *out, const void *rows, size_t row_count, size_t row_size) {
    const uint32_t sizes[] = {(uint32_t)row_count, (uint32_t)row_size};
    buffer_put(out, sizes, sizeof sizes);
    buffer_put(out, rows, row_count * row_size);
}

RawTable raw_table_take(Cursor *cursor) {
    uint32_t sizes[2];
    memcpy(sizes, cursor_take(cursor, sizeof sizes).at, sizeof sizes);
    return (RawTable){cursor_take(cursor, (size_t)sizes[0] * sizes[1]).at, sizes[0], sizes[1]};
}

static size_t row_size_of(const World *world, const Table *table) {
    if (table->name) return table->row_size;
    return table->rows == (const uint8_t *)world ? sizeof(World) : world->game->state_size;
}

void raw_world_save(Buffer *out, const World *world) {
    for (const Table *table = world->tables; table < world->tables + world->table_count; table++)
        raw_table_save(out, table->rows, table_row_count(table, world), row_size_of(world, table));
}

size_t raw_world_size_max(const World *world) {
    size_t size = 0;
    for (const Table *table = world->tables; table < world->tables + world->table_count; table++)
        size += 2 * sizeof(uint32_t) + table->capacity * row_size_of(world, table);
    return size;
}

void raw_world_load(World *world, const Buffer *raw) {
    Cursor cursor = {raw->data, raw->size, false};
    for (const Table *table = world->tables; table < world->tables + world->table_count; table++) {
        const RawTable saved = raw_table_take(&cursor);
        if (table->name) {
            const size_t size = (size_t)saved.row_count * saved.row_size;
            memcpy(table->rows, saved.rows, size);
            memset(table->rows + size, 0, table->capacity * table->row_size - size);
        }
        for (const Field *field = table->fields; !table->name && field->name; field++)
            if (field_is_stored(field))
                memcpy(table->rows + field->offset, saved.rows + field->offset,
                       field->size * field->length);
    }
    if (world->game->cache.rebuild) world->game->cache.rebuild(world);
}
