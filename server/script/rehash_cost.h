// When a Lua table's hash part is full, Lua reinserts all its keys in one piece that no hook
// interrupts. That takes quadratic time if the keys collide, and a script can choose numbers that
// do. So the allocator first tries the same insertions in a scratch table, where it can stop them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const void *block;
    size_t node_count;
} HashPart;

enum { LARGE_HASH_PARTS_MAX = 512 }; // More than fit in a script's memory limit.

// The large hash parts of one Lua state. All zeros is none.
typedef struct {
    size_t count;
    HashPart items[LARGE_HASH_PARTS_MAX];
} HashParts;

// The allocator reports each new block that Lua gives no type, and each that it frees or resizes.
void hash_parts_add(HashParts *parts, const void *block, size_t size);
void hash_parts_remove(HashParts *parts, const void *block, size_t size);

// Whether so many keys collide that visiting them all, as a save does, would take over a few
// milliseconds. It reads a sample of the nodes, so it is cheap enough for each tick.
bool hash_parts_are_degenerate(const HashParts *parts);

// The processor time that filling a new block of `size` bytes will take, if it is a large hash
// part, and otherwise 0. The trial stops once it has taken over `limit_us`.
int64_t rehash_cost_us(const HashParts *parts, size_t size, int64_t limit_us);
