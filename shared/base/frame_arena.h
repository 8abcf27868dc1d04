// Scratch memory that lasts until the next pass of the loop. It grows to the most that any pass
// has needed, and from then on never calls the allocator. Start from zeros.
#pragma once

#include "shared/base/memory.h"

typedef struct Spill Spill;

typedef struct {
    Bytes block;
    size_t used_size, peak_size; // Spills included.
    Spill *spills;               // What did not fit in this pass.
} FrameArena;

void *frame_arena_take(FrameArena *arena, size_t size); // Not zeroed, and never NULL.
void frame_arena_reset(FrameArena *arena);
void frame_arena_free(FrameArena *arena);

#define SCRATCH(arena, Type, count) ((Type *)frame_arena_take(arena, (count) * sizeof(Type)))
