// A map's tilesets. They translate Tiled's global tile ids (gids) into a level's tiles. Only tiles
// and images that are drawn enter the level.
#pragma once

#include "server/cook/image.h"
#include "server/cook/outline.h"

typedef struct Tilesets Tilesets;
typedef struct Tileset Tileset;

// A tile as its tileset has it.
typedef struct {
    Tileset *tileset;    // NULL until it is first looked up.
    const xmlNode *node; // Its <tile>, if it has one.
    Tile shape;          // With no texture or animation.
    bool solid;
    uint32_t outline_count;
    Outline *outlines; // Its collision shapes, unless it has the property `solid`.
    // Each is an index into the level's tiles plus 1, or 0 until the tile is first drawn.
    uint32_t still_number; // The tile without its animation.
    uint32_t number;       // The tile with its animation, if it has one.
} SourceTile;

// Tiles and frames will be added to `art`. Check the report afterwards.
Tilesets *tilesets_read(Report *report, const xmlNode *map, Images *images, LevelArt *art);
void tilesets_destroy(Tilesets *tilesets);

// `gid` may carry flips. NULL, with a warning about `user`, if no tileset has it.
SourceTile *tilesets_find(Tilesets *tilesets, const xmlNode *user, uint32_t gid);
// Like tilesets_find(), but in a template's <tileset>, which has gids of its own.
SourceTile *tilesets_find_in(Tilesets *tilesets, const xmlNode *reference, uint32_t gid);

// Both return an index into the level's tiles. tilesets_draw() adds a tile at its first use only.
uint32_t tilesets_draw(Tilesets *tilesets, SourceTile *tile);
uint32_t tilesets_add_tile(Tilesets *tilesets, const xmlNode *user, Tile tile);

// Where a tile object's position lies in its rectangle: "bottomleft", "center" and so on.
const char *source_tile_alignment(const SourceTile *tile);
