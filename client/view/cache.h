// What was costly to make, kept until it is the least recently used and room is needed.
#pragma once

#include "shared/level/package.h"

typedef struct {
    Hash owner; // Of the texture or level that it was made from.
    int32_t x, y, z;
} CacheKey;

typedef struct Cache Cache;
typedef void CacheRelease(void *value);

Cache *cache_create(CacheRelease *release);
void cache_destroy(Cache *cache);

void *cache_find(Cache *cache, const CacheKey *key); // Or NULL. Finding counts as a use.
// Takes the value, in place of any with that key.
void cache_put(Cache *cache, const CacheKey *key, void *value, size_t size);

size_t cache_size(const Cache *cache);
const CacheKey *cache_oldest(const Cache *cache); // NULL if it is empty.
void cache_evict_oldest(Cache *cache);
// Evicts what is over `size_max`, but only a few a call, so that no call takes long.
void cache_trim(Cache *cache, size_t size_max);
