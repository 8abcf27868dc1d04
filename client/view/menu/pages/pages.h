// The menus' pages. Each function adds the title, the note and the items to an empty page.
#pragma once

#include "client/view/menu/menu_state.h"

// main_pages.c
void name_page_build(const Menu *menu, MenuPage *page);
void main_page_build(const Menu *menu, MenuPage *page);
void replays_page_build(const Menu *menu, MenuPage *page);
void match_page_build(const Menu *menu, MenuPage *page);
void leave_page_build(const Menu *menu, MenuPage *page);

// settings_pages.c
void settings_page_build(const Menu *menu, MenuPage *page);
void keys_page_build(const Menu *menu, MenuPage *page);
void menu_rebind(Menu *menu, const SDL_Event *event); // Takes the key that `rebinding` awaits.

// local_pages.c
void local_page_build(const Menu *menu, MenuPage *page);
void invite_page_build(const Menu *menu, MenuPage *page);

// join_pages.c
void join_page_build(const Menu *menu, MenuPage *page);
void failed_page_build(const Menu *menu, MenuPage *page);
void key_changed_page_build(const Menu *menu, MenuPage *page);
void password_page_build(const Menu *menu, MenuPage *page);
