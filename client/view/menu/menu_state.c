#include "client/view/menu/menu_state.h"

#include <stdarg.h>
#include <stdio.h>

#include "shared/base/text.h"
#include "shared/settings/console.h"

enum { USUAL_BOTS = 5 };

void frontend_queue(char list[FRONTEND_LIST_SIZE], const char *format, ...) {
    const size_t used = strlen(list), room = FRONTEND_LIST_SIZE - used - 1;
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(list + used, room, format, arguments);
    va_end(arguments);
    text_copy(list + used + (size < room ? size : 0), 2, size < room ? "\n" : "");
}

void menu_choose_game(Menu *menu, const GameView *view) {
    if (view == menu->view) return;
    menu->view = view;
    menu->map = map_list_step(view->game->maps, "", 0);
    menu->mode = MODE_FREE_FOR_ALL;
    menu->bots = view->game->bots.think ? USUAL_BOTS : 0;
}

Menu menu_create(const Settings *settings) {
    Menu menu = {.settings = settings, .px_per_point = 1};
    // With no settings file to keep the answer in, every run would ask.
    const Setting *name = settings_find("client.name", &(Error){0});
    menu.wants_name = settings->file.text[0] != '\0' &&
                      !settings_is_explicit(settings, name->name) &&
                      settings_has_value(settings, name, name->initial);
    menu_choose_game(&menu, game_view_of(settings->run.game));
    return menu;
}

void menu_keep_name(Menu *menu) {
    char typed[TEXT_FIELD_SIZE];
    text_copy(typed, sizeof typed, menu->field.text);
    const char *name = text_trim(typed);
    if (menu->place == MENU_SETTINGS && *name && strcmp(name, menu->settings->client.name) != 0)
        frontend_queue(menu->out->chosen, "keep client.name=%s", name);
}

// The field has the keyboard for as long as it is selected.
void menu_select(Menu *menu, const MenuPage *page, int index) {
    PageFocus *focus = &menu->focus;
    focus->selected = index;
    focus->first = CLAMP(focus->first, index + 1 - MAX(menu->layout.shown_count, 1), index);
    if (page->items[index].kind == ITEM_FIELD) {
        if (!menu->field.open)
            text_field_open(&menu->field, menu->field.text, menu->field.capacity);
    } else if (menu->field.open) {
        text_field_close(&menu->field);
        menu_keep_name(menu);
    }
}

void menu_go(Menu *menu, MenuPlace place) {
    text_field_close(&menu->field);
    const bool naming = place == MENU_SETTINGS || place == MENU_NAME;
    menu->field = (TextField){.secret = place == MENU_PASSWORD || place == MENU_HOST,
                              .capacity = naming ? NAME_SIZE : SECRET_SIZE};
    if (place == MENU_SETTINGS) text_copy(menu->field.text, NAME_SIZE, menu->settings->client.name);
    if (place == MENU_REPLAYS) replay_list_read(&menu->replays);
    menu->place = place;
    // The main menu opens on Play, which follows the lab's button.
    const int selected = place == MENU_MAIN && !menu->lobby.in_browser ? 1 : 0;
    menu->focus = (PageFocus){.selected = selected, .hovered = NO_ITEM, .first = selected};
    menu->layout.shown_count = 0; // Nothing can be clicked until it has been seen.
    menu->complaint.text[0] = menu->copied.text[0] = '\0';
    menu->rebinding = NULL;
    const bool field_is_first = naming || place == MENU_JOIN || place == MENU_PASSWORD;
    if (field_is_first) text_field_open(&menu->field, menu->field.text, menu->field.capacity);
}

void menu_confirm_leaving(Menu *menu, const char *command) {
    text_copy(menu->leave_command, sizeof menu->leave_command, command);
    menu->stay_place = menu->place;
    menu_go(menu, MENU_LEAVE);
}

void menu_on_command(Menu *menu, int command, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "%s", COMMANDS[command].name);
}

void menu_on_go(Menu *menu, int place, int step) {
    menu_go(menu, (MenuPlace)place);
    if (place == MENU_JOIN) menu_on_command(menu, COMMAND_SERVERS, step);
}

void menu_back(Menu *menu) {
    if (menu->field.open) menu_keep_name(menu);
    if (menu->screen == SCREEN_FAILED)
        menu_on_command(menu, COMMAND_DISCONNECT, 1);
    else if (menu->place == MENU_MATCH || menu->place == MENU_KEY_CHANGED)
        menu_go(menu, MENU_CLOSED);
    else if (menu->place == MENU_LEAVE)
        menu_go(menu, menu->stay_place);
    else if (menu->place == MENU_KEYS)
        menu_go(menu, MENU_SETTINGS);
    else if (menu->place != MENU_MAIN)
        menu_go(menu, menu->screen == SCREEN_LEFT ? MENU_MAIN : MENU_MATCH);
}

void menu_on_back(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    menu_back(menu);
}

static void step_game(Menu *menu, int argument, int step) {
    (void)argument;
    menu_choose_game(menu, game_view_step(menu->view->game, step));
}

void menu_add_game_choice(const Menu *menu, MenuPage *page) {
    if (game_view_count() > 1 && menu->screen == SCREEN_LEFT)
        item_print(page_add(page, ITEM_CHOICE, "Game", step_game, 0), "%s", menu->view->title);
}

void menu_add_copyable(const Menu *menu, MenuPage *page, const char *label, const char *text) {
    Item *item = page_add(page, ITEM_COPY, label, NULL, 0);
    item_print(item, "%s", text);
    if (strcmp(text, menu->copied.text) == 0) item->detail = "copied";
}
