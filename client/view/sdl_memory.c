#include "client/view/sdl_memory.h"

#include <SDL.h>
#include <stdlib.h>

#include "shared/base/memory.h"

static void *counted_malloc(size_t size) {
    memory_count(ALLOCATOR_SDL, CALL_MALLOC);
    return malloc(size);
}

static void *counted_calloc(size_t count, size_t size) {
    memory_count(ALLOCATOR_SDL, CALL_MALLOC);
    return calloc(count, size);
}

static void *counted_realloc(void *block, size_t size) {
    memory_count(ALLOCATOR_SDL, block ? CALL_REALLOC : CALL_MALLOC);
    return realloc(block, size);
}

static void counted_free(void *block) {
    memory_count(ALLOCATOR_SDL, CALL_FREE);
    free(block);
}

void sdl_memory_install_hooks(void) {
    SDL_SetMemoryFunctions(counted_malloc, counted_calloc, counted_realloc, counted_free);
}
