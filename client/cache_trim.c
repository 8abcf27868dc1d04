#include "client/cache_trim.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "shared/base/clock.h"

enum { BLOCK_SIZE = 4096 };
#define PARTIAL_LIFE_US (MINUTE_US * 60 * 24 * 7)

typedef struct {
    Hash hash;
    CacheKind kind;
    uint64_t footprint;
    int64_t
        used_us; // Since 1970; 0 for a stale partial file, which goes however much room there is.
} Entry;

struct CacheTrim {
    Path folder;
    PackageSet spared;
    uint64_t room_size, total_size;
    DIR *listing; // NULL once it has been read.
    Entry *entries;
    size_t count, capacity;
};

uint64_t cache_footprint(uint64_t file_size) {
    return (MAX(file_size, 1) + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
}

CacheTrim *cache_trim_create(const Path *folder, PackageSet spared, uint64_t room_size) {
    CacheTrim *trim = NEW(CacheTrim, 1);
    trim->folder = *folder;
    trim->spared = spared;
    trim->room_size = room_size;
    trim->listing = opendir(cache_folder_of_packages(folder).text);
    return trim;
}

static void end_listing(CacheTrim *trim) {
    if (trim->listing) closedir(trim->listing);
    trim->listing = NULL;
}

void cache_trim_destroy(CacheTrim *trim) {
    if (!trim) return;
    end_listing(trim);
    memory_free(trim->entries);
    memory_free(trim);
}

static bool is_spared(const CacheTrim *trim, const Hash *hash) {
    for (uint16_t i = 0; i < trim->spared.count; i++)
        if (hash_equal(&trim->spared.items[i].hash, hash)) return true;
    return false;
}

static void note_file(CacheTrim *trim, const char *name) {
    Entry entry;
    struct stat status;
    if (!cache_parse_name(name, &entry.hash, &entry.kind) || is_spared(trim, &entry.hash) ||
        fstatat(dirfd(trim->listing), name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode))
        return;
    entry.footprint = cache_footprint((uint64_t)status.st_size);
    entry.used_us = status.st_mtim.tv_sec * SECOND_US + status.st_mtim.tv_nsec / 1000;
    if (entry.kind == CACHE_PARTIAL && clock_unix_us() - entry.used_us > PARTIAL_LIFE_US)
        entry.used_us = 0;
    if (trim->count == trim->capacity) {
        trim->capacity = 2 * trim->capacity + 64;
        trim->entries = memory_resize(trim->entries, trim->capacity, sizeof(Entry));
    }
    trim->entries[trim->count++] = entry;
    trim->total_size += entry.footprint;
}

// By a search each time rather than one sort, which could not be cut into steps.
static bool remove_some_of_oldest(CacheTrim *trim) {
    if (trim->count == 0) return false;
    Entry *oldest = trim->entries;
    for (Entry *entry = trim->entries; entry < trim->entries + trim->count; entry++)
        if (entry->used_us < oldest->used_us) oldest = entry;
    if (oldest->used_us != 0 && trim->total_size <= trim->room_size) return false;
    if (!cache_remove_some(&trim->folder, &oldest->hash, oldest->kind)) return true;
    trim->total_size -= oldest->footprint;
    *oldest = trim->entries[--trim->count];
    return true;
}

bool cache_trim_step(CacheTrim *trim) {
    if (!trim->listing) return remove_some_of_oldest(trim);
    const struct dirent *found = readdir(trim->listing);
    if (found)
        note_file(trim, found->d_name);
    else
        end_listing(trim);
    return true;
}
