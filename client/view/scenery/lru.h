// A cache that evicts the least recently used entry.
#pragma once

#include "shared/level/package.h"

typedef struct {
    Hash owner; // The hash of the texture or level that the entry was made from.
    int32_t x, y, z;
} LruKey;

typedef struct Lru Lru;
typedef void LruRelease(void *value);

Lru *lru_create(LruRelease *release);
void lru_destroy(Lru *cache);

void *lru_find(Lru *cache, const LruKey *key); // Or NULL. Finding counts as a use.
// Takes ownership of `value`, and replaces any entry with that key.
void lru_put(Lru *cache, const LruKey *key, void *value, size_t size);

size_t lru_size(const Lru *cache);
const LruKey *lru_oldest(const Lru *cache); // NULL if it is empty.
void lru_evict_oldest(Lru *cache);
// Evicts entries while the cache is over `size_max`, but only a few per call, so that calls stay
// short.
void lru_trim(Lru *cache, size_t size_max);
