// Allocation. Sizes from outside are checked against limits first, so running out is fatal.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Call once at start-up, so that large blocks go back to the system when they are freed.
void memory_prepare(void);
void memory_keep_freed(void); // Keeps freed blocks instead: faster for a short-lived process.

// Zeroed, and never NULL.
void *memory_alloc(size_t count, size_t size_bytes) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size_bytes) __attribute__((returns_nonnull));
void memory_free(void *block);
// Whether the process's limits allow `size_bytes` more, with a few megabytes to spare. Call it
// before a large allocation that the program could refuse.
bool memory_has_room(size_t size_bytes);

#define NEW(Type, count) ((Type *)memory_alloc(count, sizeof(Type)))

// Allocator calls are counted for the whole process, because the allocation hooks of ENet and SDL
// take no context pointer.
typedef enum { ALLOCATOR_OURS, ALLOCATOR_ENET, ALLOCATOR_SDL, ALLOCATOR_COUNT } Allocator;
typedef enum { CALL_MALLOC, CALL_REALLOC, CALL_FREE, CALL_COUNT } MemoryCall;
extern const char *const ALLOCATOR_NAMES[ALLOCATOR_COUNT];

typedef struct {
    uint64_t counts[ALLOCATOR_COUNT][CALL_COUNT];
} MemoryCalls;

void memory_count(Allocator allocator, MemoryCall call); // From any thread.
MemoryCalls memory_calls(void);

// Bytes that their holder owns.
typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

Bytes bytes_alloc(size_t size);
Bytes bytes_reserve(size_t size); // Not zeroed, so a large one takes memory only as it is filled.
Bytes bytes_copy(const void *data, size_t size);
void bytes_free(Bytes *bytes);
