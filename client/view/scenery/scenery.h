// Draws a level's art. Drawing only copies the chunks that streaming has made, with a low-detail
// stand-in for the rest, so a frame costs about one copy of the ground and a few patches overhead,
// however many layers the map has. It keeps no pointer into a level between calls.
#pragma once

#include "client/view/scenery/planes.h"
#include "client/view/world/canvas.h"

typedef struct Scenery Scenery;

Scenery *scenery_create(SDL_Renderer *renderer);
void scenery_destroy(Scenery *scenery);

// The scene must have a world. Drawing the ground also records the view for streaming.
void scenery_draw(Scenery *scenery, const Canvas *canvas, const Scene *scene, Depth depth);
// While blocking, as for a screenshot, drawing first makes every chunk that it needs.
void scenery_set_blocking(Scenery *scenery, bool blocking);

// As Platform.stream.
bool scenery_stream(Scenery *scenery, const Level *level, const Level *next, Clock *clock,
                    int64_t until_us);
StreamingUse scenery_use(const Scenery *scenery);
