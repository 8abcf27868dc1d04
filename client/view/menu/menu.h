// Works the menus by mouse, keyboard and gamepad, and draws them.
#pragma once

#include "client/view/menu/menu_state.h"

// Opens and closes the pages that go with the scene's screen.
void menu_follow(Menu *menu, const Scene *scene);
void menu_take(Menu *menu, const SDL_Event *event, FrontendInput *out); // While it is open.
void menu_draw(Menu *menu, const Ui *ui);
