#include "client/loading/package_download.h"

enum {
    STEP_SIZE = 128 << 10, // A few tenths of a millisecond.
    SAVE_MIN_SIZE = 32 << 10,
};

PackageDownload *package_download_create(Package *package, size_t size, bool saving,
                                         const PackageContext *context, int64_t now_us) {
    PackageDownload *item = NEW(PackageDownload, 1);
    *item = (PackageDownload){.package = package,
                              .bytes = bytes_reserve(size),
                              .hasher = hasher_begin(),
                              .saving = saving && context->cache_folder,
                              .began_us = now_us};
    if (context->cache_folder)
        item->file = cache_open(context->cache_folder, &package->hash, size, &item->found_kind);
    return item;
}

void package_download_destroy(PackageDownload *item) {
    fetch_destroy(item->fetch);
    open_file_close(&item->file);
    bytes_free(&item->bytes);
    memory_free(item);
}

bool package_download_take(PackageDownload *item, const Message *message, int64_t arrived_us) {
    if (!item->fetch || !fetch_take(item->fetch, message, arrived_us)) return false;
    if (fetch_state(item->fetch) == FETCH_NOT_FOUND)
        item->state = message->kind == MESSAGE_NOT_FOUND ? PACKAGE_NOT_FOUND : PACKAGE_CORRUPT;
    else
        item->fetched_size += part_size(message->chunk.object_size, message->chunk.index);
    return true;
}

static void hash_more(PackageDownload *item, size_t size) {
    hasher_add(&item->hasher, item->bytes.data + item->hashed_size, size);
    item->hashed_size += size;
}

static bool is_intact(const PackageDownload *item) {
    const Hash hash = hasher_result(&item->hasher);
    return hash_equal(&hash, &item->package->hash);
}

static void deliver(PackageDownload *item) {
    item->package->bytes = item->bytes;
    item->bytes = (Bytes){0};
    item->state = PACKAGE_DONE;
}

static void begin_fetch(PackageDownload *item, const PackageContext *context) {
    const BulkObject object = {.kind = BULK_PACKAGE, .package = item->package->hash};
    item->fetch =
        fetch_create_into(context->session, &object, context->flow, item->bytes, item->cached_size);
    item->state = PACKAGE_FETCHING;
}

// Starts again from the first byte, because the cached data was missing or damaged.
static void fetch_from_scratch(PackageDownload *item, const PackageContext *context) {
    fetch_destroy(item->fetch);
    item->hasher = hasher_begin();
    item->cached_size = item->hashed_size = item->saved_size = item->fetched_size = 0;
    begin_fetch(item, context);
}

// Only whole chunks of a partial file are used, and never the package's last chunk. A resumed
// package thus always ends with a fetch, and is committed like any other.
static size_t readable_size(const PackageDownload *item) {
    const OpenFile *file = &item->file;
    if (item->found_kind == CACHE_WHOLE) return file->size;
    return MIN(file->size / PART_SIZE, part_count(item->bytes.size) - 1) * PART_SIZE;
}

static void read_some(PackageDownload *item, const PackageContext *context) {
    const size_t size = MIN(readable_size(item) - item->cached_size, STEP_SIZE);
    if (size > 0 && open_file_read(&item->file, item->bytes.data, item->cached_size, size)) {
        item->cached_size += size;
        hash_more(item, size);
        return;
    }
    const bool resumable = size == 0 && item->file.open && item->found_kind == CACHE_PARTIAL;
    open_file_close(&item->file);
    if (resumable)
        begin_fetch(item, context);
    else if (item->cached_size == item->bytes.size && is_intact(item))
        deliver(item);
    else
        fetch_from_scratch(item, context);
}

// After a failed write, the download continues in memory only.
static void stop_saving(PackageDownload *item, PackageContext *context) {
    cache_discard(context->cache_folder, &item->package->hash, &item->file);
    item->saving = false;
    context->unwritable = true;
}

static void claim_file(PackageDownload *item, PackageContext *context) {
    if (context->unwritable || !cache_claim(context->cache_folder, &item->package->hash,
                                            &item->file, &context->write_error))
        stop_saving(item, context);
    item->saving = item->file.open;
    item->saved_size = MIN(item->cached_size, item->file.size);
}

static void save_some(PackageDownload *item, PackageContext *context) {
    const size_t size = MIN(item->hashed_size - item->saved_size, STEP_SIZE);
    if (!item->file.open)
        claim_file(item, context);
    else if (cache_write(&item->file, item->bytes.data, item->saved_size, size,
                         &context->write_error))
        item->saved_size += size;
    else
        stop_saving(item, context);
}

static void commit(PackageDownload *item, PackageContext *context) {
    const Hash *hash = &item->package->hash;
    // Renaming over a damaged copy would free all of it in one step.
    if (!cache_remove_some(context->cache_folder, hash, CACHE_WHOLE)) return;
    if (!cache_commit(context->cache_folder, hash, &item->file, item->bytes.size,
                      &context->write_error))
        context->unwritable = true;
}

static void finish(PackageDownload *item, PackageContext *context) {
    if (is_intact(item)) {
        if (item->file.open) commit(item, context);
        if (!item->file.open) deliver(item);
    } else if (item->cached_size > 0) {
        fetch_from_scratch(item, context);
    } else {
        cache_discard(context->cache_folder, &item->package->hash, &item->file);
        item->state = PACKAGE_CORRUPT;
    }
}

static bool follow_fetch(PackageDownload *item, PackageContext *context) {
    const size_t unhashed_size = fetch_unbroken_size(item->fetch) - item->hashed_size;
    const size_t unsaved_size = item->saving ? item->hashed_size - item->saved_size : 0;
    const bool whole = fetch_state(item->fetch) == FETCH_DONE && unhashed_size == 0;
    if (unsaved_size >= (whole ? 1 : SAVE_MIN_SIZE))
        save_some(item, context);
    else if (unhashed_size > 0)
        hash_more(item, MIN(unhashed_size, STEP_SIZE));
    else if (whole)
        finish(item, context);
    else
        return false;
    return true;
}

bool package_download_step(PackageDownload *item, PackageContext *context) {
    if (item->state != PACKAGE_READING)
        return item->state == PACKAGE_FETCHING && follow_fetch(item, context);
    read_some(item, context);
    return true;
}
