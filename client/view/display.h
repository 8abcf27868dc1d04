// Draws whole scenes with one renderer, be it a window's or a screenshot's.
#pragma once

#include <SDL.h>

#include "client/view/viewport.h"

typedef struct Display Display;

// The renderer must outlive it.
Display *display_create(SDL_Renderer *renderer, Error *error);
void display_destroy(Display *display);
Scenery *display_scenery(Display *display);

// Moves the camera and effects on by the scene's time and events, and draws. It does not present.
LastFrame display_draw(Display *display, const Scene *scene, const Controls *controls);
// Likewise, but only the world and any transition screen, onto the renderer's current target. The
// scene must have a world. Returns the part of the world that it drew.
SDL_Rect display_draw_world(Display *display, const Scene *scene, const Framing *framing);
