// Keeps small blocks of memory for reuse, for a library that allocates for each packet. A pool
// grows to the most blocks that were ever in use at once. One thread at a time may use it.
#pragma once

#include "shared/base/memory.h"

enum { BLOCK_SIZE_CLASSES = 6 }; // 64 bytes, 128, and so on to 2,048.

typedef struct PoolBlock PoolBlock;

// The free blocks of one size. They are in an array, because following a linked list through
// blocks that were last used a tick ago costs a cache miss for each.
typedef struct {
    PoolBlock **blocks;
    size_t count, capacity;
} BlockStack;

typedef struct {
    BlockStack stacks[BLOCK_SIZE_CLASSES];
} BlockPool;

// As malloc(). A large block, or any block if `pool` is NULL, is not pooled. Calls that reach the
// system's allocator are counted for `allocator`.
void *block_pool_take(BlockPool *pool, Allocator allocator, size_t size_bytes);
void block_pool_give_back(Allocator allocator, void *data);    // As free().
void block_pool_destroy(BlockPool *pool, Allocator allocator); // After its blocks are all back.
