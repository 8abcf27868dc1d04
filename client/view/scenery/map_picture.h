// Renders all of a level's art at the map's own resolution, as Tiled would export it: transparent
// where there is no art, with the layers in the file's order and no parallax.
#pragma once

#include "shared/level/art.h"

// The RGBA bytes of art->picture_px at that time, with straight alpha.
bool map_picture_paint(const LevelArt *art, int64_t time_ms, Bytes *rgba, Error *error);
bool map_picture_save(const LevelArt *art, const char *path, Error *error);
