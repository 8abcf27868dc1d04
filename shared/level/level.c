// What makes a level whole. The simulation and the view rely on all of it without looking again.
#include "shared/level/level.h"

static bool check_walls(const Level *level, Error *error) {
    for (size_t cell = 0; cell < level_cell_count(level); cell++)
        if (level->solid[cell] > 1) return FAIL(error, "a cell is neither wall nor floor");
    return true;
}

static bool check_markers(const Level *level, Error *error) {
    bool has_spawn = false;
    uint32_t creature_count = 0;
    for (uint16_t i = 0; i < level->marker_count; i++) {
        const Marker *marker = &level->markers[i];
        if (level_solid(level, marker->x_cell, marker->y_cell))
            return FAIL(error, "the marker at cell %d, %d is in a wall", marker->x_cell,
                        marker->y_cell);
        if (marker->kind == MARKER_SPAWN) has_spawn = true;
        if (marker->kind == MARKER_NEST) creature_count += marker->count;
    }
    if (creature_count > LEVEL_CREATURES_MAX)
        return FAIL(error, "its nests hold %u creatures, and the limit is %d", creature_count,
                    LEVEL_CREATURES_MAX);
    return has_spawn || FAIL(error, "it has no spawn");
}

static bool check_portals(const Level *level, Error *error) {
    for (uint8_t i = 0; i < level->portal_count; i++)
        if (level_solid(level, level->portals[i].x_cell, level->portals[i].y_cell))
            return FAIL(error, "the portal '%s' is in a wall", level->portals[i].name);
    return true;
}

static bool check_textures(const LevelArt *art, Error *error) {
    uint64_t pixel_count = 0;
    for (uint16_t i = 0; i < art->texture_count; i++)
        pixel_count += (uint64_t)art->textures[i].width_px * art->textures[i].height_px;
    return pixel_count <= LEVEL_PIXELS_MAX ||
           FAIL(error, "its images are over the limit of %d pixels in all", LEVEL_PIXELS_MAX);
}

static bool check_tiles(const LevelArt *art, Error *error) {
    for (uint32_t i = 0; i < art->tile_count; i++) {
        const Tile *tile = &art->tiles[i];
        if (tile->texture >= art->texture_count ||
            tile->x_px + tile->width_px > art->textures[tile->texture].width_px ||
            tile->y_px + tile->height_px > art->textures[tile->texture].height_px)
            return FAIL(error, "tile %u is not inside a texture", i);
    }
    return true;
}

static bool check_layers(const Level *level, Error *error) {
    for (uint16_t i = 0; i < level->art.layer_count; i++) {
        for (size_t cell = 0; cell < level_cell_count(level); cell++) {
            const uint32_t square = level->art.layers[i].squares[cell];
            const uint32_t tile_number = square & ~SQUARE_FLIPS;
            if (square != 0 && (tile_number == 0 || tile_number > level->art.tile_count))
                return FAIL(error, "layer %d uses a tile that is not there", i);
        }
    }
    return true;
}

bool level_check(const Level *level, Error *error) {
    return check_walls(level, error) && check_markers(level, error) &&
           check_portals(level, error) && check_textures(&level->art, error) &&
           check_tiles(&level->art, error) && check_layers(level, error);
}

void level_destroy(Level *level) {
    if (!level) return;
    for (uint16_t i = 0; i < level->art.texture_count; i++)
        memory_free(level->art.textures[i].rgba);
    for (uint16_t i = 0; i < level->art.layer_count; i++)
        memory_free(level->art.layers[i].squares);
    memory_free(level->art.textures);
    memory_free(level->art.tiles);
    memory_free(level->art.layers);
    memory_free(level->markers);
    memory_free(level->portals);
    memory_free(level->solid);
    memory_free(level);
}
