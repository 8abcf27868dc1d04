#include "shared/level/blocks.h"

#include <assert.h>
#include <string.h>
#include <zstd.h>

enum { SMALL_PACKAGE_SIZE = 16 << 20 }; // COMPRESS_SMALL would take seconds on a larger package.

BlockWriter block_writer(size_t size_guess) {
    return (BlockWriter){.effort =
                             size_guess <= SMALL_PACKAGE_SIZE ? COMPRESS_SMALL : COMPRESS_FAST};
}

void block_write(BlockWriter *writer, const void *data, size_t size) {
    assert(size <= BLOCK_SIZE_MAX);
    Bytes block = compress_bytes(data, size, writer->effort);
    Bytes *package = &writer->package;
    if (package->size + block.size > writer->capacity) {
        writer->capacity = 2 * (package->size + block.size);
        package->data = memory_resize(package->data, writer->capacity, 1);
    }
    memcpy(package->data + package->size, block.data, block.size);
    package->size += block.size;
    bytes_free(&block);
}

Bytes block_writer_finish(BlockWriter *writer) {
    const Bytes package = {memory_resize(writer->package.data, writer->package.size, 1),
                           writer->package.size};
    *writer = (BlockWriter){0};
    return package;
}

bool block_skip(Bytes package, size_t *offset, Error *error) {
    const size_t size_max = MIN(package.size - *offset, ZSTD_compressBound(BLOCK_SIZE_MAX));
    const size_t size = ZSTD_findFrameCompressedSize(package.data + *offset, size_max);
    if (ZSTD_isError(size)) return FAIL(error, "the block at byte %zu is damaged", *offset);
    *offset += size;
    return true;
}

bool block_read(Bytes package, size_t *offset, Bytes *block, Error *error) {
    const size_t start = *offset;
    return block_skip(package, offset, error) &&
           decompress_bytes(package.data + start, *offset - start, BLOCK_SIZE_MAX, block, error);
}
