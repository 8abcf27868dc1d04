#include "client/loading/cache_trim.h"

#include <stdlib.h>
#include <string.h>

#include "shared/system/clock.h"
#include "shared/system/folder.h"

enum { BLOCK_SIZE = 4096 };
#define PARTIAL_LIFE_US (MINUTE_US * 60 * 24 * 7)

typedef struct {
    Hash hash;
    CacheKind kind;
    uint64_t footprint;
    // Unix time. 0 for a stale partial file, which is always removed.
    int64_t used_us;
} Entry;

struct CacheTrim {
    Path folder;
    Hash *spared; // Sorted.
    size_t spared_count;
    uint64_t room_size, total_size;
    Folder *listing; // NULL once it has been read.
    Entry *entries;  // A heap with the oldest first, because a sort could not be split into steps.
    size_t count, capacity;
};

uint64_t cache_footprint(uint64_t file_size) {
    return (MAX(file_size, 1) + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
}

static int compare_hashes(const void *a, const void *b) { return memcmp(a, b, sizeof(Hash)); }

CacheTrim *cache_trim_create(const Path *folder, PackageSet spared, uint64_t room_size) {
    CacheTrim *trim = NEW(CacheTrim, 1);
    trim->folder = *folder;
    trim->spared = NEW(Hash, spared.count);
    trim->spared_count = spared.count;
    for (uint16_t i = 0; i < spared.count; i++)
        trim->spared[i] = spared.items[i].hash;
    qsort(trim->spared, spared.count, sizeof(Hash), compare_hashes);
    trim->room_size = room_size;
    trim->listing = folder_open(cache_folder_of_packages(folder).text);
    return trim;
}

static void end_listing(CacheTrim *trim) {
    folder_close(trim->listing);
    trim->listing = NULL;
}

void cache_trim_destroy(CacheTrim *trim) {
    if (!trim) return;
    end_listing(trim);
    memory_free(trim->spared);
    memory_free(trim->entries);
    memory_free(trim);
}

static bool is_spared(const CacheTrim *trim, const Hash *hash) {
    return bsearch(hash, trim->spared, trim->spared_count, sizeof(Hash), compare_hashes) != NULL;
}

static void add_entry(CacheTrim *trim, Entry entry) {
    if (trim->count == trim->capacity) {
        trim->capacity = 2 * trim->capacity + 64;
        trim->entries = memory_resize(trim->entries, trim->capacity, sizeof(Entry));
    }
    size_t place = trim->count++;
    for (; place > 0 && trim->entries[(place - 1) / 2].used_us > entry.used_us;
         place = (place - 1) / 2)
        trim->entries[place] = trim->entries[(place - 1) / 2];
    trim->entries[place] = entry;
    trim->total_size += entry.footprint;
}

static void drop_oldest_entry(CacheTrim *trim) {
    Entry *entries = trim->entries;
    trim->total_size -= entries[0].footprint;
    const Entry last = entries[--trim->count];
    size_t place = 0;
    for (size_t child = 1; child < trim->count; place = child, child = 2 * child + 1) {
        if (child + 1 < trim->count && entries[child + 1].used_us < entries[child].used_us) child++;
        if (entries[child].used_us >= last.used_us) break;
        entries[place] = entries[child];
    }
    entries[place] = last;
}

static void note_file(CacheTrim *trim, const char *name) {
    Entry entry;
    if (!cache_parse_name(name, &entry.hash, &entry.kind) || is_spared(trim, &entry.hash)) return;
    const FileStatus status = folder_file_status(trim->listing, name);
    if (!status.regular) return;
    entry.footprint = cache_footprint(status.size);
    entry.used_us = status.modified_us;
    if (entry.kind == CACHE_PARTIAL && clock_unix_us() - entry.used_us > PARTIAL_LIFE_US)
        entry.used_us = 0;
    add_entry(trim, entry);
}

static bool remove_some_of_oldest(CacheTrim *trim) {
    if (trim->count == 0) return false;
    const Entry *oldest = trim->entries;
    if (oldest->used_us != 0 && trim->total_size <= trim->room_size) return false;
    if (cache_remove_some(&trim->folder, &oldest->hash, oldest->kind)) drop_oldest_entry(trim);
    return true;
}

bool cache_trim_step(CacheTrim *trim) {
    if (!trim->listing) return remove_some_of_oldest(trim);
    const char *found = folder_next(trim->listing);
    if (found)
        note_file(trim, found);
    else
        end_listing(trim);
    return true;
}
