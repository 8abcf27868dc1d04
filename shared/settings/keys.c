#include "shared/settings/keys.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"

// Escape is left out: it always leads to the menu.
// clang-format off
static const char *const NAMES[BUTTON_COUNT] = {
    [4] = "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
    "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    "1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "Enter",
    [42] = "Backspace", "Tab", "Space", "Minus", "Equals", "LeftBracket", "RightBracket", "Backslash",
    [51] = "Semicolon", "Apostrophe", "Backquote", "Comma", "Period", "Slash", "CapsLock",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    [72] = "Pause", "Insert", "Home", "PageUp", "Delete", "End", "PageDown",
    "Right", "Left", "Down", "Up",
    [84] = "PadDivide", "PadMultiply", "PadMinus", "PadPlus", "PadEnter", "Pad1", "Pad2", "Pad3",
    "Pad4", "Pad5", "Pad6", "Pad7", "Pad8", "Pad9", "Pad0", "PadPeriod", "IsoBackslash",
    [224] = "LeftCtrl", "LeftShift", "LeftAlt",
    [228] = "RightCtrl", "RightShift", "RightAlt",
    [BUTTON_MOUSE + 1] = "MouseLeft", "MouseMiddle", "MouseRight", "Mouse4", "Mouse5",
    "WheelUp", "WheelDown",
};

const Action ENGINE_ACTIONS[ENGINE_KEY_COUNT + 1] = {
    [KEY_UP] = {"up", "Move up", .keys = "W, Up"},
    [KEY_DOWN] = {"down", "Move down", .keys = "S, Down"},
    [KEY_LEFT] = {"left", "Move left", .keys = "A, Left"},
    [KEY_RIGHT] = {"right", "Move right", .keys = "D, Right"},
    [KEY_SCORES] = {"scores", "Scoreboard", .keys = "Tab"},
    [KEY_SPECTATE] = {"spectate", "Spectate, or join", .keys = "V"},
    [KEY_CHAT] = {"chat", "Chat", .keys = "T"},
    [KEY_CONSOLE] = {"console", "Console", .keys = "Backquote"},
    [KEY_FULL_SCREEN] = {"full_screen", "Full screen", .keys = "F11"},
    [KEY_STALL] = {"stall", "Stall for 5 s", .keys = "F9"},
    [KEY_NEXT_MODE] = {"catch_up", "Next catch-up mode", .keys = "F6"},
    [KEY_SLOWER] = {"slower", "Catch up slower", .keys = "F7"},
    [KEY_FASTER] = {"faster", "Catch up faster", .keys = "F8"},
    [KEY_STAT_PACING] = {"stat_pacing", "Pacing figures", .keys = "F3"},
    [KEY_STAT_NET] = {"stat_net", "Network figures", .keys = "F4"},
    [KEY_SERVER_TRAVEL] = {"server_travel", "Server travel", .keys = "F1"},
    [KEY_SEAMLESS_TRAVEL] = {"seamless_travel", "Seamless travel", .keys = "F2"},
    [KEY_PREPARE_AND_COMMIT] = {"map_change", "Prepare and commit a map", .keys = "F5"},
    [KEY_OPEN_NEXT_MAP] = {"open_next", "Open the next map", .keys = "F10"},
    [KEY_REWIND] = {"rewind", "Watch the last 10 s again", .keys = "Backspace"},
};
// clang-format on

int action_count(const Action *actions) {
    int count = 0;
    while (actions && actions[count].name)
        count++;
    return count;
}

const char *button_name(Button button) { return button < BUTTON_COUNT ? NAMES[button] : NULL; }

static Button button_named(const char *name) {
    for (size_t button = 0; button < COUNT_OF(NAMES); button++)
        if (NAMES[button] && strcasecmp(NAMES[button], name) == 0) return (Button)button;
    return NO_BUTTON;
}

bool binding_has(const Binding *binding, Button button) {
    for (size_t i = 0; i < BINDING_BUTTONS_MAX && binding->buttons[i] != NO_BUTTON; i++)
        if (binding->buttons[i] == button) return true;
    return false;
}

bool binding_parse(const char *text, Binding *binding, Error *error) {
    BindingText copy;
    if (!text_copy(copy.text, sizeof copy.text, text)) return FAIL(error, "it is too long");
    Binding parsed = {.is_default = strcasecmp(text, "default") == 0};
    char *rest = parsed.is_default || strcasecmp(text, "none") == 0 ? NULL : copy.text;
    for (size_t count = 0; rest; count++) {
        if (count == BINDING_BUTTONS_MAX)
            return FAIL(error, "the limit is %d keys", BINDING_BUTTONS_MAX);
        const char *name = text_trim(strsep(&rest, ","));
        parsed.buttons[count] = button_named(name);
        if (parsed.buttons[count] == NO_BUTTON)
            return FAIL(error, "'%s' is not a key such as W, F9, LeftShift or MouseRight", name);
    }
    memset(binding, 0, sizeof *binding); // Settings are compared with memcmp(), padding included.
    memcpy(binding->buttons, parsed.buttons, sizeof parsed.buttons);
    binding->is_default = parsed.is_default;
    return true;
}

BindingText binding_text(const Binding *binding) {
    if (binding->is_default) return (BindingText){"default"};
    BindingText out = {"none"};
    char *end = out.text;
    for (size_t i = 0; i < BINDING_BUTTONS_MAX && binding->buttons[i] != NO_BUTTON; i++)
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), NAMES[binding->buttons[i]]);
    return out;
}
