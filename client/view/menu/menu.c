#include "client/view/menu/menu.h"

#include <ctype.h>

#include "client/view/menu/pages/pages.h"
#include "shared/base/text.h"

enum { STICK_PRESS = 20000, STICK_RELEASE = 12000 };

// What a key, a gamepad's button or its stick means in a menu.
typedef enum { NAV_NONE, NAV_LEFT, NAV_RIGHT, NAV_UP, NAV_DOWN, NAV_ACCEPT, NAV_BACK } Nav;

static void build_page(const Menu *menu, MenuPage *page) {
    static void (*const BUILDERS[])(const Menu *menu, MenuPage *page) = {
        [MENU_CLOSED] = main_page_build,       [MENU_NAME] = name_page_build,
        [MENU_MAIN] = main_page_build,         [MENU_MATCH] = match_page_build,
        [MENU_LEAVE] = leave_page_build,       [MENU_PLAY] = local_page_build,
        [MENU_HOST] = local_page_build,        [MENU_INVITE] = invite_page_build,
        [MENU_JOIN] = join_page_build,         [MENU_FAILED] = failed_page_build,
        [MENU_PASSWORD] = password_page_build, [MENU_KEY_CHANGED] = key_changed_page_build,
        [MENU_REPLAYS] = replays_page_build,   [MENU_SETTINGS] = settings_page_build,
        [MENU_KEYS] = keys_page_build,
    };
    *page = (MenuPage){0};
    BUILDERS[menu->place](menu, page);
    if (menu->complaint.text[0] == '\0') return;
    page->alarming = true;
    PAGE_NOTE(page, "%s", menu->complaint.text);
    page->note[0] = (char)toupper((unsigned char)page->note[0]);
}

void menu_follow(Menu *menu, const Scene *scene) {
    const Screen before = menu->screen;
    const bool key_changed = scene->lobby.key_change.serial != menu->lobby.key_change.serial;
    menu->screen = scene->screen;
    menu->lobby = scene->lobby;
    if (scene->world && !screen_is_between_games(scene->screen))
        menu_choose_game(menu, game_view_of(scene->world->game));
    if (scene->screen == SCREEN_FAILED) error_format(&menu->failure, "%s", scene->screen_detail);
    if (scene->screen == before && !key_changed) return;
    if (key_changed)
        menu_go(menu, MENU_KEY_CHANGED);
    else if (scene->screen == SCREEN_FAILED)
        menu_go(menu, scene->lobby.wants_password ? MENU_PASSWORD : MENU_FAILED);
    else if (scene->screen == SCREEN_LEFT)
        menu_go(menu, menu->wants_name ? MENU_NAME : MENU_MAIN);
    else if (screen_is_between_games(before))
        menu_go(menu, MENU_CLOSED);
}

static Nav nav_of_key(const SDL_KeyboardEvent *key) {
    switch (key->keysym.scancode) {
    case SDL_SCANCODE_LEFT:
        return NAV_LEFT;
    case SDL_SCANCODE_RIGHT:
        return NAV_RIGHT;
    case SDL_SCANCODE_UP:
        return NAV_UP;
    case SDL_SCANCODE_DOWN:
        return NAV_DOWN;
    case SDL_SCANCODE_TAB:
        return key->keysym.mod & KMOD_SHIFT ? NAV_UP : NAV_DOWN;
    case SDL_SCANCODE_RETURN:
    case SDL_SCANCODE_KP_ENTER:
        return NAV_ACCEPT;
    case SDL_SCANCODE_ESCAPE:
        return NAV_BACK;
    default:
        return NAV_NONE;
    }
}

// A push counts once, until the stick has come most of the way back.
static Nav nav_of_stick(Menu *menu, const SDL_ControllerAxisEvent *motion) {
    if (motion->axis > SDL_CONTROLLER_AXIS_LEFTY) return NAV_NONE;
    bool *held = &menu->stick_held[motion->axis];
    const bool was_held = *held;
    *held = abs(motion->value) > (was_held ? STICK_RELEASE : STICK_PRESS);
    if (!*held || was_held) return NAV_NONE;
    if (motion->axis == SDL_CONTROLLER_AXIS_LEFTX) return motion->value < 0 ? NAV_LEFT : NAV_RIGHT;
    return motion->value < 0 ? NAV_UP : NAV_DOWN;
}

static Nav nav_of(Menu *menu, const SDL_Event *event) {
    static const Nav buttons[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_A] = NAV_ACCEPT,        [SDL_CONTROLLER_BUTTON_B] = NAV_BACK,
        [SDL_CONTROLLER_BUTTON_START] = NAV_BACK,      [SDL_CONTROLLER_BUTTON_DPAD_UP] = NAV_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = NAV_DOWN,  [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = NAV_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = NAV_RIGHT};
    if (event->type == SDL_KEYDOWN) return nav_of_key(&event->key);
    if (event->type == SDL_CONTROLLERAXISMOTION) return nav_of_stick(menu, &event->caxis);
    const bool pressed =
        event->type == SDL_CONTROLLERBUTTONDOWN && event->cbutton.button < COUNT_OF(buttons);
    return pressed ? buttons[event->cbutton.button] : NAV_NONE;
}

static void activate(Menu *menu, const Item *item, int step) {
    if (item->kind != ITEM_COPY)
        item->handle(menu, item->argument, step);
    else if (SDL_SetClipboardText(item->value) == 0)
        text_copy(menu->copied.text, sizeof menu->copied.text, item->value);
}

static void navigate(Menu *menu, const MenuPage *page, Nav nav) {
    const int selected = MIN(menu->focus.selected, page->count - 1);
    const Item *item = &page->items[selected];
    const int step = nav == NAV_LEFT || nav == NAV_UP ? -1 : 1;
    if (nav == NAV_UP || nav == NAV_DOWN)
        menu_select(menu, page, (selected + step + page->count) % page->count);
    else if (nav == NAV_BACK)
        menu_back(menu);
    else if (nav == NAV_ACCEPT || (nav != NAV_NONE && item->kind == ITEM_CHOICE))
        activate(menu, item, step);
}

static int item_at(const Menu *menu, const MenuPage *page, int32_t x_px, int32_t y_px, int *step) {
    return page_item_at(page, &menu->layout, menu->focus.first, (float)x_px / menu->px_per_point,
                        (float)y_px / menu->px_per_point, step);
}

static void take_mouse(Menu *menu, const MenuPage *page, const SDL_Event *event) {
    int step = 1;
    if (event->type == SDL_MOUSEMOTION) {
        menu->focus.hovered = item_at(menu, page, event->motion.x, event->motion.y, &step);
    } else if (event->type == SDL_MOUSEWHEEL && menu->layout.shown_count > 0) {
        menu->focus.first =
            CLAMP(menu->focus.first - event->wheel.y, 0, page->count - menu->layout.shown_count);
        menu->focus.hovered = NO_ITEM;
    } else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT) {
        const int index = item_at(menu, page, event->button.x, event->button.y, &step);
        if (index == NO_ITEM) return;
        menu_select(menu, page, index);
        const Item *item = &page->items[index];
        if (item->kind != ITEM_FIELD) activate(menu, item, step);
    }
}

static void take(Menu *menu, const SDL_Event *event) {
    const Nav nav = nav_of(menu, event);
    if (nav >= NAV_ACCEPT && event->type == SDL_KEYDOWN && event->key.repeat) return;
    if (menu->rebinding) {
        if (nav == NAV_BACK)
            menu->rebinding = NULL;
        else
            menu_rebind(menu, event);
        return;
    }
    // Enter, Esc, up and down are the menu's, unless an input method is using them.
    const bool is_mine = nav >= NAV_UP && menu->field.composing[0] == '\0';
    if (!is_mine && text_field_take(&menu->field, event) != FIELD_PASSED) return;
    MenuPage page;
    build_page(menu, &page);
    if (nav != NAV_NONE)
        navigate(menu, &page, nav);
    else
        take_mouse(menu, &page, event);
}

void menu_take(Menu *menu, const SDL_Event *event, FrontendInput *out) {
    menu->out = out;
    take(menu, event);
    menu->out = NULL;
}

void menu_draw(Menu *menu, const Ui *ui) {
    MenuPage page;
    build_page(menu, &page);
    menu->layout = page_lay_out(&page, ui);
    menu->px_per_point = ui->px_per_point;
    menu->focus.selected = MIN(menu->focus.selected, page.count - 1); // A server has left the list.
    menu->focus.first = MIN(menu->focus.first, page.count - menu->layout.shown_count);
    page_draw(&page, ui, &menu->layout, menu->focus, &menu->field);
}
