// Scratch memory that lasts until the next pass of the loop. It grows to the most that any pass
// has needed, and from then on never calls the allocator. Start from zeros.
#pragma once

#include "shared/base/memory.h"

typedef struct Spill Spill;

typedef struct {
    Bytes block;
    size_t used_size, peak_size; // Both include the spills.
    Spill *spills; // Heap allocations for requests that did not fit in the block during this pass.
} FrameArena;

void *frame_arena_take(FrameArena *arena, size_t size); // Not zeroed, and never NULL.
void frame_arena_reset(FrameArena *arena);
void frame_arena_free(FrameArena *arena);

#define SCRATCH(arena, Type, count) ((Type *)frame_arena_take(arena, (count) * sizeof(Type)))
