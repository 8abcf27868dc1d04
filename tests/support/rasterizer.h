// Tiled's own tmxrasterizer, as the judge of what a map looks like.
#pragma once

#include "tests/support/scratch.h"

// Its picture of the map's art: with no collision layer, and no objects but tiles.
Path rasterizer_draw(const Scratch *scratch, const char *map_path);

// How many pixels differ by more than rounding. Fails the test if the sizes differ.
size_t pictures_compare(const char *png_path, const char *other_png_path, size_t *drawn_count);
