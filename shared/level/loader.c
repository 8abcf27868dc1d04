// Each package in turn is hashed, and only then read.
#include "shared/level/loader.h"

#include "shared/level/blocks.h"
#include "shared/level/level_format.h"

enum { HASHED_SIZE_PER_SLICE = 256 << 10 };

// How far one package has come.
typedef struct {
    Hasher hasher;
    size_t hashed_size;
    bool verified;
    size_t level_offset;
    LevelCursor level_cursor;
    TextureCursor texture_cursor;
} Progress;

struct LevelLoader {
    PackageSet packages;
    Level *level;
    uint16_t done_count;
    Progress progress;
};

LevelLoader *level_loader_create(PackageSet *packages) {
    LevelLoader *loader = NEW(LevelLoader, 1);
    loader->packages = *packages;
    *packages = (PackageSet){0};
    return loader;
}

void level_loader_destroy(LevelLoader *loader) {
    if (!loader) return;
    package_set_free(&loader->packages);
    level_destroy(loader->level);
    memory_free(loader);
}

static bool hash_slice(Progress *progress, const Package *package, Error *error) {
    if (progress->hashed_size == 0) progress->hasher = hasher_begin();
    const size_t size = MIN(package->bytes.size - progress->hashed_size, HASHED_SIZE_PER_SLICE);
    hasher_add(&progress->hasher, package->bytes.data + progress->hashed_size, size);
    progress->hashed_size += size;
    if (progress->hashed_size < package->bytes.size) return true;
    const Hash hash = hasher_result(&progress->hasher);
    progress->verified = hash_equal(&hash, &package->hash);
    return progress->verified || FAIL(error, "it does not match its hash");
}

static bool check_level_end(const LevelLoader *loader, const Package *package, Error *error) {
    if (loader->progress.level_offset != package->bytes.size)
        return FAIL(error, "it goes on after the level's end");
    const int needed_count = 1 + loader->level->art.texture_count;
    return loader->packages.count == needed_count ||
           FAIL(error, "the map needs %d packages, and has %d", needed_count,
                loader->packages.count);
}

static LoadState level_slice(LevelLoader *loader, const Package *package, Error *error) {
    Progress *progress = &loader->progress;
    Bytes block;
    if (!block_read(package->bytes, &progress->level_offset, &block, error)) return LOAD_FAILED;
    Wire wire = wire_reader(block.data, block.size);
    const LoadState state = level_wire_block(&wire, loader->level, &progress->level_cursor, error);
    bytes_free(&block);
    loader->level->hash = package->hash;
    return state != LOAD_DONE || check_level_end(loader, package, error) ? state : LOAD_FAILED;
}

static LoadState texture_slice(LevelLoader *loader, Package *package, Error *error) {
    Texture *texture = &loader->level->art.textures[loader->done_count - 1];
    if (!hash_equal(&package->hash, &texture->hash)) {
        error_format(error, "the level names another");
        return LOAD_FAILED;
    }
    if (!texture->package.data) {
        texture->package = package->bytes;
        package->bytes = (Bytes){0};
    }
    return texture_load_step(texture, &loader->progress.texture_cursor, error);
}

static LoadState package_slice(LevelLoader *loader, Package *package, Error *error) {
    if (!loader->progress.verified)
        return hash_slice(&loader->progress, package, error) ? LOAD_RUNNING : LOAD_FAILED;
    return loader->done_count == 0 ? level_slice(loader, package, error)
                                   : texture_slice(loader, package, error);
}

LoadState level_loader_step(LevelLoader *loader, Level **level, Error *error) {
    *level = NULL;
    if (!loader->level) {
        if (!package_set_within_limits(&loader->packages, error)) return LOAD_FAILED;
        loader->level = NEW(Level, 1);
    }
    Package *package = &loader->packages.items[loader->done_count];
    const LoadState state = package_slice(loader, package, error);
    if (state == LOAD_FAILED)
        error_format(error, "bad package '%s': %s", package->name, error->text);
    if (state != LOAD_DONE) return state;

    loader->progress = (Progress){0};
    if (++loader->done_count < loader->packages.count) return LOAD_RUNNING;
    *level = loader->level;
    loader->level = NULL;
    return LOAD_DONE;
}
