// Downloaded packages, in files named by their hash. No name from a server is ever a path.
//
// A package is written to <hash>.part under a lock, and renamed to <hash> once it is verified.
// Readers take no lock and trust neither file: whatever they read, they hash.
#pragma once

#include "shared/level/package.h"
#include "shared/system/files.h"
#include "shared/system/open_file.h"

typedef enum { CACHE_WHOLE, CACHE_PARTIAL } CacheKind;

Path cache_folder_of_packages(const Path *folder);
// Parses a file name of the cache's format. Returns false for any other name.
bool cache_parse_name(const char *name, Hash *hash, CacheKind *kind);

// Opens the whole file if it has this size, and marks it as used. Otherwise opens the partial file,
// if there is one.
OpenFile cache_open(const Path *folder, const Hash *hash, size_t size, CacheKind *kind);

// Opens the partial file for writing. If another client is writing it, `file` stays closed, which
// is no failure.
bool cache_claim(const Path *folder, const Hash *hash, OpenFile *file, Error *error);
bool cache_write(const OpenFile *file, const uint8_t *data, size_t offset, size_t size,
                 Error *error);
// These close a claimed file. A commit renames it to the whole package, and a discard removes it.
bool cache_commit(const Path *folder, const Hash *hash, OpenFile *file, size_t size, Error *error);
void cache_discard(const Path *folder, const Hash *hash, OpenFile *file);

// Does one step of removing a file, since freeing a large one at once takes many milliseconds.
// Returns true once the file is removed, or if it stays because it is being written.
bool cache_remove_some(const Path *folder, const Hash *hash, CacheKind kind);
