#include "shared/base/frame_arena.h"

#include "shared/base/util.h"

enum { ALIGNMENT = _Alignof(max_align_t) };

struct Spill {
    Spill *next;
    max_align_t data[];
};

void *frame_arena_take(FrameArena *arena, size_t size) {
    const size_t offset = arena->used_size;
    arena->used_size += (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    arena->peak_size = MAX(arena->peak_size, arena->used_size);
    if (arena->used_size <= arena->block.size) return arena->block.data + offset;
    // The block cannot move while this pass points into it.
    Spill *spill = memory_resize(NULL, 1, sizeof(Spill) + size);
    spill->next = arena->spills;
    arena->spills = spill;
    return spill->data;
}

static void free_spills(FrameArena *arena) {
    for (Spill *next; arena->spills; arena->spills = next) {
        next = arena->spills->next;
        memory_free(arena->spills);
    }
}

void frame_arena_reset(FrameArena *arena) {
    arena->used_size = 0;
    if (!arena->spills) return;
    free_spills(arena);
    bytes_free(&arena->block);
    arena->block = bytes_reserve(2 * arena->peak_size);
}

void frame_arena_free(FrameArena *arena) {
    free_spills(arena);
    bytes_free(&arena->block);
    *arena = (FrameArena){0};
}
