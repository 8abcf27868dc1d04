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

bool level_check_tether_end(const Level *level, uint8_t index, Error *error) {
    const TetherEnd *end = &level->tether_ends[index];
    if (end->x_cell >= level->width_cells || end->y_cell >= level->height_cells)
        return FAIL(error, "an end of a tether is off the map");
    if (!tether_end_is_ball(end)) return true;
    if (level_solid(level, end->x_cell, end->y_cell)) return FAIL(error, "a ball is in a wall");
    if (end->holder >= level->tether_end_count) return FAIL(error, "a ball is chained to nothing");
    const TetherEnd *holder = &level->tether_ends[end->holder];
    const int32_t across = end->x_cell - holder->x_cell, down = end->y_cell - holder->y_cell;
    const int32_t square = across * across + down * down;
    return (square > 0 && square <= TETHER_LENGTH_MAX_CELLS * TETHER_LENGTH_MAX_CELLS) ||
           FAIL(error, "a ball must be from 1 to %d cells from what holds it",
                TETHER_LENGTH_MAX_CELLS);
}

static bool areas_overlap(Area a, Area b) {
    return a.x_cell < b.x_cell + b.width_cells && b.x_cell < a.x_cell + a.width_cells &&
           a.y_cell < b.y_cell + b.height_cells && b.y_cell < a.y_cell + a.height_cells;
}

// What in the area must never be in a wall, or NULL.
static const char *occupant_of(const Level *level, Area area) {
    for (uint16_t i = 0; i < level->marker_count; i++)
        if (area_holds(area, level->markers[i].x_cell, level->markers[i].y_cell))
            return "a spawn, nest or pickup";
    for (uint8_t i = 0; i < level->portal_count; i++)
        if (area_holds(area, level->portals[i].x_cell, level->portals[i].y_cell)) return "a portal";
    for (uint8_t i = 0; i < level->tether_end_count; i++) {
        const TetherEnd *end = &level->tether_ends[i];
        if (tether_end_is_ball(end) && area_holds(area, end->x_cell, end->y_cell)) return "a ball";
    }
    return NULL;
}

bool level_check_door(const Level *level, uint8_t index, Error *error) {
    const Door *door = &level->doors[index];
    if (MAX(door->area.width_cells, door->area.height_cells) > DOOR_SIDE_MAX_CELLS)
        return FAIL(error, "the door '%s' is over %d cells long", door->tag.name,
                    DOOR_SIDE_MAX_CELLS);
    for (const Door *other = level->doors; other < door; other++)
        if (areas_overlap(door->area, other->area))
            return FAIL(error, "the door '%s' overlaps the door '%s'", door->tag.name,
                        other->tag.name);
    const char *occupant = occupant_of(level, door->area);
    return !occupant || FAIL(error, "the door '%s' covers %s", door->tag.name, occupant);
}

void level_destroy(Level *level) {
    if (!level) return;
    art_free(&level->art);
    memory_free(level->markers);
    memory_free(level->portals);
    memory_free(level->tether_ends);
    memory_free(level->doors);
    memory_free(level->triggers);
    memory_free(level->solid);
    memory_free(level);
}
