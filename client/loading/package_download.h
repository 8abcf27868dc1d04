// The download of one package. Whatever the cache has is read, and the rest is fetched. Hashing and
// saving run in short steps as data arrives, so that no long step is left for the end.
#pragma once

#include "client/loading/package_cache.h"
#include "protocol/bulk.h"

typedef enum {
    PACKAGE_READING,
    PACKAGE_FETCHING,
    PACKAGE_DONE,      // The package has its bytes, verified.
    PACKAGE_NOT_FOUND, // The server no longer has it.
    PACKAGE_CORRUPT,   // The server's bytes are not those that it announced.
} PackageState;

// What all the packages of one download share.
typedef struct {
    const Path *cache_folder; // NULL for none.
    Session *session;
    Flow *flow;
    bool unwritable; // A write to the cache has failed, so no more are tried.
    Error write_error;
} PackageContext;

typedef struct {
    Package *package;
    PackageState state;
    Bytes bytes;
    Hasher hasher;
    OpenFile file;
    CacheKind found_kind; // The kind of file that the cache had at the start.
    bool saving;
    // How many of the package's first bytes were read from the cache, hashed and saved.
    size_t cached_size, hashed_size, saved_size;
    size_t fetched_size; // How many bytes have come from the server, in any order.
    Fetch *fetch;        // NULL while the package is read from the cache.
    int64_t began_us;
} PackageDownload;

PackageDownload *package_download_create(Package *package, size_t size, bool saving,
                                         const PackageContext *context, int64_t now_us);
void package_download_destroy(PackageDownload *item); // The saved part stays on disk.

// Returns whether the message brought anything new for this package.
bool package_download_take(PackageDownload *item, const Message *message, int64_t arrived_us);
// Does one short piece of work. False if there is nothing to do for now.
bool package_download_step(PackageDownload *item, PackageContext *context);
