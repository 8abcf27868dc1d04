// A world's tables as they lie in memory. Saving one costs about as much as world_copy(), and needs
// no second world, so the tick thread can do it on every tick. Only the same build can read it.
#pragma once

#include "shared/record/byte_stream.h"
#include "shared/sim/world.h"

typedef struct {
    const uint8_t *rows;
    uint32_t row_count, row_size;
} RawTable;

void raw_table_save(Buffer *out, const void *rows, size_t row_count, size_t row_size);
RawTable raw_table_take(Cursor *cursor);

void raw_world_save(Buffer *out, const World *world); // Appends one raw table for each of its own.
size_t raw_world_size_max(const World *world);        // With every row in use.
// Into a world with the same level and seats. Its cache is rebuilt, as after a snapshot.
void raw_world_load(World *world, const Buffer *raw);
