#include "client/loading/download.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "client/loading/cache_trim.h"
#include "client/loading/package_download.h"

enum { PACKAGES_AT_ONCE_MAX = 256 }; // Under way at once, so that small packages share round trips.
enum { MEGABYTE = 1000000 };
#define RATE_INTERVAL_US (250 * MILLISECOND_US)

// A smoothed download speed, for the progress display.
typedef struct {
    int64_t since_us;
    uint64_t size;
    double bytes_per_s;
} RateMeter;

struct DownloadWork {
    PackageContext context;
    PackageDownload *active[PACKAGES_AT_ONCE_MAX]; // Oldest first.
    uint16_t active_count;
    uint16_t begun_count; // Packages from this index on have not been started.
    uint16_t saved_count; // Packages from this index on do not fit in the cache.
    CacheTrim *trim;
    uint64_t done_size;
    bool fetching, warned;
    RateMeter rate;
};

Download download_create(uint16_t package_count) {
    return (Download){.packages = {package_count, NEW(Package, package_count)},
                      .sizes = NEW(uint32_t, package_count),
                      .named = NEW(bool, package_count)};
}

static void destroy_work(DownloadWork *work) {
    if (!work) return;
    for (uint16_t i = 0; i < work->active_count; i++)
        package_download_destroy(work->active[i]);
    cache_trim_destroy(work->trim);
    flow_destroy(work->context.flow);
    memory_free(work);
}

void download_destroy(Download *download) {
    destroy_work(download->work);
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
    if (use->size > PACKAGE_SIZE_MAX)
        return FAIL(error, "its package '%s' is over the limit of %d MiB", package->name,
                    PACKAGE_SIZE_MAX >> 20);
    return download->total_size <= PACKAGE_SET_SIZE_MAX ||
           FAIL(error, "its map is over the limit of %d MiB", PACKAGE_SET_SIZE_MAX >> 20);
}

uint16_t download_first_unnamed(const Download *download) {
    uint16_t index = 0;
    while (index < download->packages.count && download->named[index])
        index++;
    return index;
}

bool download_take(Download *download, const Message *message, int64_t arrived_us) {
    DownloadWork *work = download->work;
    for (uint16_t i = 0; work && i < work->active_count; i++) {
        PackageDownload *item = work->active[i];
        const size_t size_before = item->fetched_size;
        if (!package_download_take(item, message, arrived_us)) continue;
        work->rate.size += item->fetched_size - size_before;
        return true;
    }
    return false;
}

static FlowManner flow_manner(const DownloadPass *pass) {
    return pass->playing ? FLOW_GENTLE : FLOW_EAGER;
}

// Plans to cache as much of this map as fits, and to evict other maps' files for it.
static void plan_cache(Download *download, const DownloadPass *pass) {
    DownloadWork *work = download->work;
    uint64_t room_size = pass->cache_mb > 0 ? (uint64_t)pass->cache_mb * MEGABYTE : UINT64_MAX;
    while (work->saved_count < download->packages.count &&
           cache_footprint(download->sizes[work->saved_count]) <= room_size)
        room_size -= cache_footprint(download->sizes[work->saved_count++]);
    const PackageSet saved = {work->saved_count, download->packages.items};
    work->trim = cache_trim_create(pass->cache_folder, saved, room_size);
}

static void begin_pass(Download *download, const DownloadPass *pass) {
    const bool cached = pass->cache_folder->text[0] != '\0';
    if (!download->work) {
        download->work = NEW(DownloadWork, 1);
        download->work->context.flow =
            flow_create(flow_manner(pass), pass->rtt_us, pass->session, pass->now_us);
        if (cached) plan_cache(download, pass);
    }
    PackageContext *context = &download->work->context;
    context->cache_folder = cached ? pass->cache_folder : NULL;
    context->session = pass->session;
}

static void retire_package(DownloadWork *work, uint16_t index, const DownloadPass *pass) {
    PackageDownload *item = work->active[index];
    const Package *package = item->package;
    if (item->fetch)
        log_event(pass->log, "download", "{sssIsf}", "package", package->name, "bytes",
                  (json_int_t)package->bytes.size, "seconds",
                  seconds_from_us(pass->now_us - item->began_us));
    work->done_size += package->bytes.size;
    package_download_destroy(item);
    work->active_count--;
    for (uint16_t i = index; i < work->active_count; i++)
        work->active[i] = work->active[i + 1];
}

// Does one short piece of hashing or disk work, the most urgent first. False if there is none.
static bool step(Download *download, const DownloadPass *pass) {
    DownloadWork *work = download->work;
    for (uint16_t i = 0; i < work->active_count; i++) {
        if (!package_download_step(work->active[i], &work->context)) continue;
        if (work->active[i]->state == PACKAGE_DONE) retire_package(work, i, pass);
        return true;
    }
    if (work->begun_count < download->packages.count && work->active_count < PACKAGES_AT_ONCE_MAX) {
        const uint16_t index = work->begun_count++;
        work->active[work->active_count++] =
            package_download_create(&download->packages.items[index], download->sizes[index],
                                    index < work->saved_count, &work->context, pass->now_us);
        return true;
    }
    if (!work->trim) return false;
    if (cache_trim_step(work->trim)) return true;
    cache_trim_destroy(work->trim);
    work->trim = NULL;
    return false;
}

static void measure_rate(RateMeter *rate, int64_t now_us) {
    if (now_us - rate->since_us < RATE_INTERVAL_US) return;
    const double bytes_per_s = (double)rate->size / seconds_from_us(now_us - rate->since_us);
    const double weight = rate->bytes_per_s > 0 ? 0.3 : 1;
    *rate = (RateMeter){now_us, 0, rate->bytes_per_s + (bytes_per_s - rate->bytes_per_s) * weight};
}

static DownloadState ask(DownloadWork *work, const DownloadPass *pass, Error *error) {
    if (!work->fetching) work->rate.since_us = pass->now_us;
    measure_rate(&work->rate, pass->now_us);
    work->fetching = false;
    flow_begin_pass(work->context.flow, flow_manner(pass), pass->now_us);
    for (uint16_t i = 0; i < work->active_count; i++) {
        const PackageDownload *item = work->active[i];
        if (item->state == PACKAGE_NOT_FOUND) return DOWNLOAD_NOT_FOUND;
        if (item->state == PACKAGE_CORRUPT) {
            error_format(error, "its package '%s' does not match its hash and size",
                         item->package->name);
            return DOWNLOAD_FAILED;
        }
        if (!item->fetch) continue;
        work->fetching = true;
        fetch_ask(item->fetch, pass->session, pass->now_us);
    }
    return DOWNLOAD_RUNNING;
}

DownloadState download_tick(Download *download, const DownloadPass *pass, Error *error) {
    begin_pass(download, pass);
    DownloadWork *work = download->work;
    while (step(download, pass) && clock_now_us(pass->clock) < pass->until_us)
        continue;
    if (work->context.unwritable && !work->warned)
        log_warning(pass->log,
                    "The download cache %s is not writable (%s), so this map will not be kept.",
                    pass->cache_folder->text, work->context.write_error.text);
    work->warned = work->context.unwritable;

    if (work->active_count > 0 || work->begun_count < download->packages.count || work->trim)
        return ask(work, pass, error);
    work->fetching = false;
    return DOWNLOAD_DONE;
}

static void describe_progress(DownloadProgress *progress, double held_size, double total_size,
                              double bytes_per_s) {
    char *text = progress->text;
    const size_t length = (size_t)snprintf(text, sizeof progress->text, "%.1f of %.1f MB",
                                           held_size / MEGABYTE, total_size / MEGABYTE);
    if (bytes_per_s < 1000) return; // Not measured yet, or stalled.
    const double left_s = ceil((total_size - held_size) / bytes_per_s);
    const bool fast = bytes_per_s >= MEGABYTE, soon = left_s < 120;
    snprintf(text + length, sizeof progress->text - length, ", %.*f %s/s, %.0f %s left", fast,
             bytes_per_s / (fast ? MEGABYTE : 1000), fast ? "MB" : "kB",
             soon ? left_s : left_s / 60, soon ? "s" : "min");
}

DownloadProgress download_progress(const Download *download) {
    const DownloadWork *work = download->work;
    if (!work) return (DownloadProgress){0};
    uint64_t held_size = work->done_size;
    for (uint16_t i = 0; i < work->active_count; i++)
        held_size += work->active[i]->cached_size + work->active[i]->fetched_size;
    DownloadProgress progress = {.fetching = work->fetching,
                                 .share = (float)held_size / (float)MAX(download->total_size, 1)};
    describe_progress(&progress, (double)held_size, (double)download->total_size,
                      work->rate.bytes_per_s);
    return progress;
}
