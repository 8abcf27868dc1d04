// Maps that have very many of one thing. Each is written with its images, and its path returned.
#pragma once

#include "tests/support/scratch.h"

typedef Path LargeMap(const Scratch *scratch, unsigned count);

LargeMap map_of_tilesets;   // Each with an image of its own, and so a package.
LargeMap map_of_collection; // Tiles that are rectangles of one image.
LargeMap map_of_objects;    // Tile objects, strewn at random.
LargeMap map_of_triggers;   // Named "t0" and so on, of 4 x 4 cells, in rows of 32 from the corner.
LargeMap map_of_parallax;   // Translucent layers that each fill the screen.
