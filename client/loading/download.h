// Gets the packages that a server's Use messages name, from the cache or else from the server.
#pragma once

#include "protocol/bulk.h"
#include "shared/log/log.h"
#include "shared/system/files.h"

typedef struct DownloadWork DownloadWork;

typedef struct {
    PackageSet packages;
    uint32_t *sizes; // Each package's size, as its Use gave it.
    bool *named;
    uint64_t total_size;
    DownloadWork *work; // Created by the first download_tick().
} Download;

Download download_create(uint16_t package_count);
void download_destroy(Download *download);

bool download_take_use(Download *download, const Use *use, Error *error);
// The index of the first package whose Use has not come, or the count if all have.
uint16_t download_first_unnamed(const Download *download);

// Says whether the message was a Chunk or a NotFound that brought the download anything new.
bool download_take(Download *download, const Message *message, int64_t arrived_us);

typedef struct {
    Session *session;
    const Path *cache_folder;
    const Log *log;
    int64_t rtt_us, now_us;
    Clock *clock;
    int64_t until_us; // Reading, hashing and writing stop for this pass at about this time.
    bool playing;     // The player is in a game, so the download leaves bandwidth for it.
    int32_t cache_mb; // The setting client.cache_mb.
} DownloadPass;

typedef enum {
    DOWNLOAD_RUNNING,
    DOWNLOAD_DONE,      // `packages` is whole and verified.
    DOWNLOAD_NOT_FOUND, // The server has moved on to another map.
    DOWNLOAD_FAILED,
} DownloadState;

// Call it on every pass, once all packages are named.
DownloadState download_tick(Download *download, const DownloadPass *pass, Error *error);

typedef struct {
    bool fetching; // Whether data is coming from the server.
    float share;   // From 0 to 1.
    char text[96]; // Such as "1.2 of 4.0 MB, 3.1 MB/s, 1 s left".
} DownloadProgress;

DownloadProgress download_progress(const Download *download);
