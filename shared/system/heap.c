// The functions of shared/base/memory.h that depend on the system.
#include <malloc.h>
#include <sys/mman.h>

#include "shared/base/memory.h"

// By default glibc raises this threshold as large blocks are freed, and each change of map then
// leaves megabytes in the heap.
void memory_prepare(void) { mallopt(M_MMAP_THRESHOLD, 128 << 10); }

bool memory_has_room(size_t size_bytes) {
    const size_t size = size_bytes + (8 << 20);
    void *probe = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, size) == 0;
}

void memory_keep_freed(void) {
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}
