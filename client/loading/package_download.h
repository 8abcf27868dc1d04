// One package being loaded. What the cache has of it is read, and the rest is fetched.
// Hashing and saving follow along in short steps, so that nothing large is left for the end.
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
    bool unwritable; // The cache has refused a write, and gets no more.
    Error write_error;
} PackageContext;

typedef struct {
    Package *package;
    PackageState state;
    Bytes bytes;
    Hasher hasher;
    OpenFile file;
    CacheKind found_kind; // Of the file that the cache had at the start.
    bool saving;
    // Each counts from the start of the package.
    size_t cached_size, hashed_size, saved_size;
    size_t fetched_size; // From the server, in any order.
    Fetch *fetch;        // NULL while the cache supplies it.
    int64_t began_us;
} PackageDownload;

PackageDownload *package_download_create(Package *package, size_t size, bool saving,
                                         const PackageContext *context, int64_t now_us);
void package_download_destroy(
    PackageDownload *item); // What it has saved stays, for the next attempt.

bool package_download_take(PackageDownload *item, const Message *message,
                           int64_t arrived_us); // As fetch_take().
bool package_download_step(PackageDownload *item,
                           PackageContext *context); // False if there is nothing to do for now.
