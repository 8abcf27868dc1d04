#include "client/download.h"

#include <jansson.h>
#include <string.h>

#include "client/package_cache.h"

Download download_create(uint16_t package_count) {
    return (Download){.packages = {package_count, NEW(Package, package_count)},
                      .sizes = NEW(uint32_t, package_count),
                      .named = NEW(bool, package_count)};
}

void download_destroy(Download *download) {
    fetch_destroy(download->fetch);
    package_set_free(&download->packages);
    memory_free(download->sizes);
    memory_free(download->named);
    *download = (Download){0};
}

bool download_take_use(Download *download, const Use *use, Error *error) {
    Package *package = &download->packages.items[use->index];
    package->hash = use->hash;
    memcpy(package->name, use->name, sizeof package->name);
    download->sizes[use->index] = use->size;
    download->named[use->index] = true;
    download->total_size += use->size;
    return download->total_size <= PACKAGE_SET_SIZE_MAX ||
           FAIL(error, "its map is over the limit of %d MiB", PACKAGE_SET_SIZE_MAX >> 20);
}

uint16_t download_first_unnamed(const Download *download) {
    uint16_t index = 0;
    while (index < download->packages.count && download->named[index])
        index++;
    return index;
}

static bool finish_fetch(Download *download, const DownloadPass *pass, Error *error) {
    Package *package = &download->packages.items[download->next];
    package->bytes = fetch_release(download->fetch);
    fetch_destroy(download->fetch);
    download->fetch = NULL;
    if (!package_is_intact(package))
        return FAIL(error, "its package '%s' does not match its hash", package->name);

    log_event(pass->log, "download", "{sssIsf}", "package", package->name, "bytes",
              (json_int_t)package->bytes.size, "seconds",
              seconds_from_us(pass->now_us - download->fetch_began_us));
    Error unsaved;
    if (!package_cache_write(pass->cache_folder, package, &unsaved))
        log_warning(pass->log, "The download cache is not writable: %s", unsaved.text);
    download->next++;
    return true;
}

bool download_take(Download *download, const Message *message, int64_t arrived_us) {
    return download->fetch && fetch_take(download->fetch, message, arrived_us);
}

DownloadState download_tick(Download *download, const DownloadPass *pass, Error *error) {
    const FetchState state = download->fetch ? fetch_state(download->fetch) : FETCH_RUNNING;
    if (state == FETCH_GONE) return DOWNLOAD_GONE;
    if (state == FETCH_DONE && !finish_fetch(download, pass, error)) return DOWNLOAD_FAILED;
    while (!download->fetch) {
        if (download->next == download->packages.count) return DOWNLOAD_DONE;
        Package *package = &download->packages.items[download->next];
        if (package_cache_read(pass->cache_folder, package)) {
            download->next++;
            continue;
        }
        const BulkObject object = {.kind = BULK_PACKAGE, .package = package->hash};
        download->fetch = fetch_create(pass->channel, &object, download->sizes[download->next],
                                       pass->rtt_us, pass->now_us);
        download->fetch_began_us = pass->now_us;
    }
    fetch_ask(download->fetch, pass->channel, pass->now_us);
    return DOWNLOAD_RUNNING;
}

DownloadProgress download_progress(const Download *download) {
    DownloadProgress progress = {download->fetch != NULL, 0, ""};
    if (!progress.fetching) return progress;
    progress.share = (float)download->next / (float)download->packages.count;
    snprintf(progress.text, sizeof progress.text, "package %d of %u", download->next + 1,
             download->packages.count);
    return progress;
}
