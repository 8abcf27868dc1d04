// A level's art, flattened into textures a chunk at a time as it comes into view. However many
// layers a map has, a frame costs one opaque copy of the ground and a few patches overhead.
#pragma once

#include "client/view/stage.h"
#include "client/view/tiles.h"

typedef struct Scenery Scenery;

Scenery *scenery_create(void);
void scenery_destroy(Scenery *scenery);

// Forgets every chunk. Call it before drawing a level other than the last.
void scenery_reset(Scenery *scenery, const Level *level);
void scenery_draw(Scenery *scenery, const Stage *stage, const Level *level, Plane plane);
