// A map's tilesets, and the way from Tiled's global tile ids (gids) to a level's tiles. Only tiles
// and images that are drawn enter the level.
#pragma once

#include "server/cook/report.h"
#include "shared/level/level.h"

typedef struct Tilesets Tilesets;

// NULL on failure. Tiles and textures will be added to `art`.
Tilesets *tilesets_read(Report *report, const xmlNode *map, LevelArt *art);
void tilesets_destroy(Tilesets *tilesets);

typedef struct {
    uint32_t square; // As a Layer holds it.
    bool solid;
} PlacedTile;

// `gid` is not 0, and may carry flips. `layer` takes the blame if no tileset has it.
PlacedTile tilesets_place(Tilesets *tilesets, const xmlNode *layer, uint32_t gid);

// Where a tile object's position lies in its rectangle: "bottomleft", "center" and so on.
const char *tilesets_object_alignment(const Tilesets *tilesets, uint32_t gid);
