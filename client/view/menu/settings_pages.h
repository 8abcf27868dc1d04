// The menu's pages of settings and of keys. Each change is saved at once, by the `keep` command.
#pragma once

#include "client/view/menu/menu.h"

void settings_page_build(const Menu *menu, MenuPage *page);
void settings_page_keep_name(Menu *menu); // If this is that page, and the name was changed.

void settings_page_add_game_choice(const Menu *menu, MenuPage *page); // If there is a choice.
void settings_page_build_keys(const Menu *menu, MenuPage *page);
void settings_page_rebind(Menu *menu, const SDL_Event *event); // If it is a press.
