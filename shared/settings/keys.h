// Actions, and the keys and mouse buttons that are bound to them. Each action has a setting,
// `keys.NAME`, from which the INI file, --help, the menu and the key hints follow.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"

// The gamepad buttons that a game may use. Y, Back and Start are the engine's.
typedef enum {
    PAD_RT = 1 << 0,
    PAD_LT = 1 << 1,
    PAD_A = 1 << 2,
    PAD_B = 1 << 3,
    PAD_X = 1 << 4,
    PAD_LB = 1 << 5,
    PAD_RB = 1 << 6,
} PadButton;

enum { PAD_BUTTON_COUNT = 7, GAME_ACTIONS_MAX = 16 };

// Something that a player does with a key or a button. A game lists its own in Game.actions, the
// most important first. Moving and aiming are the engine's, and need no action.
typedef struct Action {
    const char *name;  // "jump" has the setting `keys.jump`. NULL ends the list.
    const char *label; // For the menu and --help.
    const char *keys;  // The default, such as "Space, MouseRight".
    unsigned pad;      // PadButton bits.
    bool no_key_hint;  // Leaves it out of the line of keys at the bottom of the window.
    const char *hint;  // The word for it in key hints, if that is not its name.
} Action;

// The actions that every game has.
typedef enum {
    KEY_UP,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_SCORES,
    KEY_SPECTATE,
    KEY_CHAT,
    KEY_CONSOLE,
    KEY_FULL_SCREEN,
    KEY_STALL,
    KEY_NEXT_MODE,
    KEY_SLOWER,
    KEY_FASTER,
    KEY_STAT_PACING,
    KEY_STAT_NET,
    KEY_SERVER_TRAVEL,
    KEY_SEAMLESS_TRAVEL,
    KEY_PREPARE_AND_COMMIT,
    KEY_OPEN_NEXT_MAP,
    KEY_REWIND,
    ENGINE_KEY_COUNT
} EngineKey;

extern const Action ENGINE_ACTIONS[ENGINE_KEY_COUNT + 1];

int action_count(const Action *actions); // `actions` may be NULL.

enum { KEY_SETTINGS_MAX = 128 }; // Of the engine and all games together.

// A key is identified by its USB usage code, as in SDL's scancodes. The code names a position on
// the keyboard, so WASD keeps its shape on any layout. Mouse buttons are numbered after the keys.
typedef uint16_t Button;
enum { NO_BUTTON = 0, BUTTON_MOUSE = 512 };
enum { BUTTON_WHEEL_UP = BUTTON_MOUSE + 6, BUTTON_WHEEL_DOWN, BUTTON_COUNT };

enum { BINDING_BUTTONS_MAX = 4 };

typedef struct {
    Button buttons[BINDING_BUTTONS_MAX]; // Those in use come first.
    bool is_default; // If set, `buttons` is empty and each game uses its own default keys.
} Binding;

typedef struct {
    char text[96];
} BindingText;

const char *button_name(Button button); // As on a US keyboard; NULL if it cannot be bound.
bool binding_has(const Binding *binding, Button button);
// "W, Up", "none" or "default".
bool binding_parse(const char *text, Binding *binding, Error *error);
BindingText binding_text(const Binding *binding);
