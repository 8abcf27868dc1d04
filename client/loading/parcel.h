// A parcel is one package being loaded. What the cache has of it is read, and the rest is fetched.
// Hashing and saving follow along in short steps, so that nothing large is left for the end.
#pragma once

#include "client/loading/package_cache.h"
#include "protocol/bulk.h"

typedef enum {
    PARCEL_READING,
    PARCEL_FETCHING,
    PARCEL_DONE,    // The package has its bytes, verified.
    PARCEL_GONE,    // The server no longer has it.
    PARCEL_CORRUPT, // The server's bytes are not those that it announced.
} ParcelState;

// What the parcels of one download share.
typedef struct {
    const Path *cache_folder; // NULL for none.
    Channel *channel;
    Flow *flow;
    bool unwritable; // The cache has refused a write, and gets no more.
    Error write_error;
} ParcelContext;

typedef struct {
    Package *package;
    ParcelState state;
    Bytes bytes;
    Hasher hasher;
    CacheFile file;
    bool saving;
    // Each counts from the start of the package.
    size_t cached_size, hashed_size, saved_size;
    size_t fetched_size; // From the server, in any order.
    Fetch *fetch;        // NULL while the cache supplies it.
    int64_t began_us;
} Parcel;

Parcel *parcel_create(Package *package, size_t size, bool saving, const ParcelContext *context,
                      int64_t now_us);
void parcel_destroy(Parcel *parcel); // What it has saved stays, for the next attempt.

bool parcel_take(Parcel *parcel, const Message *message, int64_t arrived_us); // As fetch_take().
bool parcel_step(Parcel *parcel,
                 ParcelContext *context); // False if there is nothing to do for now.
