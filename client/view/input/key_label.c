#include "client/view/input/key_label.h"

#include <stdio.h>

#include "shared/base/util.h"

Button button_pressed(const SDL_Event *event) {
    if (event->type == SDL_MOUSEBUTTONDOWN) return BUTTON_MOUSE + event->button.button;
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

BindingText key_labels(const Binding *binding) {
    BindingText out = {""};
    for (size_t i = 0; i < BINDING_BUTTONS_MAX && (i == 0 || binding->buttons[i]); i++)
        append(&out, ", ", binding->buttons[i]);
    return out;
}

BindingText key_label(const Settings *settings, Action action) {
    return key_labels(&(Binding){{settings->keys[action].buttons[0]}});
}

BindingText key_label_of_moves(const Settings *settings) {
    static const Action moves[] = {ACTION_UP, ACTION_LEFT, ACTION_DOWN, ACTION_RIGHT};
    BindingText out = {""};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        const Button button = settings->keys[moves[i]].buttons[0];
        append(&out, button != NO_BUTTON && button <= SDL_SCANCODE_Z ? "" : " ", button);
    }
    return out;
}
