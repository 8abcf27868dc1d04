// Each package in turn is hashed, and only then read.
#include "shared/level/loader.h"

#include <stdio.h>

#include "shared/level/blocks.h"
#include "shared/level/level_format.h"

enum { HASHED_SIZE_PER_SLICE = 256 << 10 };

// The loading progress of one package.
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

Level *level_load(const PackageSet *packages, Error *error) {
    if (!package_set_within_limits(packages, error)) return NULL;
    PackageSet copy = package_set_copy(packages);
    LevelLoader *loader = level_loader_create(&copy);
    Level *level = NULL;
    while (level_loader_step(loader, &level, error) == LOAD_RUNNING)
        continue;
    level_loader_destroy(loader);
    return level;
}

static bool write_blocks(Level *level, Bytes *package, Error *error) {
    BlockWriter writer =
        block_writer(level_cell_count(level) + sizeof(uint32_t) * level->art.square_count);
    Bytes buffer = bytes_alloc(BLOCK_SIZE_MAX);
    LevelCursor cursor = {0};
    LoadState state = LOAD_RUNNING;
    while (state == LOAD_RUNNING) {
        Wire wire = wire_writer(buffer.data, buffer.size);
        state = level_wire_block(&wire, level, &cursor, error);
        block_write(&writer, buffer.data, wire_size(&wire));
    }
    bytes_free(&buffer);
    *package = block_writer_finish(&writer);
    if (state == LOAD_FAILED) bytes_free(package);
    return state == LOAD_DONE;
}

bool level_pack(Level *level, PackageSet *packages, Error *error) {
    *packages = (PackageSet){0};
    Bytes bytes;
    if (!write_blocks(level, &bytes, error)) return false;
    const uint16_t count = (uint16_t)(1 + level->art.texture_count);
    *packages = (PackageSet){count, NEW(Package, count)};
    packages->items[0] = package_make(level->name, bytes);
    level->hash = packages->items[0].hash;
    for (uint16_t i = 1; i < count; i++) {
        const Texture *texture = &level->art.textures[i - 1];
        Package *package = &packages->items[i];
        snprintf(package->name, sizeof package->name, "texture %d", i);
        package->hash = texture->hash;
        package->bytes = bytes_copy(texture->package.data, texture->package.size);
    }
    if (package_set_within_limits(packages, error)) return true;
    package_set_free(packages);
    return false;
}
