#include "shared/base/memory.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/util.h"

const char *const ALLOCATOR_NAMES[ALLOCATOR_COUNT] = {"ours", "ENet", "SDL"};

static _Atomic uint64_t counts[ALLOCATOR_COUNT][CALL_COUNT];

void memory_count(Allocator allocator, MemoryCall call) {
    atomic_fetch_add_explicit(&counts[allocator][call], 1, memory_order_relaxed);
}

MemoryCalls memory_calls(void) {
    MemoryCalls calls;
    for (Allocator who = 0; who < ALLOCATOR_COUNT; who++)
        for (MemoryCall call = 0; call < CALL_COUNT; call++)
            calls.counts[who][call] =
                atomic_load_explicit(&counts[who][call], memory_order_relaxed);
    return calls;
}

static void *or_abort(void *block) {
    if (block) return block;
    fputs("tickwarp: out of memory\n", stderr);
    abort();
}

void *memory_alloc(size_t count, size_t size_bytes) {
    memory_count(ALLOCATOR_OURS, CALL_MALLOC);
    return or_abort(calloc(MAX(count, 1), size_bytes));
}

void *memory_resize(void *block, size_t count, size_t size_bytes) {
    memory_count(ALLOCATOR_OURS, block ? CALL_REALLOC : CALL_MALLOC);
    size_t total;
    if (__builtin_mul_overflow(MAX(count, 1), size_bytes, &total)) return or_abort(NULL);
    return or_abort(realloc(block, total));
}

void memory_free(void *block) {
    if (block) memory_count(ALLOCATOR_OURS, CALL_FREE);
    free(block);
}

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
