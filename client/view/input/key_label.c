#include "client/view/input/key_label.h"

#include <stdio.h>

#include "shared/base/util.h"

Button button_pressed(const SDL_Event *event) {
    if (event->type == SDL_MOUSEBUTTONDOWN)
        return event->button.button <= SDL_BUTTON_X2 ? BUTTON_MOUSE + event->button.button
                                                     : NO_BUTTON;
    if (event->type == SDL_MOUSEWHEEL && event->wheel.y != 0)
        return event->wheel.y > 0 ? BUTTON_WHEEL_UP : BUTTON_WHEEL_DOWN;
    if (event->type != SDL_KEYDOWN || event->key.repeat) return NO_BUTTON;
    return (Button)event->key.keysym.scancode;
}

static const char *label_of(Button button) {
    const bool letter = button >= SDL_SCANCODE_A && button <= SDL_SCANCODE_Z;
    const char *printed = letter ? SDL_GetKeyName(SDL_GetKeyFromScancode(button)) : "";
    return *printed ? printed : button == NO_BUTTON ? "none" : button_name(button);
}

static void append(BindingText *out, const char *gap, Button button) {
    const size_t used = strlen(out->text);
    snprintf(out->text + used, sizeof out->text - used, "%s%s", used ? gap : "", label_of(button));
}

BindingText action_keys(const Settings *settings, const Action *action) {
    const Binding binding = settings_binding(settings, action);
    BindingText out = {""};
    for (size_t i = 0; i < BINDING_BUTTONS_MAX && (i == 0 || binding.buttons[i]); i++)
        append(&out, ", ", binding.buttons[i]);
    return out;
}

BindingText action_first_key(const Settings *settings, const Action *action) {
    BindingText out = {""};
    append(&out, "", settings_binding(settings, action).buttons[0]);
    return out;
}

BindingText key_label(const Settings *settings, EngineKey key) {
    return action_first_key(settings, &ENGINE_ACTIONS[key]);
}

const char *pad_label(unsigned buttons) {
    static const char *const LABELS[PAD_BUTTON_COUNT] = {"RT", "LT", "A", "B", "X", "LB", "RB"};
    for (int i = 0; i < PAD_BUTTON_COUNT; i++)
        if (buttons >> i & 1) return LABELS[i];
    return NULL;
}

BindingText key_label_of_moves(const Settings *settings) {
    static const EngineKey moves[] = {KEY_UP, KEY_LEFT, KEY_DOWN, KEY_RIGHT};
    BindingText out = {""};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        const Button button = settings_binding(settings, &ENGINE_ACTIONS[moves[i]]).buttons[0];
        append(&out, button != NO_BUTTON && button <= SDL_SCANCODE_Z ? "" : " ", button);
    }
    return out;
}
