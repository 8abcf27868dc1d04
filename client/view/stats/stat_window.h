// The second window, which `stat window` opens. It has all the graphs, and can be closed on its
// own.
#pragma once

#include "client/platform.h"
#include "client/view/ui/glyphs.h"

// Start from zeros.
typedef struct {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    Glyphs *glyphs;
    int64_t undrawn_us;
} StatWindow;

// Opens, draws or closes it, as the scene asks. The scene must have statistics.
void stat_window_follow(StatWindow *window, const Scene *scene);
void stat_window_close(StatWindow *window);
// True if the event is not for the game's controls.
bool stat_window_take(const SDL_Event *event, PlatformInput *input);
