#include "client/view/scenery/lru.h"

#include <string.h>
#include <sys/queue.h>
#include <xxhash.h>

enum { BUCKET_COUNT = 4096, EVICTIONS_PER_TRIM = 8 };

typedef struct Entry {
    LruKey key;
    void *value;
    size_t size;
    LIST_ENTRY(Entry) in_bucket;
    TAILQ_ENTRY(Entry) by_age;
} Entry;

typedef LIST_HEAD(, Entry) Bucket;

struct Lru {
    LruRelease *release;
    size_t size;
    TAILQ_HEAD(, Entry) entries; // Oldest first.
    Bucket buckets[BUCKET_COUNT];
};

Lru *lru_create(LruRelease *release) {
    Lru *cache = NEW(Lru, 1);
    cache->release = release;
    TAILQ_INIT(&cache->entries);
    return cache;
}

static void free_entry(Lru *cache, Entry *entry) {
    cache->size -= entry->size;
    cache->release(entry->value);
    memory_free(entry);
}

void lru_destroy(Lru *cache) {
    for (Entry *entry = TAILQ_FIRST(&cache->entries), *next; entry; entry = next) {
        next = TAILQ_NEXT(entry, by_age);
        free_entry(cache, entry);
    }
    memory_free(cache);
}

static Bucket *bucket_of(Lru *cache, const LruKey *key) {
    return &cache->buckets[XXH3_64bits(key, sizeof *key) % BUCKET_COUNT];
}

static Entry *find_entry(Lru *cache, const LruKey *key) {
    Entry *entry = LIST_FIRST(bucket_of(cache, key));
    while (entry && memcmp(&entry->key, key, sizeof *key) != 0)
        entry = LIST_NEXT(entry, in_bucket);
    return entry;
}

static void evict(Lru *cache, Entry *entry) {
    if (!entry) return;
    LIST_REMOVE(entry, in_bucket);
    TAILQ_REMOVE(&cache->entries, entry, by_age);
    free_entry(cache, entry);
}

void *lru_find(Lru *cache, const LruKey *key) {
    Entry *entry = find_entry(cache, key);
    if (!entry) return NULL;
    TAILQ_REMOVE(&cache->entries, entry, by_age);
    TAILQ_INSERT_TAIL(&cache->entries, entry, by_age);
    return entry->value;
}

void lru_put(Lru *cache, const LruKey *key, void *value, size_t size) {
    evict(cache, find_entry(cache, key));
    Entry *entry = NEW(Entry, 1);
    *entry = (Entry){.key = *key, .value = value, .size = sizeof *entry + size};
    Bucket *bucket = bucket_of(cache, key);
    LIST_INSERT_HEAD(bucket, entry, in_bucket);
    TAILQ_INSERT_TAIL(&cache->entries, entry, by_age);
    cache->size += entry->size;
}

size_t lru_size(const Lru *cache) { return cache->size; }

const LruKey *lru_oldest(const Lru *cache) {
    return TAILQ_EMPTY(&cache->entries) ? NULL : &TAILQ_FIRST(&cache->entries)->key;
}

void lru_evict_oldest(Lru *cache) { evict(cache, TAILQ_FIRST(&cache->entries)); }

void lru_trim(Lru *cache, size_t size_max) {
    for (int i = 0; i < EVICTIONS_PER_TRIM && cache->size > size_max; i++)
        lru_evict_oldest(cache);
}
