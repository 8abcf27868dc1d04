#include "client/loading/parcel.h"

enum {
    STEP_SIZE = 128 << 10, // A few tenths of a millisecond.
    SAVE_MIN_SIZE = 32 << 10,
};

Parcel *parcel_create(Package *package, size_t size, bool saving, const ParcelContext *context,
                      int64_t now_us) {
    Parcel *parcel = NEW(Parcel, 1);
    *parcel = (Parcel){.package = package,
                       .bytes = bytes_reserve(size),
                       .hasher = hasher_begin(),
                       .saving = saving && context->cache_folder,
                       .began_us = now_us};
    if (context->cache_folder)
        parcel->file = cache_open(context->cache_folder, &package->hash, size);
    return parcel;
}

void parcel_destroy(Parcel *parcel) {
    fetch_destroy(parcel->fetch);
    cache_close(&parcel->file);
    bytes_free(&parcel->bytes);
    memory_free(parcel);
}

bool parcel_take(Parcel *parcel, const Message *message, int64_t arrived_us) {
    if (!parcel->fetch || !fetch_take(parcel->fetch, message, arrived_us)) return false;
    if (fetch_state(parcel->fetch) == FETCH_GONE)
        parcel->state = message->kind == MESSAGE_GONE ? PARCEL_GONE : PARCEL_CORRUPT;
    else
        parcel->fetched_size += part_size(message->chunk.object_size, message->chunk.index);
    return true;
}

static void hash_more(Parcel *parcel, size_t size) {
    hasher_add(&parcel->hasher, parcel->bytes.data + parcel->hashed_size, size);
    parcel->hashed_size += size;
}

static bool is_intact(const Parcel *parcel) {
    const Hash hash = hasher_result(&parcel->hasher);
    return hash_equal(&hash, &parcel->package->hash);
}

static void deliver(Parcel *parcel) {
    parcel->package->bytes = parcel->bytes;
    parcel->bytes = (Bytes){0};
    parcel->state = PARCEL_DONE;
}

static void begin_fetch(Parcel *parcel, const ParcelContext *context) {
    const BulkObject object = {.kind = BULK_PACKAGE, .package = parcel->package->hash};
    parcel->fetch = fetch_create_into(context->channel, &object, context->flow, parcel->bytes,
                                      parcel->cached_size);
    parcel->state = PARCEL_FETCHING;
}

// What the cache gave was damaged. The fresh copy will replace it.
static void fetch_from_scratch(Parcel *parcel, const ParcelContext *context) {
    fetch_destroy(parcel->fetch);
    parcel->hasher = hasher_begin();
    parcel->cached_size = parcel->hashed_size = parcel->saved_size = parcel->fetched_size = 0;
    begin_fetch(parcel, context);
}

// Of a partial file, whole chunks count, and never the last: each package ends with a fetch that
// finds the server's copy, and then goes into the cache the usual way.
static size_t readable_size(const Parcel *parcel) {
    const CacheFile *file = &parcel->file;
    if (file->kind == CACHE_WHOLE) return file->size;
    return MIN(file->size / PART_SIZE, part_count(parcel->bytes.size) - 1) * PART_SIZE;
}

static void read_some(Parcel *parcel, const ParcelContext *context) {
    const size_t size = MIN(readable_size(parcel) - parcel->cached_size, STEP_SIZE);
    if (size > 0 && cache_read(&parcel->file, parcel->bytes.data, parcel->cached_size, size)) {
        parcel->cached_size += size;
        hash_more(parcel, size);
        return;
    }
    const bool resumable = size == 0 && parcel->file.kind == CACHE_PARTIAL;
    cache_close(&parcel->file);
    if (resumable)
        begin_fetch(parcel, context);
    else if (parcel->cached_size == parcel->bytes.size && is_intact(parcel))
        deliver(parcel);
    else
        fetch_from_scratch(parcel, context);
}

// The download goes on in memory.
static void stop_saving(Parcel *parcel, ParcelContext *context) {
    cache_discard(context->cache_folder, &parcel->package->hash, &parcel->file);
    parcel->saving = false;
    context->unwritable = true;
}

static void claim_file(Parcel *parcel, ParcelContext *context) {
    if (context->unwritable || !cache_claim(context->cache_folder, &parcel->package->hash,
                                            &parcel->file, &context->write_error))
        stop_saving(parcel, context);
    parcel->saving = parcel->file.open;
    parcel->saved_size = MIN(parcel->cached_size, parcel->file.size);
}

static void save_some(Parcel *parcel, ParcelContext *context) {
    const size_t size = MIN(parcel->hashed_size - parcel->saved_size, STEP_SIZE);
    if (!parcel->file.open)
        claim_file(parcel, context);
    else if (cache_write(&parcel->file, parcel->bytes.data, parcel->saved_size, size,
                         &context->write_error))
        parcel->saved_size += size;
    else
        stop_saving(parcel, context);
}

static void commit(Parcel *parcel, ParcelContext *context) {
    const Hash *hash = &parcel->package->hash;
    // Renaming over a damaged copy would free all of it in one step.
    if (!cache_remove_some(context->cache_folder, hash, CACHE_WHOLE)) return;
    if (!cache_commit(context->cache_folder, hash, &parcel->file, parcel->bytes.size,
                      &context->write_error))
        context->unwritable = true;
}

static void finish(Parcel *parcel, ParcelContext *context) {
    if (is_intact(parcel)) {
        if (parcel->file.open) commit(parcel, context);
        if (!parcel->file.open) deliver(parcel);
    } else if (parcel->cached_size > 0) {
        fetch_from_scratch(parcel, context);
    } else {
        cache_discard(context->cache_folder, &parcel->package->hash, &parcel->file);
        parcel->state = PARCEL_CORRUPT;
    }
}

static bool follow_fetch(Parcel *parcel, ParcelContext *context) {
    const size_t unhashed_size = fetch_unbroken_size(parcel->fetch) - parcel->hashed_size;
    const size_t unsaved_size = parcel->saving ? parcel->hashed_size - parcel->saved_size : 0;
    const bool whole = fetch_state(parcel->fetch) == FETCH_DONE && unhashed_size == 0;
    if (unsaved_size >= (whole ? 1 : SAVE_MIN_SIZE))
        save_some(parcel, context);
    else if (unhashed_size > 0)
        hash_more(parcel, MIN(unhashed_size, STEP_SIZE));
    else if (whole)
        finish(parcel, context);
    else
        return false;
    return true;
}

bool parcel_step(Parcel *parcel, ParcelContext *context) {
    if (parcel->state != PARCEL_READING)
        return parcel->state == PARCEL_FETCHING && follow_fetch(parcel, context);
    read_some(parcel, context);
    return true;
}
