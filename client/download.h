// The packages that a server's Use messages name, each from the cache or else from the server.
#pragma once

#include "protocol/bulk.h"
#include "shared/base/files.h"
#include "shared/base/log.h"

typedef struct {
    PackageSet packages;
    uint32_t *sizes; // As announced.
    bool *named;
    uint64_t total_size;
    uint16_t next; // All before it are here.
    Fetch *fetch;
    int64_t fetch_began_us;
} Download;

Download download_create(uint16_t package_count);
void download_destroy(Download *download);

bool download_take_use(Download *download, const Use *use, Error *error);
uint16_t download_first_unnamed(const Download *download); // The count, once all are named.
static inline bool download_done(const Download *download) {
    return download->next == download->packages.count;
}

typedef struct {
    Channel *channel;
    const Path *cache_folder;
    const Log *log;
    int64_t rtt_us, now_us;
} DownloadPass;

bool download_tick(Download *download, const DownloadPass *pass, Error *error);
