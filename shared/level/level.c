#include "shared/level/level.h"

#include <stdio.h>

#include "shared/level/blocks.h"
#include "shared/level/level_format.h"
#include "shared/level/loader.h"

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

void level_destroy(Level *level) {
    if (!level) return;
    art_free(&level->art);
    memory_free(level->objects);
    memory_free(level->portals);
    memory_free(level->solid);
    memory_free(level);
}
