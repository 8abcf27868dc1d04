// A package is a sequence of zstd blocks, each so small that it unpacks in well under a
// millisecond. Loading and streaming can therefore pause between any two blocks.
#pragma once

#include "shared/base/compress.h"

enum { BLOCK_SIZE_MAX = 96 << 10 }; // Unpacked.

typedef struct {
    CompressEffort effort;
    Bytes package;
    size_t capacity;
} BlockWriter;

// `size_guess` is about how much will be written, which decides how hard to compress it.
BlockWriter block_writer(size_t size_guess);
void block_write(BlockWriter *writer, const void *data, size_t size);
Bytes block_writer_finish(BlockWriter *writer);

// These move `*offset` past the block that starts there.
bool block_read(Bytes package, size_t *offset, Bytes *block, Error *error);
bool block_skip(Bytes package, size_t *offset, Error *error);
