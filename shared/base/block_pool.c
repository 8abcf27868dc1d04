#include "shared/base/block_pool.h"

#include <stdalign.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK_BYTES = 64 };

// The header of a block. The caller's bytes follow it.
struct PoolBlock {
    alignas(max_align_t) BlockStack *stack; // Where the block returns to; NULL if it is not pooled.
};

static size_t class_bytes(size_t size_class) { return (size_t)SMALLEST_BLOCK_BYTES << size_class; }

static PoolBlock *allocate(Allocator allocator, size_t size_bytes) {
    if (size_bytes > SIZE_MAX - sizeof(PoolBlock)) return NULL;
    memory_count(allocator, CALL_MALLOC);
    return malloc(sizeof(PoolBlock) + size_bytes);
}

static void release(Allocator allocator, PoolBlock *block) {
    memory_count(allocator, CALL_FREE);
    free(block);
}

void *block_pool_take(BlockPool *pool, Allocator allocator, size_t size_bytes) {
    BlockStack *stack = NULL;
    if (pool && size_bytes <= class_bytes(BLOCK_SIZE_CLASSES - 1)) {
        size_t size_class = 0;
        while (class_bytes(size_class) < size_bytes)
            size_class++;
        stack = &pool->stacks[size_class];
        size_bytes = class_bytes(size_class);
    }
    PoolBlock *block =
        stack && stack->count > 0 ? stack->blocks[--stack->count] : allocate(allocator, size_bytes);
    if (!block) return NULL;
    block->stack = stack;
    return block + 1;
}

static void push(BlockStack *stack, PoolBlock *block) {
    if (stack->count == stack->capacity) {
        stack->capacity = 2 * stack->capacity + 16;
        stack->blocks = memory_resize(stack->blocks, stack->capacity, sizeof(PoolBlock *));
    }
    stack->blocks[stack->count++] = block;
}

void block_pool_give_back(Allocator allocator, void *data) {
    if (!data) return;
    PoolBlock *block = (PoolBlock *)data - 1;
    if (block->stack)
        push(block->stack, block);
    else
        release(allocator, block);
}

void block_pool_destroy(BlockPool *pool, Allocator allocator) {
    for (BlockStack *stack = pool->stacks; stack < pool->stacks + BLOCK_SIZE_CLASSES; stack++) {
        for (size_t i = 0; i < stack->count; i++)
            release(allocator, stack->blocks[i]);
        memory_free(stack->blocks);
    }
    *pool = (BlockPool){0};
}
