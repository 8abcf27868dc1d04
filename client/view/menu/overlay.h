// What lies over the game: the menus and the console, which take the input from it, and the
// first-run hint.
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
// Whether a menu is drawn in place of that screen's card.
bool overlay_replaces(const Overlay *overlay, Screen screen);

// Returns whether the overlay used the event. With `stale`, no key opens it.
bool overlay_take(Overlay *overlay, const SDL_Event *event, bool stale, FrontendInput *out);
void overlay_end_poll(Overlay *overlay, FrontendInput *out);
// Between games it draws the whole picture. `sprites` is by index in GAME_VIEWS.
void overlay_draw(Overlay *overlay, const Ui *ui, SDL_Texture *const *sprites, const Scene *scene,
                  float clock_seconds, bool hint_waits);
