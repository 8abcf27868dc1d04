// What is on each page of the menus, and what it does.
#pragma once

#include "client/view/menu/menu.h"

void menu_pages_build(const Menu *menu, MenuPage *page); // Of any place but MENU_CLOSED.

ItemHandler menu_pages_go; // To the MenuPlace that is its argument.
ItemHandler menu_pages_back;
