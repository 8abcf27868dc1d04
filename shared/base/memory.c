#include "shared/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/util.h"

static void *or_abort(void *block) {
    if (block) return block;
    fputs("tickwarp: out of memory\n", stderr);
    abort();
}

void *memory_alloc(size_t count, size_t size_bytes) {
    return or_abort(calloc(MAX(count, 1), size_bytes));
}

void *memory_resize(void *block, size_t count, size_t size_bytes) {
    return or_abort(reallocarray(block, MAX(count, 1), size_bytes));
}

void memory_free(void *block) { free(block); }

Bytes bytes_alloc(size_t size) { return (Bytes){NEW(uint8_t, size), size}; }

Bytes bytes_reserve(size_t size) { return (Bytes){memory_resize(NULL, size, 1), size}; }

Bytes bytes_copy(const void *data, size_t size) {
    Bytes bytes = bytes_alloc(size);
    if (size > 0) memcpy(bytes.data, data, size);
    return bytes;
}

void bytes_free(Bytes *bytes) {
    memory_free(bytes->data);
    *bytes = (Bytes){0};
}
