// Queues the events that SDL_PushEvent() cannot carry on sdl2-compat, where SDL_TEXTINPUT crashes
// and SDL_MOUSEWHEEL loses its `y`. This header replaces SDL_PollEvent(), so only a test program's
// main file may include it.
#pragma once

#include <SDL.h>

#include "shared/base/memory.h"

// The event waits in SDL's queue inside a user event, and so keeps its order among the others.
static inline void push_event_unchanged(SDL_Event event) {
    SDL_Event *copy = NEW(SDL_Event, 1);
    *copy = event;
    SDL_PushEvent(&(SDL_Event){.user = {SDL_USEREVENT, .data1 = copy}});
}

int SDL_PollEvent(SDL_Event *event) {
    SDL_PumpEvents();
    if (SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) != 1) return 0;
    if (event->type != SDL_USEREVENT) return 1;
    SDL_Event *copy = event->user.data1;
    *event = *copy;
    memory_free(copy);
    return 1;
}
