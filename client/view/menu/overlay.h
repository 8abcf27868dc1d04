// All that lies over the game and can take the input from it: the menus and the console. It has
// the first-run hint too.
#pragma once

#include "client/view/menu/console_panel.h"
#include "client/view/menu/menu.h"

typedef struct {
    Menu menu;
    ConsolePanel console;
    bool pausing;
    int64_t hint_shown_us;
} Overlay;

Overlay overlay_create(const Settings *settings);
bool overlay_is_open(const Overlay *overlay);
bool overlay_replaces(const Overlay *overlay, Screen screen); // A menu stands in for its card.

// Whether the event was its own. With `stale`, no key opens it.
bool overlay_take(Overlay *overlay, const SDL_Event *event, bool stale, FrontendInput *out);
void overlay_end_poll(Overlay *overlay, FrontendInput *out);
// Between games it draws the whole picture. `sprites` is by index in GAME_VIEWS.
void overlay_draw(Overlay *overlay, const Ui *ui, SDL_Texture *const *sprites, const Scene *scene,
                  float clock_seconds, bool hint_waits);
