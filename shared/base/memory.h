// Allocation. Sizes from outside are checked against limits first, so running out is fatal.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Zeroed, and never NULL.
void *memory_alloc(size_t count, size_t size_bytes) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size_bytes) __attribute__((returns_nonnull));
void memory_free(void *block);

#define NEW(Type, count) ((Type *)memory_alloc(count, sizeof(Type)))

// Bytes that their holder owns.
typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

Bytes bytes_alloc(size_t size);
Bytes bytes_reserve(size_t size); // Not zeroed, so a large one takes memory only as it is filled.
Bytes bytes_copy(const void *data, size_t size);
void bytes_free(Bytes *bytes);
