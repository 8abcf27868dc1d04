// The pages of settings and of keys.
#include "client/view/menu/pages/pages.h"

#include "client/view/input/key_label.h"
#include "shared/base/text.h"

enum { OPTIONS_MAX = 8 };

typedef struct {
    const char *value, *label;
} Option;

typedef struct {
    const char *label, *setting;
    Option options[OPTIONS_MAX];
    bool native_only; // In a browser, the browser decides it.
} Choice;

// clang-format off
#define SWITCH {{"off", "Off"}, {"on", "On"}}
static const Choice CHOICES[] = {
    {"Volume", "client.volume",
     {{"0", "Off"}, {"10", "10%"}, {"25", "25%"}, {"40", "40%"}, {"55", "55%"}, {"70", "70%"},
      {"85", "85%"}, {"100", "100%"}}, false},
    {"Full screen", "window.full_screen", SWITCH, true},
    {"Frame rate", "client.max_fps",
     {{"0", "Vsync"}, {"30", "30"}, {"60", "60"}, {"120", "120"}, {"144", "144"}, {"240", "240"}}, true},
    {"Lock the mouse in the window", "window.mouse_lock", SWITCH, true},
    {"Stall when the window", "client.stall_on",
     {{"minimise", "Is minimised"}, {"focus", "Loses focus"}, {"never", "Never"}}, true},
    {"Catch up after a stall", "client.catch_up",
     {{"fast-forward", "Fast-forward"}, {"instant", "Instant"}, {"skip", "Skip"}}, false},
    {"Show the controls", "client.hint", {{"off", "No"}, {"on", "Once more"}}, false},
};
// clang-format on

static int count_options(const Choice *choice) {
    int count = 1;
    while (count < OPTIONS_MAX && choice->options[count].value)
        count++;
    return count;
}

// The index of the setting's present value, or the count if the menu does not offer that value.
static int find_option(const Menu *menu, const Choice *choice) {
    const Setting *setting = settings_find(choice->setting, &(Error){0});
    int index = 0;
    while (index < count_options(choice) &&
           !settings_has_value(menu->settings, setting, choice->options[index].value))
        index++;
    return index;
}

static void step_choice(Menu *menu, int index, int step) {
    const Choice *choice = &CHOICES[index];
    const int count = count_options(choice), now = find_option(menu, choice);
    const int next = now == count ? 0 : (now + step + count) % count;
    frontend_queue(menu->out->chosen, "keep %s=%s", choice->setting, choice->options[next].value);
}

static void enter_name(Menu *menu, int argument, int step) {
    (void)argument;
    menu_keep_name(menu);
    text_field_close(&menu->field);
    menu->focus.selected += step;
}

void settings_page_build(const Menu *menu, MenuPage *page) {
    page->title = "Settings";
    item_print(page_add(page, ITEM_FIELD, "Name", enter_name, 0), "what others call you");
    item_print(page_add(page, ITEM_ROW, "Keys", menu_on_go, MENU_KEYS), "change…");
    for (int i = 0; i < (int)COUNT_OF(CHOICES); i++) {
        const Choice *choice = &CHOICES[i];
        if (choice->native_only && menu->lobby.in_browser) continue;
        const int now = find_option(menu, choice);
        item_print(page_add(page, ITEM_CHOICE, choice->label, step_choice, i), "%s",
                   now < count_options(choice) ? choice->options[now].label : "Custom");
    }
    page_add(page, ITEM_BUTTON, "Back", menu_on_back, 0);
}

// The keys page lists the moves, then the chosen game's actions, then the rest of the engine's.
// Returns NULL past the end.
static const Action *listed_action(const Menu *menu, int row) {
    const Action *own = menu->view->game->actions;
    const int moves = KEY_RIGHT + 1, count = action_count(own);
    if (row < moves) return &ENGINE_ACTIONS[row];
    if (row < moves + count) return &own[row - moves];
    return row - count < ENGINE_KEY_COUNT ? &ENGINE_ACTIONS[row - count] : NULL;
}

static Binding without(const Binding *binding, Button button) {
    Binding rest = {0};
    for (size_t i = 0, count = 0; i < BINDING_BUTTONS_MAX; i++)
        if (binding->buttons[i] != button) rest.buttons[count++] = binding->buttons[i];
    return rest;
}

// The key is also unbound from any other action.
void menu_rebind(Menu *menu, const SDL_Event *event) {
    const Button button = button_pressed(event);
    if (!button_name(button)) return;
    const Action *action;
    for (int row = 0; (action = listed_action(menu, row)); row++) {
        const Binding old = settings_binding(menu->settings, action);
        const Binding binding =
            action == menu->rebinding ? (Binding){.buttons = {button}} : without(&old, button);
        if (memcmp(binding.buttons, old.buttons, sizeof old.buttons) != 0)
            frontend_queue(menu->out->chosen, "keep " KEYS_PREFIX "%s=%s", action->name,
                           binding_text(&binding).text);
    }
    menu->rebinding = NULL;
}

static void await_key(Menu *menu, int row, int step) {
    (void)step;
    menu->rebinding = listed_action(menu, row);
}

static void reset_keys(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    const Action *action;
    for (int row = 0; (action = listed_action(menu, row)); row++) {
        const Setting *setting =
            settings_find(path_format(KEYS_PREFIX "%s", action->name).text, &(Error){0});
        if (!settings_has_value(menu->settings, setting, setting->initial))
            frontend_queue(menu->out->chosen, "keep %s=%s", setting->name, setting->initial);
    }
}

void keys_page_build(const Menu *menu, MenuPage *page) {
    page->title = "Keys";
    PAGE_NOTE(page, "Pick an action, then press its new key or mouse button.");
    menu_add_game_choice(menu, page);
    const Action *action;
    for (int row = 0; (action = listed_action(menu, row)); row++)
        item_print(page_add(page, ITEM_ROW, action->label, await_key, row), "%s",
                   action == menu->rebinding ? "Press a key, or Esc to cancel"
                                             : action_keys(menu->settings, action).text);
    page_add(page, ITEM_BUTTON, "Restore the usual keys", reset_keys, 0);
    page_add(page, ITEM_BUTTON, "Back", menu_on_back, 0);
}
