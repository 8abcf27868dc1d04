#include "client/view/menu/settings_pages.h"

#include "client/view/input/key_label.h"
#include "client/view/menu/menu_pages.h"
#include "shared/base/text.h"
#include "shared/settings/setting_values.h"

enum { OPTIONS_MAX = 8 };

typedef struct {
    const char *value, *label;
} Option;

typedef struct {
    const char *label, *setting;
    Option options[OPTIONS_MAX];
} Choice;

// clang-format off
#define SWITCH {{"off", "Off"}, {"on", "On"}}
static const Choice CHOICES[] = {
    {"Volume", "client.volume",
     {{"0", "Off"}, {"10", "10%"}, {"25", "25%"}, {"40", "40%"}, {"55", "55%"}, {"70", "70%"},
      {"85", "85%"}, {"100", "100%"}}},
    {"Full screen", "window.full_screen", SWITCH},
    {"Frame rate", "client.max_fps",
     {{"0", "Vsync"}, {"30", "30"}, {"60", "60"}, {"120", "120"}, {"144", "144"}, {"240", "240"}}},
    {"Lock the mouse in the window", "window.mouse_lock", SWITCH},
    {"Stall when the window", "client.stall_on",
     {{"minimise", "Is minimised"}, {"focus", "Loses focus"}, {"never", "Never"}}},
    {"Catch up after a stall", "client.catch_up",
     {{"fast-forward", "Fast-forward"}, {"instant", "Instant"}, {"skip", "Skip"}}},
    {"Show the controls", "client.hint", {{"off", "No"}, {"on", "Once more"}}},
};
// clang-format on

static int count_options(const Choice *choice) {
    int count = 1;
    while (count < OPTIONS_MAX && choice->options[count].value)
        count++;
    return count;
}

// The count, if the user has set a value that the menu does not offer.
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

void settings_page_keep_name(Menu *menu) {
    char typed[TEXT_FIELD_SIZE];
    text_copy(typed, sizeof typed, menu->field.text);
    const char *name = text_trim(typed);
    if (menu->place == MENU_SETTINGS && *name && strcmp(name, menu->settings->client.name) != 0)
        frontend_queue(menu->out->chosen, "keep client.name=%s", name);
}

static void enter_name(Menu *menu, int argument, int step) {
    (void)argument;
    settings_page_keep_name(menu);
    text_field_close(&menu->field);
    menu->focus.selected += step;
}

void settings_page_build(const Menu *menu, MenuPage *page) {
    page->title = "Settings";
    item_print(page_add(page, ITEM_FIELD, "Name", enter_name, 0), "what others call you");
    item_print(page_add(page, ITEM_ROW, "Keys", menu_pages_go, MENU_KEYS), "change…");
    for (int i = 0; i < (int)COUNT_OF(CHOICES); i++) {
        const Choice *choice = &CHOICES[i];
        const int now = find_option(menu, choice);
        item_print(page_add(page, ITEM_CHOICE, choice->label, step_choice, i), "%s",
                   now < count_options(choice) ? choice->options[now].label : "Custom");
    }
    page_add(page, ITEM_BUTTON, "Back", menu_pages_back, 0);
}

// ACTION_COUNT if it is not the setting of a key.
static Action action_of(const Setting *setting) {
    if (setting->parse != parse_binding) return ACTION_COUNT;
    return (Action)((setting->offset - offsetof(Settings, keys)) / sizeof(Binding));
}

static void keep_binding(Menu *menu, const Setting *setting, const Binding *binding) {
    if (memcmp(binding, &menu->settings->keys[action_of(setting)], sizeof *binding) != 0)
        frontend_queue(menu->out->chosen, "keep %s=%s", setting->name, binding_text(binding).text);
}

static Binding without(const Binding *binding, Button button) {
    Binding rest = {0};
    for (size_t i = 0, count = 0; i < BINDING_BUTTONS_MAX; i++)
        if (binding->buttons[i] != button) rest.buttons[count++] = binding->buttons[i];
    return rest;
}

// The key stops doing whatever else it did.
void settings_page_rebind(Menu *menu, const SDL_Event *event) {
    const Button button = button_pressed(event);
    if (!button_name(button)) return;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        const Action action = action_of(setting);
        if (action == ACTION_COUNT) continue;
        const Binding binding = action == menu->rebinding
                                    ? (Binding){{button}}
                                    : without(&menu->settings->keys[action], button);
        keep_binding(menu, setting, &binding);
    }
    menu->rebinding = ACTION_COUNT;
}

static void await_key(Menu *menu, int action, int step) {
    (void)step;
    menu->rebinding = (Action)action;
}

static void reset_keys(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        Binding usual;
        if (action_of(setting) != ACTION_COUNT &&
            binding_parse(setting->initial, &usual, &(Error){0}))
            keep_binding(menu, setting, &usual);
    }
}

void settings_page_build_keys(const Menu *menu, MenuPage *page) {
    page->title = "Keys";
    text_copy(page->note, sizeof page->note,
              "Pick an action, then press its new key or mouse button.");
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        const Action action = action_of(setting);
        if (action == ACTION_COUNT) continue;
        item_print(page_add(page, ITEM_ROW, setting->help, await_key, (int)action), "%s",
                   action == menu->rebinding ? "Press a key, or Esc to cancel"
                                             : key_labels(&menu->settings->keys[action]).text);
    }
    page_add(page, ITEM_BUTTON, "Restore the usual keys", reset_keys, 0);
    page_add(page, ITEM_BUTTON, "Back", menu_pages_back, 0);
}
